"""How a person's answers to gold items are judged."""

import math
import re
from collections.abc import Collection, Sequence
from enum import StrEnum

from annotation.core.consensus import final_reviews
from annotation.core.errors import InvalidInput
from annotation.core.labels import Review, first_error, own_ratings
from annotation.core.vocabulary import COMPLETE, SourceFilter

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


def known_first_error(
    reviews: Sequence[Review], step_count: int, source: SourceFilter = SourceFilter.ALL
) -> int | None:
    """What the final labels say: a step, or `NO_ERROR`. None if they are unresolved or stop short of an answer."""
    named = set()
    for review in final_reviews(reviews, source):
        if (error := first_error(review.labels)) is not None:
            named.add(error)
        elif 0 < step_count == len(own_ratings(review.labels)):
            named.add(NO_ERROR)
    return named.pop() if len(named) == 1 else None


def answer_for_gold(reviews: Sequence[Review], step_count: int) -> int | None:
    """As `known_first_error`, but None where the panel filled in a person's review: nobody has checked those steps."""
    return None if any(review.mixed for review in final_reviews(reviews)) else known_first_error(reviews, step_count)


def check_accepted(accepted: Collection[int], step_count: int) -> list[int]:
    """In order, without repeats."""
    remedy = f"Give steps from 0 to {step_count - 1}, or {NO_ERROR} for no error."
    if not step_count:
        raise InvalidInput("The solution has no steps of its own, so it has no first error. Choose another.")
    if not accepted:
        raise InvalidInput(f"No answer is accepted. {remedy}")
    for position in accepted:
        if not NO_ERROR <= position < step_count:
            raise InvalidInput(f"The solution has no step {position} to accept. {remedy}")
    return sorted(set(accepted))


def read_accepted(value: object) -> list[int]:
    """A file's `accepted` field: a number, "none", a list of those, or such a list as a spreadsheet holds it."""
    words = value if isinstance(value, list) else re.findall(r"[^\s,;\[\]\"']+", str(value))
    accepted = []
    for word in (str(word).strip().lower() for word in words):
        if not re.fullmatch(r"none|-?[0-9]{1,9}(\.0)?", word):
            raise InvalidInput(f'"accepted" holds {word[:40]!r}. Give step numbers from 0, or {NO_ERROR} for no error.')
        accepted.append(NO_ERROR if word == "none" else int(float(word)))
    return accepted


def judge(accepted: Collection[int], first_error: int | None, finish_reason: str, carried: int) -> bool | None:
    """Whether an answer passes. None where one of the `carried` opening ratings may have decided it.

    Giving up is a miss, or hard items could be dodged.
    """
    named = NO_ERROR if first_error is None else first_error
    if any(0 <= position < carried for position in (named, *accepted)):
        return None
    return finish_reason in COMPLETE and named in accepted


def screening_result(right: int, answered: int, *, items: int, pass_mark: float) -> Standing:
    """Screening ends early only when passing has become impossible."""
    needed = math.ceil(items * pass_mark - 1e-9)
    if right + max(items - answered, 0) < needed:
        return Standing.FAILED
    return Standing.PASSED if answered >= items else Standing.NEW


def is_low_accuracy(right: int, answered: int, pass_mark: float) -> bool:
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
