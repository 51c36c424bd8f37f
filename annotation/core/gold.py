"""How a person's answers to gold items are judged."""

import math
from collections.abc import Collection
from enum import StrEnum

from annotation.core.words import FinishReason

NO_ERROR = -1
# Accuracy is tested anew after every answer, so each single test must be strict.
SIGNIFICANCE = 0.01


class Purpose(StrEnum):
    """Why an assignment was handed out. Its annotator cannot tell `HIDDEN_GOLD` from `WORK`."""

    WORK = "work"
    PRACTICE = "practice"
    SCREENING = "screening"
    HIDDEN_GOLD = "hidden_gold"

    @property
    def as_shown(self) -> "Purpose":
        return Purpose.WORK if self is Purpose.HIDDEN_GOLD else self


class Standing(StrEnum):
    """Where a member is in the project's screening."""

    NEW = "new"
    PASSED = "passed"
    FAILED = "failed"


def judge(accepted: Collection[int], first_error: int | None, finish_reason: str, carried: int) -> bool | None:
    """Whether an answer passes. None where one of the `carried` opening ratings may have decided it.

    Giving up is a miss, or hard items could be dodged.
    """
    named = NO_ERROR if first_error is None else first_error
    if any(0 <= position < carried for position in (named, *accepted)):
        return None
    return finish_reason in (FinishReason.SOLUTION, FinishReason.FOUND_ERROR) and named in accepted


def screening_result(right: int, answered: int, *, items: int, pass_mark: float) -> Standing:
    """Screening ends early only when passing has become impossible."""
    needed = math.ceil(items * pass_mark - 1e-9)
    if right + max(items - answered, 0) < needed:
        return Standing.FAILED
    return Standing.PASSED if answered >= items else Standing.NEW


def below_the_bar(right: int, answered: int, pass_mark: float) -> bool:
    """Whether so few right answers are more than bad luck for someone who is just at the pass mark."""
    if right >= answered * pass_mark:
        return False
    if pass_mark >= 1:
        return True
    # The binomial's lower tail, in logs because a long record overflows a float.
    chances = (
        math.log(math.comb(answered, k)) + k * math.log(pass_mark) + (answered - k) * math.log1p(-pass_mark)
        for k in range(right + 1)
    )
    return math.fsum(map(math.exp, chances)) < SIGNIFICANCE
