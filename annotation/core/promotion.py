"""Whether a newly trained PRM replaces the current one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.core.scores import Score
from annotation.core.shares import MIN_CASES, enough

# AUCs that are the same to this many decimals are a tie.
_DECIMALS = 3


class Trial(NamedTuple):
    """A solution that people have reviewed, and that neither model has learnt from or picked."""

    # The first wrong step, or None when there is none.
    error: int | None
    current: Score
    challenger: Score


@dataclass(frozen=True, slots=True)
class Comparison:
    # "step", or "solution" where a model does not score steps.
    unit: str
    sound: int
    wrong: int
    # The AUCs. None when there is too little to compare.
    current: float | None
    challenger: float | None

    @property
    def lead(self) -> float:
        if self.current is None or self.challenger is None:
            return 0
        return round(self.challenger, _DECIMALS) - round(self.current, _DECIMALS)

    @property
    def promotes(self) -> bool:
        return self.lead > 0

    def explain(self, current: str, challenger: str) -> str:
        cases = (
            f"{self.wrong:,} wrong and {self.sound:,} sound {self.unit}s of validation problems, "
            "in solutions that neither model picked"
        )
        if self.current is None:
            return (
                f"There is too little to compare {challenger} with {current}: {cases}. It takes {MIN_CASES} of each. "
                "A larger control share, or a random round, gives more."
            )
        verdict = "is better than" if self.promotes else "is worse than" if self.lead else "ties with"
        aucs = f"AUC {self.challenger:.{_DECIMALS}f} against {self.current:.{_DECIMALS}f}"
        return f"{challenger} {verdict} {current}: {aucs} on {cases}."


def compare(trials: Sequence[Trial]) -> Comparison:
    """By AUC over the steps up to and including each first error."""
    by_step = all(trial.current.steps is not None and trial.challenger.steps is not None for trial in trials)
    current = _split([(trial.error, trial.current) for trial in trials], by_step)
    challenger = _split([(trial.error, trial.challenger) for trial in trials], by_step)
    sound, wrong = map(len, current)
    aucs = (auc(*current), auc(*challenger)) if enough(sound, wrong) else (None, None)
    return Comparison("step" if by_step else "solution", sound, wrong, *aucs)


def auc(sound: Sequence[float], wrong: Sequence[float]) -> float:
    """The chance that a sound case outscores a wrong one. A tie counts half."""
    # Imported here, because they take longer to load than most commands take to run.
    from scipy.stats import rankdata
    from sklearn.metrics import roc_auc_score

    # A score of zero is minus infinity in log space, which scikit-learn refuses. Its rank does as well.
    return float(roc_auc_score([True] * len(sound) + [False] * len(wrong), rankdata([*sound, *wrong])))


def _split(cases: Sequence[tuple[int | None, Score]], by_step: bool) -> tuple[list[float], list[float]]:
    sound: list[float] = []
    wrong: list[float] = []
    for error, score in cases:
        if by_step and score.steps is not None:
            sound += score.steps[:error]
            wrong += [] if error is None else [score.steps[error]]
        else:
            (sound if error is None else wrong).append(score.sort_key)
    return sound, wrong
