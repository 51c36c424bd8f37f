"""Step labels as other people spell them: numbers, signs, words, true and false."""

import re
from collections.abc import Iterable
from typing import Any

from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE
from annotation.formats import fields as as_
from annotation.formats.fields import BadField
from annotation.formats.reader import Context

# The habit of a file whose 0 is a neutral step. In the others, 1 and 0 mean correct and wrong.
ZERO_IS_NEUTRAL = "0 is neutral"

_THREE_WAY = {"positive": POSITIVE, "neutral": NEUTRAL, "negative": NEGATIVE}
_TWO_WAY = dict.fromkeys(("+", "true", "yes", "correct", "right", "good", "valid"), POSITIVE)
_TWO_WAY |= dict.fromkeys(("-", "false", "no", "incorrect", "wrong", "bad", "invalid", "error"), NEGATIVE)
_NUMBERS = {"1": POSITIVE, "+1": POSITIVE, "0": NEUTRAL, "-1": NEGATIVE}


def shows_three_ratings(column: str, cells: Iterable[Any]) -> bool:
    return as_.fold(column).endswith("ratings") or any("-1" in _words(cell) for cell in cells)


def read_ratings(value: Any, context: Context) -> tuple[list[int], bool] | None:
    """The ratings, and whether they only tell correct from wrong. None for no labels."""
    words = _words(value)
    if not words:
        return None
    has_neutral = ZERO_IS_NEUTRAL in context.conventions
    if "-1" in words and not has_neutral:
        raise BadField(
            'has -1, but the first records have only 1 and 0 (wrong). Name the column "ratings" if 0 is neutral.'
        )
    if "0" in words and not has_neutral:
        context.notes['Read the label 0 as a wrong step in {records}. Name the column "ratings" if 0 is neutral.'] += 1
    known = _THREE_WAY | _TWO_WAY | _NUMBERS | ({} if has_neutral else {"0": NEGATIVE})
    for index, word in enumerate(words):
        if word not in known:
            raise as_.expected("1, 0, -1, positive, neutral, negative, true or false", word).inside(f"[{index}]")
    is_binary = all(word in _TWO_WAY or (word in _NUMBERS and not has_neutral) for word in words)
    return [known[word] for word in words], is_binary


def _words(value: Any) -> list[str]:
    value = as_.unpacked(value)
    items = value if isinstance(value, list) else re.findall(r"[^\s,;|\[\]]+", str(value))
    return [str(item).strip().lower().replace("−", "-").removesuffix(".0") for item in items]
