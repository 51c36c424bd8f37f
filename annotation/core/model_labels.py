"""Synthetic supervision: a large PRM's scores become labels for a small model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from annotation.core.options import InvalidOption, Options, option, same_as
from annotation.core.selection import MAX_CHOSEN, MAX_SEED
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE

# The paper's line between a step that passes and one that is negative.
NEGATIVE_ABOVE = 0.2


class Supervision(StrEnum):
    # A rating for each step, up to the first negative one.
    PROCESS = "process"
    # Only whether any step is negative.
    VERDICT = "verdict"


@dataclass(frozen=True, slots=True, kw_only=True)
class Teaching(Options):
    teacher: str = option("Teacher model", "The PRM whose step scores become labels.", main=True)
    negative_above: float = option(
        "Error threshold",
        "A step is negative when the teacher's P(negative) is over this.",
        NEGATIVE_ABOVE,
        within=(0, 1),
    )
    supervision: Supervision = option(
        "Kind of labels",
        "process rates each step up to the first negative. verdict keeps only whether there is one.",
        Supervision.PROCESS,
    )

    def check(self) -> None:
        if self.negative_above == 1:
            raise InvalidOption("{} is 1, so no step would be negative. Lower it.", "negative_above")


@dataclass(frozen=True, slots=True, kw_only=True)
class TeacherCheck(Options):
    teacher: str = same_as(Teaching, "teacher")
    size: int = option("Sample size", "How many solutions people check.", within=(1, MAX_CHOSEN))
    seed: int = option("Random seed", "Repeats the draw of the solutions to check.", 0, within=(0, MAX_SEED))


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
