"""How well a model does on labels that it did not learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from annotation.core.first_error import Case, cross_validated_accuracy
from annotation.core.scores import Score
from annotation.core.shares import enough
from annotation.core.vocabulary import NEGATIVE, ModelKind
from annotation.ml.interfaces import Attempts, Example, Scorer

FOLDS = 5


@dataclass(frozen=True, slots=True)
class Labels:
    """One row for each rating of each target."""

    ratings: NDArray[Any]
    # Zero for a rating that repeats an earlier prefix.
    weights: NDArray[Any]
    # A problem lies within one fold.
    folds: NDArray[Any]
    # Someone gave the rating, so it is no stand-in's.
    given: NDArray[Any]
    # For each target that is no stand-in: its rows, and whether they reach the solution's last step.
    reviews: Sequence[tuple[slice, bool]]

    @classmethod
    def of(cls, examples: Iterable[Example], kind: ModelKind) -> Self:
        ratings: list[int] = []
        weights: list[float] = []
        folds: list[int] = []
        given: list[bool] = []
        reviews = []
        for number, example in enumerate(examples):
            for target in example.targets:
                own = example.ratings(target, kind)
                whole = len(own) == len(example.attempts.solutions[target.solution])
                if not target.stand_in:
                    reviews.append((slice(len(ratings), len(ratings) + len(own)), whole))
                ratings += own
                given += [not target.stand_in] * len(own)
                weights += [target.weight * (position >= target.start) for position in range(len(own))]
                folds += [number % FOLDS] * len(own)
        return cls(
            np.array(ratings), np.array(weights, dtype=np.float32), np.array(folds), np.array(given, bool), reviews
        )


def validation_figures(
    scorer: Scorer, examples: Iterable[Example], kind: ModelKind, siblings: bool
) -> dict[str, float]:
    """Solutions that the scorer leaves unscored are left out. `siblings` sends it the unlabelled ones too."""
    judged = []
    chances: list[float] = []
    for example in examples:
        solutions = example.attempts.solutions
        sent = range(len(solutions)) if siblings else sorted({target.solution for target in example.targets})
        (results,) = scorer.score([Attempts(example.attempts.problem, [solutions[index] for index in sent])])
        scores = dict(zip(sent, results, strict=True))
        targets = []
        for target in example.targets:
            score, count = scores[target.solution], len(example.ratings(target, kind))
            if count and isinstance(score, Score):
                good = [score.solution] if kind is ModelKind.ORM else score.steps
                if good:
                    targets.append(target)
                    chances += [1 - value for value in good[:count]]
        judged.append(Example(example.attempts, targets))
    return held_out_figures(kind, Labels.of(judged, kind), np.array(chances))


def held_out_figures(kind: ModelKind, labels: Labels, error_chance: NDArray[Any]) -> dict[str, float]:
    counted = (labels.weights > 0) & labels.given
    wrong, chance = labels.ratings[counted] == NEGATIVE, error_chance[counted]
    if np.isnan(error_chance).any() or not enough(wrong.sum(), (~wrong).sum()):
        return {}
    unit = "step" if kind is ModelKind.PRM else "solution"
    figures = {f"{unit}_auc": roc_auc_score(wrong, chance)}
    # An ORM's number need not be a probability.
    if ((chance >= 0) & (chance <= 1)).all():
        figures[f"{unit}_brier"] = np.mean((chance - wrong) ** 2)
    if kind is ModelKind.PRM:
        figures |= _first_error_figures(labels, 1 - error_chance)
    return {name: round(float(value), 4) for name, value in figures.items()} | {"held_out_labels": len(wrong)}


def _first_error_figures(labels: Labels, scores: NDArray[Any]) -> dict[str, float | None]:
    folds: list[list[Case]] = [[] for _ in range(FOLDS)]
    for rows, whole in labels.reviews:
        ratings = labels.ratings[rows].tolist()
        error = ratings.index(NEGATIVE) if NEGATIVE in ratings else None
        if whole or error is not None:
            folds[labels.folds[rows.start]].append(Case(scores[rows].tolist(), error))
    clean = [case.error is None for fold in folds for case in fold]
    if not enough(clean.count(True), clean.count(False)):
        return {}
    result = cross_validated_accuracy(folds)
    return {"f1": result.f1, "error_accuracy": result.error, "correct_accuracy": result.correct}
