"""What a model's page says about it: counts, and figures on problems that were held out."""

import numpy as np
from sklearn.metrics import roc_auc_score

from annotation.core.first_error import Case, cross_validated_accuracy
from annotation.core.words import NEGATIVE, NEUTRAL, POSITIVE, ModelKind
from annotation.ml.builtin.dataset import FOLDS, Counts, Dataset
from annotation.ml.builtin.features import Array

# With fewer than this on either side, a figure says more about chance than about the model.
_MIN_CASES = 10


def count_figures(kind: ModelKind, counts: Counts, used: int) -> dict[str, float]:
    names = {POSITIVE: "positive", NEUTRAL: "neutral", NEGATIVE: "negative"}
    if kind is ModelKind.ORM:
        names = {POSITIVE: "correct", NEGATIVE: "wrong"}
    figures: dict[str, float] = {
        "problems": counts.problems,
        "solutions": counts.solutions,
        "labels": counts.ratings.total(),
        **{name: counts.ratings[rating] for rating, name in names.items()},
    }
    if used < counts.ratings.total():
        figures["labels_sampled"] = used
    return figures


def held_out_figures(kind: ModelKind, data: Dataset, error_chance: Array) -> dict[str, float]:
    wrong = data.ratings == NEGATIVE
    if np.isnan(error_chance).any() or min(wrong.sum(), (~wrong).sum()) < _MIN_CASES:
        return {}
    unit = "step" if kind is ModelKind.PRM else "solution"
    figures = {
        f"{unit}_auc": roc_auc_score(wrong, error_chance),
        f"{unit}_brier": np.mean((error_chance - wrong) ** 2),
    }
    if kind is ModelKind.PRM:
        figures |= _first_error_figures(data, 1 - error_chance)
    return {name: round(float(value), 4) for name, value in figures.items()}


def _first_error_figures(data: Dataset, scores: Array) -> dict[str, float | None]:
    folds: list[list[Case]] = [[] for _ in range(FOLDS)]
    for rows, whole in data.reviews:
        ratings = data.ratings[rows].tolist()
        error = ratings.index(NEGATIVE) if NEGATIVE in ratings else None
        if whole or error is not None:
            folds[data.folds[rows.start]].append(Case(scores[rows].tolist(), error))
    clean = [case.error is None for fold in folds for case in fold]
    if min(clean.count(True), clean.count(False)) < _MIN_CASES:
        return {}
    result = cross_validated_accuracy(folds)
    return {"f1": result.f1, "error_accuracy": result.error, "correct_accuracy": result.correct}
