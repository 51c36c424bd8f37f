"""Synthetic supervision: a large PRM's scores become labels for a small model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE

# The paper's line between a step that passes and one that is negative.
NEGATIVE_ABOVE = 0.2


class Supervision(StrEnum):
    # A rating for each step, up to the first negative one.
    PROCESS = "process"
    # Only whether any step is negative.
    VERDICT = "verdict"


@dataclass(frozen=True, slots=True, kw_only=True)
class Teaching:
    teacher: str
    negative_above: float = NEGATIVE_ABOVE
    supervision: Supervision = Supervision.PROCESS

    def __post_init__(self) -> None:
        if not 0 <= self.negative_above < 1:
            raise InvalidInput(f"negative_above is {self.negative_above}. Give a probability from 0 to just under 1.")


TEACHING_HELP = {
    "teacher": "The PRM whose step scores become labels.",
    "negative_above": "A step is negative when the teacher's P(negative) is over this.",
    "supervision": "Process rates each step up to the first negative. Verdict keeps only whether there is one.",
}


def is_flagged(score: float, negative_above: float = NEGATIVE_ABOVE) -> bool:
    """`score` is P(positive) + P(neutral)."""
    # Rounded, because 1 - 0.7 is over 0.3 in floating point.
    return round(1 - score, 9) > negative_above


def teacher_ratings(
    steps: Sequence[float], classes: Sequence[Sequence[float]] | None, negative_above: float
) -> list[int]:
    """Up to the first negative step. Without `classes`, every step that passes is positive."""
    ratings: list[int] = []
    for position, score in enumerate(steps):
        if is_flagged(score, negative_above):
            return [*ratings, NEGATIVE]
        _, neutral, positive = classes[position] if classes else (0, 0, 1)
        ratings.append(NEUTRAL if neutral > positive else POSITIVE)
    return ratings
