"""Nouns that agree with their number, for pages, messages and commands."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """As "1 solution" and "1,200 solutions". `plural` is for where an added s will not do: "1 item is", "items are"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
