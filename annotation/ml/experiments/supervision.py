"""Trains the built-in model on the same solutions with three kinds of supervision, and scores other problems."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from annotation.core.evaluation.best_of_n import best_scored, oracle
from annotation.core.evaluation.bootstrap import Floats
from annotation.core.progress import Progress
from annotation.core.vocabulary import NEGATIVE, ModelKind, Outcome
from annotation.ml.builtin.model import Model
from annotation.ml.builtin.training import train_builtin
from annotation.ml.experiments.problems import KnownProblem, KnownSolution
from annotation.ml.interfaces import Example, Target


class SupervisionKind(StrEnum):
    # A label for each step up to the first error.
    PROCESS = "process"
    # Only whether those labels hold an error.
    VERDICT = "verdict"
    FINAL_ANSWER = "final_answer"


def suits_every_way(known: KnownSolution) -> bool:
    return bool(known.ratings) and known.outcome is not Outcome.UNKNOWN


def targets(problem: KnownProblem, way: SupervisionKind) -> list[Target]:
    """The same solutions, whichever the way."""
    suited = [(index, known) for index, known in enumerate(problem.known) if suits_every_way(known)]
    if way is SupervisionKind.PROCESS:
        return [Target(index, known.ratings) for index, known in suited]
    if way is SupervisionKind.VERDICT:
        return [Target(index, correct=NEGATIVE not in known.ratings) for index, known in suited]
    return [Target(index, correct=known.outcome is Outcome.CORRECT) for index, known in suited]


def can_learn(problems: Sequence[KnownProblem], way: SupervisionKind) -> bool:
    """Whether this way shows the model both a good example and a bad one."""
    given = [target for problem in problems for target in targets(problem, way)]
    if way is SupervisionKind.PROCESS:
        return len({rating == NEGATIVE for target in given for rating in target.ratings}) == 2
    return len({target.correct for target in given}) == 2


def train(problems: Sequence[KnownProblem], way: SupervisionKind, seed: int, progress: Progress) -> Model:
    examples = (Example(problem.attempts, targets(problem, way)) for problem in problems)
    kind = ModelKind.PRM if way is SupervisionKind.PROCESS else ModelKind.ORM
    return Model.from_files(train_builtin(examples, kind=kind, seed=seed, progress=progress).files)


def best_of_n(model: Model, problems: Sequence[KnownProblem], sizes: Sequence[int], progress: Progress) -> Floats:
    """The exact accuracy, with a row for each problem and a column for each N."""
    rows = []
    for start in range(0, len(problems), 32):
        progress(start / len(problems), "Picking the best of N")
        batch = problems[start : start + 32]
        for problem, scores in zip(batch, model.score([problem.attempts for problem in batch]), strict=True):
            outcomes, keys = _outcomes(problem), _samples(problem, [*(score.sort_key for score in scores), 0.0])
            rows.append(best_scored(keys, outcomes != Outcome.NO_ANSWER, outcomes == Outcome.CORRECT, sizes))
    return np.array(rows)


def best_possible(problems: Sequence[KnownProblem], sizes: Sequence[int]) -> Floats:
    return np.array([oracle(_outcomes(problem) == Outcome.CORRECT, sizes) for problem in problems])


def _outcomes(problem: KnownProblem) -> Floats:
    return _samples(problem, [*(known.outcome for known in problem.known), Outcome.NO_ANSWER])


def _samples(problem: KnownProblem, values: Sequence[float] | Sequence[Outcome]) -> Floats:
    """Takes a value for each solution, and then one for the empty samples."""
    return np.repeat(np.array(values), [*(known.copies for known in problem.known), problem.empty])
