"""Groups a problem's final answers by value, for votes."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

import numpy as np

from annotation.core.evaluation.best_of_n import NO_VOTE, Bools, Ints
from annotation.core.grading import Grader
from annotation.core.grading.grader import MAX_ANSWER_CHARACTERS
from annotation.core.grading.notation import read_number, squeeze, tidy
from annotation.core.words import GraderName, Outcome


def group_answers(
    answers: Sequence[str | None], outcomes: Sequence[str], grader: Grader, *, compared: int
) -> tuple[Ints, Bools]:
    """Each sample's group, and whether each group is correct.

    Correct answers all equal the reference, so they are one group. The others are joined when they are the same
    number or differ only in layout, and the `compared` most frequent of those groups go to the grader pair by pair.
    """
    keys: list[Hashable] = [
        Outcome.CORRECT.encode() if outcome == Outcome.CORRECT
        else None if outcome == Outcome.NO_ANSWER or not answer
        else _key(answer, grader.name)
        for answer, outcome in zip(answers, outcomes, strict=True)
    ]  # fmt: skip
    spelling = dict(zip(keys, answers, strict=True))
    frequent = Counter(key for key in keys if isinstance(key, str | Fraction)).most_common(compared)
    joined: dict[Hashable, Hashable] = {}
    for (first, _), (second, _) in combinations(frequent, 2):
        numbers = isinstance(first, Fraction) and isinstance(second, Fraction)
        open_pair = not numbers and first not in joined and second not in joined
        if open_pair and grader.equal(spelling[second] or "", spelling[first] or ""):
            joined[second] = first
    groups: dict[Hashable, int] = {}
    numbered = [NO_VOTE if key is None else groups.setdefault(joined.get(key, key), len(groups)) for key in keys]
    return np.array(numbered, dtype=np.intp), np.array([isinstance(key, bytes) for key in groups], dtype=np.bool_)


@lru_cache(maxsize=50_000)
def _key(answer: str, grader: GraderName) -> str | Fraction:
    if grader in (GraderName.EXACT, GraderName.CHOICE) or len(answer) > MAX_ANSWER_CHARACTERS:
        return " ".join(answer.casefold().split())
    text = tidy(answer)
    number = read_number(text)
    return squeeze(text) if number is None else number
