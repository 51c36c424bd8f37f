"""Whether two dollar signs enclose a formula or belong to two amounts of money."""

import re

# GSM8K writes its sums as $<<2*3=6>>6.
_AMOUNT = re.compile(r"-?\.?\d|<<")
_SPACED_AMOUNT = re.compile(r" ?(?:\.?\d|<<)")
_TEX = re.compile(r"\\[A-Za-z%]|[\^_{]")
_OTHER_DELIMITER = re.compile(r"(?<!\\)\\[()]")
_TEXT_GROUP = re.compile(r"\\(?:text[a-z]{0,3}|mbox|mathrm|operatorname) ?\{[^{}]*\}")
_WORD = re.compile(
    r"(?<!\S)(?!(?:sin|cos|tan|log|mod|gcd|lcm|max|min)\b)(?:[A-Za-z][a-z]{2,}|a[st]|by|i[fnst]|o[fnr]|so|to)(?![^\s.,;:?!])"
    r"|[\u3040-\u9fff]|[а-я]{3}"
)


def encloses_formula(text: str, opener: int, closer: int) -> bool:
    inside = text[opener + 1 : closer]
    if not inside.strip() or _OTHER_DELIMITER.search(inside):
        return False
    has_tex = bool(_TEX.search(inside))
    has_words = bool(_WORD.search(_TEXT_GROUP.sub("", inside)))
    opens_amount = bool(_SPACED_AMOUNT.match(text, opener + 1))
    closer_could_open = inside[-1].isspace() or inside[-1] in "+-*/=([{"
    after = text[closer + 1 : closer + 2]

    if text[opener - 1 : opener].isdigit() and not has_tex and not inside[0].isalpha():  # 5$ and 6$
        return False
    if _AMOUNT.match(text, closer + 1) and (after != "-" or closer_could_open):  # $5 and $6, but $\times$3
        return not closer_could_open and not has_words and (has_tex or not opens_amount)
    if not closer_could_open:
        return has_tex or not has_words or not (inside[0].isspace() or after.isalpha() or inside.endswith("US"))
    if opens_amount:  # $5 for $x$, and $ 5 + $ 6, but $5 + x = $
        could_be_money = after.isalpha() or after == "\\" or _SPACED_AMOUNT.match(text, closer + 1)
        return not has_words and (not could_be_money or (has_tex and inside[0].isspace()))
    return has_tex or not has_words
