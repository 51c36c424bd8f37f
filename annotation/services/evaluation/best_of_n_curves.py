"""One problem's accuracy against N, for each way of picking a solution."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotation.core.evaluation.best_of_n import best_scored, oracle, voted
from annotation.core.evaluation.bootstrap import Floats
from annotation.core.vocabulary import ModelKind, Outcome
from annotation.grading import Grader
from annotation.grading.answer_groups import group_answers
from annotation.models import RewardModel
from annotation.services.evaluation.queries.samples import Sample

_RULES = {"prm": "product", "prm_min": "minimum", "prm_strict": "strict_product", "prm_min_strict": "strict_minimum"}

Curves = dict[str, Floats]


@dataclass(frozen=True, slots=True)
class ProblemCurves:
    key: str
    samples: int
    # The methods for which it has a score, or that need none.
    given: set[str]
    pass_rate: float
    curves: Curves


@dataclass(frozen=True, slots=True)
class CurveMaker:
    model: RewardModel
    sizes: list[int]
    grader: Grader
    seed: int
    compared: int
    # The model's scores are on a scale of their own, so a logistic curve turns them into the weights of votes.
    squash: bool

    def __call__(self, samples: Sequence[Sample]) -> ProblemCurves:
        columns = dict(zip(Sample._fields, zip(*samples, strict=True), strict=True))
        outcomes = np.array(columns["outcome"])
        correct, answered = outcomes == Outcome.CORRECT, outcomes != Outcome.NO_ANSWER
        given = {"oracle", "majority", "weighted"}
        curves = {"oracle": oracle(correct, self.sizes)}
        rules = {"orm": "product"} if self.model.kind == ModelKind.ORM else {**_RULES, "orm": "orm"}
        for method, column in rules.items():
            scores = np.array(columns[column], dtype=float)
            if not np.isnan(scores).all():
                given.add(method)
            # Where nothing was answered every pick fails, with scores or without.
            if method in given or not answered.any():
                curves[method] = best_scored(scores, answered, correct, self.sizes)

        weights = np.array(columns["value"], dtype=float)
        if self.squash:
            weights = (1 + np.tanh(weights / 2)) / 2
        answers, right = group_answers(columns["final_answer"], columns["outcome"], self.grader, compared=self.compared)
        key = samples[0].problem_key
        generator = np.random.default_rng([self.seed, int(key[:8], 16)])
        votes = voted(answers, right, [np.ones(len(samples)), np.nan_to_num(weights)], self.sizes, generator)
        curves["majority"], curves["weighted"] = votes
        return ProblemCurves(key, len(samples), given, float(correct.mean()), curves)
