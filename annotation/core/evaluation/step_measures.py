"""How well a PRM's step scores match labels, with intervals over problems."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotation.core.evaluation import bootstrap
from annotation.core.evaluation.bootstrap import Estimate, Floats
from annotation.core.first_error import Accuracy, Case, first_predicted_error

_BINS = 10
_AUC_DRAWS = bootstrap.DRAWS
# Above this many steps, the AUC's interval takes fewer draws.
_MANY_STEPS = 50_000


@dataclass(frozen=True, slots=True)
class Bin:
    # The mean probability that the model gave to these steps' being good, and the share that were.
    predicted: float
    observed: Estimate
    steps: int


class StepMeasures:
    """Steps count up to and including the first error."""

    def __init__(self, cases: Sequence[Case], problems: Sequence[object], seed: int) -> None:
        self._cases = cases
        self._seed = seed
        self._problem = bootstrap.numbered(problems)
        self.problems = len(set(problems))
        lengths = [len(case.steps) if case.error is None else case.error + 1 for case in cases]
        self._scores = np.array([s for case, n in zip(cases, lengths, strict=True) for s in case.steps[:n]], float)
        self._good = np.array([i != case.error for case, n in zip(cases, lengths, strict=True) for i in range(n)], bool)
        self._step_problem = np.repeat(self._problem, lengths)
        self.steps = len(self._scores)

    def first_error(self, threshold: float) -> dict[str, Estimate]:
        """ProcessBench's `f1`, `error_accuracy` and `correct_accuracy`."""
        erred = np.array([case.error is not None for case in self._cases], bool)
        hit = np.array([first_predicted_error(case.steps, threshold) == case.error for case in self._cases], bool)
        tallies = [
            np.bincount(self._problem, mask, self.problems) for mask in (hit & erred, erred, hit & ~erred, ~erred)
        ]

        def accuracy(weights: Floats) -> Accuracy:
            found, with_error, cleared, without = (float(weights @ tally) for tally in tallies)
            return Accuracy(found / with_error if with_error else None, cleared / without if without else None)

        return {
            "f1": bootstrap.estimate(lambda w: accuracy(w).f1, self.problems, self._seed),
            "error_accuracy": bootstrap.estimate(lambda w: accuracy(w).error, self.problems, self._seed),
            "correct_accuracy": bootstrap.estimate(lambda w: accuracy(w).correct, self.problems, self._seed),
        }

    def auc(self) -> Estimate:
        """The chance that a good step scores above a negative one, with ties as a half."""
        # Imported here, because it takes longer to load than most commands take to run.
        from sklearn import config_context
        from sklearn.metrics import auc, roc_curve

        def area(weights: Floats) -> float | None:
            counted = weights[self._step_problem]
            if not (counted[self._good].any() and counted[~self._good].any()):
                return None
            # This takes half the time of roc_auc_score, and runs once for each draw.
            return float(auc(*roc_curve(self._good, self._scores, sample_weight=counted)[:2]))

        draws = _AUC_DRAWS if self.steps <= _MANY_STEPS else _AUC_DRAWS // 5
        with config_context(skip_parameter_validation=True):
            return bootstrap.estimate(area, self.problems, self._seed, draws)

    def calibration(self) -> list[Bin]:
        """Bins of about equal size, because most scores lie close to 1. Equal scores stay in one bin."""
        edges = np.unique(np.quantile(self._scores, np.linspace(0, 1, _BINS + 1)[1:-1]))
        place = np.searchsorted(edges, self._scores)
        return [
            Bin(
                float(self._scores[inside].mean()),
                bootstrap.share(self._good[inside].tolist(), self._step_problem[inside].tolist(), self._seed),
                int(inside.sum()),
            )
            for inside in (place == index for index in np.unique(place))
        ]
