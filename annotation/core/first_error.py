"""ProcessBench's measure: does a PRM point at the first wrong step, and at none when there is none?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True, slots=True)
class Case:
    """A reviewed solution with a PRM's scores."""

    # For each step, the probability that it is not negative.
    steps: Sequence[float]
    # The first step rated negative, or None when the review reached the end without one.
    error: int | None


@dataclass(frozen=True, slots=True)
class Accuracy:
    # Among solutions with an error, the share where exactly that step is named. None when there are none.
    error: float | None
    # Among solutions without one, the share where no step is named. None when there are none.
    correct: float | None

    @property
    def f1(self) -> float | None:
        """The harmonic mean of the two."""
        if self.error is None or self.correct is None:
            return None
        return _harmonic_mean(self.error, self.correct)


def first_predicted_error(steps: Sequence[float], threshold: float) -> int | None:
    return next((index for index, score in enumerate(steps) if score < threshold), None)


def accuracy(verdicts: Iterable[tuple[int | None, int | None]]) -> Accuracy:
    """Takes pairs of the labelled and the predicted first error."""
    pairs = list(verdicts)
    with_error = [predicted == error for error, predicted in pairs if error is not None]
    without = [predicted is None for error, predicted in pairs if error is None]
    return Accuracy(_share(with_error), _share(without))


def cross_validated_accuracy(folds: Sequence[Sequence[Case]]) -> Accuracy:
    """Judges each fold at the threshold that suits the other folds best."""
    verdicts: list[tuple[int | None, int | None]] = []
    for held_out, cases in enumerate(folds):
        threshold = best_threshold([case for index, fold in enumerate(folds) if index != held_out for case in fold])
        verdicts += [(case.error, first_predicted_error(case.steps, threshold)) for case in cases]
    return accuracy(verdicts)


def best_threshold(cases: Sequence[Case]) -> float:
    """The threshold with the highest F1, midway between two scores; 0.5 when none gives an F1 above zero."""
    # Each case is right over one stretch of thresholds, so one sweep over the stretches' ends finds the best.
    found_change: Counter[float] = Counter()
    cleared_change: Counter[float] = Counter()
    for case in cases:
        lowest_good = min(case.steps[: case.error], default=1.0)
        if case.error is None:
            cleared_change[lowest_good] -= 1
        elif case.steps[case.error] < lowest_good:
            found_change[case.steps[case.error]] += 1
            found_change[lowest_good] -= 1
    without = -cleared_change.total()
    with_error = len(cases) - without
    best, best_f1 = 0.5, 0.0
    if not with_error or not without:
        return best
    found, cleared = 0, without
    ends = sorted(found_change.keys() | cleared_change.keys())
    for low, high in pairwise(ends):
        found += found_change[low]
        cleared += cleared_change[low]
        f1 = _harmonic_mean(found / with_error, cleared / without)
        if f1 > best_f1:
            best, best_f1 = (low + high) / 2, f1
    return best


def _share(hits: Sequence[bool]) -> float | None:
    return sum(hits) / len(hits) if hits else None


def _harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0
