"""Checks the purely numeric equalities in a step. Whatever it cannot read for certain, it leaves unjudged."""

import math
import re
from functools import lru_cache
from itertools import pairwise

# Bounds the parser's time and depth. Numbers are floats, so a huge power overflows at once.
_MAX_SIDE = 120

_SYMBOLS = {
    **dict.fromkeys([r"\times", r"\cdot", "×", "·"], "*"),
    **dict.fromkeys([r"\div", "÷"], "/"),
    **dict.fromkeys([r"\frac", r"\dfrac", r"\tfrac"], "⅟"),
    **dict.fromkeys([r"\binom", r"\dbinom"], "∁"),
    **dict.fromkeys([r"\left", r"\right", r"\boxed", r"\$", r"\!", r"\,", "&"], ""),
    **dict.fromkeys([r"\(", r"\)", r"\[", r"\]", "\\\\"], "\n"),
    r"\sqrt": "√",
    r"\%": "%",
    "−": "-",
}
_SYMBOL = re.compile(r"\\[a-zA-Z]+|\\.|[×·÷&−]")
_GROUPING_COMMA = re.compile(r",(?<=[0-9],)(?=[0-9]{3}(?![0-9]))")
# A decimal comma, a time of day or a ratio: the digits on either side are not numbers of their own.
_JOINER = re.compile(r"[,:](?:(?<=[0-9].)(?=[0-9])|(?<=[0-9] :))")
_TIMES_X = re.compile(r"x(?<=[0-9] x)(?= [0-9])")
_CHAIN = re.compile(r"[-+*/^(){}0-9.=⅟∁√%! ]{5,}")
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+|\S")
_OPERATION = re.compile(r"[0-9)}] *[-+*/^(!]|[⅟∁√]")
_DECIMALS = re.compile(r"\.([0-9]+)")
# In these settings "=" does not mean equal as real numbers.
_OTHER_ARITHMETIC = re.compile(r"mod\b|modulo|remainder|base[ -]")
# What may stand right before or after a chain without being part of its first or last term.
_ENDS_TERM = "\n$,:;<>"


def check_arithmetic(step: str) -> tuple[int, int]:
    """How many of the step's equalities hold, and how many fail."""
    if "=" not in step:
        return 0, 0
    text = _normalise("\n".join(line for line in step.split("\n") if "=" in line))
    held = failed = 0
    for match in _CHAIN.finditer(text):
        if "=" not in match[0]:
            continue
        sides = match[0].split("=")
        if not _starts_cleanly(text[max(match.start() - 1, 0) : match.start()], sides[0]):
            sides[0] = ""
        if not _ends_cleanly(sides[-1], text[match.end() : match.end() + 6]):
            sides[-1] = ""
        for left, right in pairwise(sides):
            verdict = _equal(left, right) if left and right else None
            held += verdict is True
            failed += verdict is False
    return held, 0 if failed and _OTHER_ARITHMETIC.search(step) else failed


def _normalise(step: str) -> str:
    text = _SYMBOL.sub(lambda match: _SYMBOLS.get(match[0], match[0]), step)
    text = _GROUPING_COMMA.sub("", text.replace("{,}", ","))
    return _TIMES_X.sub("*", _JOINER.sub("_", text))


def _starts_cleanly(before: str, side: str) -> bool:
    """False for the tail of a longer term, as in `x - 3 + 1`, `f(2 + 1)` or `a_1 + 2`."""
    return before in _ENDS_TERM or (before != "_" and side[:1] == " " and side.lstrip()[:1].isdigit())


def _ends_cleanly(side: str, after: str) -> bool:
    """False for the head of a longer term, as in `6x`, `6 x` or `6 \\pi`."""
    if after[:1] in _ENDS_TERM or after.startswith(r"\text"):
        return True
    return side.endswith(" ") and after[:2].isalpha()


def _equal(left: str, right: str) -> bool | None:
    # A bare number on the left is mostly a name or a unit: "day 1 = 5".
    if len(left) > _MAX_SIDE or len(right) > _MAX_SIDE or not _OPERATION.search(left):
        return None
    a, b = _value(left.strip()), _value(right.rstrip(". ").strip())
    if a is None or b is None:
        return None
    if math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12):
        return True
    if "%" in right and math.isclose(a, b * 100, rel_tol=1e-2):
        return True
    decimals = _DECIMALS.search(right)
    return decimals is not None and abs(a - b) < max(10.0 ** -len(decimals[1]), 1e-4 * abs(a))


@lru_cache(maxsize=4096)
def _value(text: str) -> float | None:
    parser = _Parser(text)
    try:
        value = parser.sum()
    except (ArithmeticError, ValueError):
        return None
    return value if parser.tokens == [""] and math.isfinite(value) else None


class _Parser:
    """Recursive descent. Raises ValueError at anything that is not arithmetic."""

    def __init__(self, text: str) -> None:
        # A stack with the next token on top, and "" for the end.
        self.tokens: list[str] = ["", *reversed(_TOKEN.findall(text))]

    def sum(self) -> float:
        value = self.product()
        while self.tokens[-1] in ("+", "-"):
            value += self.product() if self.tokens.pop() == "+" else -self.product()
        return value

    def product(self) -> float:
        value = self.power()
        while (token := self.tokens[-1]) in ("*", "/", "(", "√"):
            if token in "*/":
                self.tokens.pop()
            value = value / self.power() if token == "/" else value * self.power()
        return value

    def power(self) -> float:
        if self.tokens[-1] == "-":
            self.tokens.pop()
            return -self.power()
        value = self.atom()
        if self.tokens[-1] == "%":
            self.tokens.pop()
            value /= 100
        elif self.tokens[-1] == "!":
            self.tokens.pop()
            value = math.gamma(value + 1)
        if self.tokens[-1] == "^":
            self.tokens.pop()
            value = math.pow(value, self.power())
        return value

    def atom(self) -> float:
        token = self.tokens.pop()
        if token in ("(", "{"):
            value = self.sum()
            if self.tokens.pop() not in (")", "}"):
                raise ValueError(token)
            return value
        if token == "⅟":
            return self.atom() / self.atom()
        if token == "√":
            return math.sqrt(self.atom())
        if token == "∁":
            n, k = self.atom(), self.atom()
            return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)
        return float(token)
