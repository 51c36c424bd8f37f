"""Splits an answer into its amount and its unit."""

import re
from typing import NamedTuple

from annotation.grading.notation import SCALES

PERCENT = "percent"
DEGREE = "degree"

# Each line is one unit: its name, then its other spellings. Plurals are implied.
_SPELLINGS = r"""
percent \% pct
degree ^\circ deg
radian rad
dollar \$ usd
euro €
cent
millimeter millimetre mm
centimeter centimetre cm
meter metre m
kilometer kilometre km
inch inche in
foot feet ft
yard yd
mile mi mph
milligram mg
gram g
kilogram kg
ounce oz
pound lb £
milliliter millilitre ml
liter litre l
gallon gal
second sec s
minute min
hour hr h
day
week
month
year yr
"""
_UNITS = {word: line.split()[0] for line in _SPELLINGS.strip().split("\n") for word in line.split()}
_CURRENCY = re.compile(r"(-?) ?(\\\$|[€£¥₹]) ?(.+)")
_TRAILING = re.compile(
    r"(.*?(?:[\d})]|\\pi))"
    r"( ?(?:\\%|\^\\circ(?: ?[CF]\b)?|\\\$|[€£])|(?=[ a-zA-Z]))((?: ?[a-zA-Z][a-zA-Z.'/ -]*+(?:\^[23])?)?)"
)
# Words that change a value rather than name what it counts.
_OPERATORS = re.compile(
    r"\b(?:or|and|not|to|than|plus|minus|over|times .+"
    r"|factorial|squared|cubed|root|dozens?|half|halves|\w+ths?|thirds?)\b"
)


class Quantity(NamedTuple):
    amount: str
    # A known unit's name. Empty for none, and for a thing counted, such as apples.
    unit: str = ""
    # 10**6 for "3 million".
    scale: int = 1


def read_quantity(text: str) -> Quantity:
    """Takes tidy text."""
    unit = ""
    if money := _CURRENCY.fullmatch(text):
        text, unit = money[1] + money[3], _UNITS.get(money[2], "")
    match = _TRAILING.fullmatch(text)
    # The degree sign in `\sin 30^\circ` belongs to the angle.
    if not match or re.search(r"\\(?:sin|cos|tan|cot|sec|csc)", text):
        return Quantity(text, unit)
    amount, sign, tail = match[1], match[2].strip().rstrip(" CF"), match[3].lower()
    words = re.findall("[a-z]+", tail)
    known = [name for word in words if (name := _UNITS.get(word) or _UNITS.get(word.removesuffix("s")))]
    if not sign and not _names_a_unit(tail, words, known):
        return Quantity(text, unit)
    scale = SCALES.get(words[0], 1) if words else 1
    return Quantity(amount, _UNITS.get(sign) or unit or next(iter(known), ""), scale)


def _names_a_unit(tail: str, words: list[str], known: list[str]) -> bool:
    """Tells `5 cm` and `5 apples` from the products `5m`, `5 xy` and `5 x - y`."""
    if not words or (_OPERATORS.search(tail) and not known):
        return False
    first = words[0]
    if first in _UNITS or first.removesuffix("s") in _UNITS or first == "sq":
        return (len(first) > 1 or tail.startswith(" ")) and "-" not in tail and " or " not in tail
    return tail.startswith(" ") and len(first) > 2 and bool(re.search("[aeiou]", first)) and first != "abc"
