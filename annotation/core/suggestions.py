"""The panel's ratings as shown to an annotator, and how far they sway people."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import msgspec

from annotation.core.labels import Label
from annotation.core.shares import Gap, Share, enough, gap
from annotation.core.vocabulary import NEGATIVE, POSITIVE

# In the meta of a review: the suggestions that its author was shown.
SHOWN = "suggestions"
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Suggestion:
    position: int
    rating: int
    critique: str = ""


@dataclass(frozen=True, slots=True)
class Suggestions:
    """Those of one assignment."""

    # False in the share that is kept blind, where they are only recorded.
    shown: bool
    steps: Sequence[Suggestion]


def shown_steps(stored: object) -> Sequence[Suggestion]:
    """What an annotator may see of an assignment's stored `Suggestions`, if it has any."""
    suggestions = msgspec.convert(stored, Suggestions) if stored else None
    return suggestions.steps if suggestions and suggestions.shown else ()


def suggested_ratings(scores: Iterable[float]) -> list[int]:
    return [NEGATIVE if score < 0.5 else POSITIVE for score in scores]


def mark_assisted(labels: Iterable[Label], *, shown: bool) -> list[Label]:
    """The server decides. A carried rating was made elsewhere."""
    marks = ((label, shown and not label.carried) for label in labels)
    return [label if label.assisted == mark else replace(label, assisted=mark) for label, mark in marks]


@dataclass(frozen=True, slots=True)
class Matches:
    """How often a rating equals the suggestion."""

    reviews: int
    # Of steps. It has no value below `MIN_CASES` reviews.
    share: Share

    @classmethod
    def of(cls, counts: Iterable[tuple[int, int]]) -> "Matches":
        """From each review's equal and rated steps.

        One review's steps are not independent, so Wilson's interval is taken at the number that they are worth.
        """
        rows = [row for row in counts if row[1]]
        equal, total = sum(row[0] for row in rows), sum(row[1] for row in rows)
        if not enough(len(rows)):
            return cls(len(rows), Share(equal, total, None, None, None))
        value = equal / total
        variance = sum((own - value * rated) ** 2 for own, rated in rows) / total**2 * len(rows) / (len(rows) - 1)
        worth = min(value * (1 - value) / variance, total) if variance else len(rows)
        middle = (value * worth + _Z**2 / 2) / (worth + _Z**2)
        reach = _Z * math.sqrt(value * (1 - value) * worth + _Z**2 / 4) / (worth + _Z**2)
        return cls(len(rows), Share(equal, total, value, max(middle - reach, 0), min(middle + reach, 1)))


@dataclass(frozen=True, slots=True)
class Comparison:
    shown: Matches
    hidden: Matches

    @property
    def gap(self) -> Gap | None:
        return gap(self.shown.share, self.hidden.share)


@dataclass(frozen=True, slots=True)
class Sway:
    all_steps: Comparison
    # Most steps are plainly right, so sway shows best where a negative was suggested.
    negative_steps: Comparison
