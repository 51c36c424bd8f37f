"""Groups a problem's final answers by value, for votes."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

import numpy as np

from annotation.core.evaluation.best_of_n import NO_VOTE, Bools, Ints
from annotation.core.vocabulary import GraderName, Outcome
from annotation.grading import Grader
from annotation.grading.grader import MAX_ANSWER_CHARACTERS
from annotation.grading.notation import read_number, remove_spaces, tidy

_CORRECT = object()


def group_answers(
    answers: Sequence[str | None], outcomes: Sequence[str], grader: Grader, *, compared: int
) -> tuple[Ints, Bools]:
    """Each sample's group, and whether each group is correct.

    Correct answers all equal the reference, so they are one group. The others are joined when they are the same
    number or differ only in layout, and the `compared` most frequent of those groups go to the grader pair by pair.
    """
    # Samples repeat each other, so each distinct one is looked at once.
    samples = list(zip(answers, outcomes, strict=True))
    counts = Counter(samples)
    keys = {sample: _key_of(*sample, grader.name) for sample in counts}
    spelling = {key: answer for (answer, _), key in keys.items()}
    frequent: Counter[Hashable] = Counter()
    for sample, key in keys.items():
        if key is not None and key is not _CORRECT:
            frequent[key] += counts[sample]
    joined: dict[Hashable, Hashable] = {}
    for (first, _), (second, _) in combinations(frequent.most_common(compared), 2):
        numbers = isinstance(first, Fraction) and isinstance(second, Fraction)
        open_pair = not numbers and first not in joined and second not in joined
        if open_pair and grader.equal(spelling[second] or "", spelling[first] or ""):
            joined[second] = first
    groups: dict[Hashable, int] = {}
    group_of = {
        sample: NO_VOTE if key is None else groups.setdefault(joined.get(key, key), len(groups))
        for sample, key in keys.items()
    }
    numbered = np.array([group_of[sample] for sample in samples], dtype=np.intp)
    return numbered, np.array([key is _CORRECT for key in groups], dtype=np.bool_)


def _key_of(answer: str | None, outcome: str, grader: GraderName) -> Hashable:
    if outcome == Outcome.CORRECT:
        return _CORRECT
    return None if outcome == Outcome.NO_ANSWER or not answer else _key(answer, grader)


@lru_cache(maxsize=50_000)
def _key(answer: str, grader: GraderName) -> str | Fraction:
    if grader in (GraderName.EXACT, GraderName.CHOICE) or len(answer) > MAX_ANSWER_CHARACTERS:
        return " ".join(answer.casefold().split())
    text = tidy(answer)
    number = read_number(text)
    return remove_spaces(text) if number is None else number
