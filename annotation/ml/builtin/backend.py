"""Trains and loads the built-in model."""

from collections.abc import Iterable, Mapping

from annotation.core.errors import InvalidInput
from annotation.core.progress import Progress, part
from annotation.core.words import NEGATIVE, NEUTRAL, ModelKind
from annotation.ml.builtin import dataset
from annotation.ml.builtin.features import error_hints
from annotation.ml.builtin.figures import count_figures, held_out_figures
from annotation.ml.builtin.fitting import fit_calibrated, has_both
from annotation.ml.builtin.model import Model
from annotation.ml.interfaces import Example, Scorer, Trained

_NO_LABELS = {
    ModelKind.PRM: "There are no step labels to train on. Label about 20 solutions of the train split, or import "
    "labels, then train again.",
    ModelKind.ORM: "There are no graded solutions to train on. Import solutions to train problems that have a "
    "reference answer, then train again.",
}
_NO_ERRORS = {
    ModelKind.PRM: "No step is labelled negative, so the model cannot learn what an error looks like. Label some "
    "solutions with a wrong answer, then train again.",
    ModelKind.ORM: "Every graded solution is correct, so the model cannot learn what a wrong one looks like. Import "
    "some with a wrong answer, then train again.",
}
_ONLY_ERRORS = {
    ModelKind.PRM: "Every labelled step is negative, so the model cannot learn what a good step looks like. Label "
    "some solutions with a correct answer, then train again.",
    ModelKind.ORM: "Every graded solution is wrong, so the model cannot learn what a correct one looks like. Import "
    "some with a correct answer, then train again.",
}


class BuiltinBackend:
    def train(self, examples: Iterable[Example], *, kind: ModelKind, seed: int, progress: Progress) -> Trained:
        progress(0, "Gathering the labels")
        sampled, counts = dataset.sample(examples, kind, seed)
        if not sampled:
            raise InvalidInput(_NO_LABELS[kind])
        data = dataset.build(sampled, kind, part(progress, 0.1, 0.4))
        wrong = data.ratings == NEGATIVE
        if not has_both(wrong):
            raise InvalidInput(_ONLY_ERRORS[kind] if wrong.any() else _NO_ERRORS[kind])

        error, held_out = fit_calibrated(data.rows, wrong, data.folds, part(progress, 0.4, 0.75), error_hints(kind))
        neutral = None
        if has_both(idle := data.ratings[~wrong] == NEUTRAL):
            neutral, _ = fit_calibrated(data.rows.take(~wrong), idle, data.folds[~wrong], part(progress, 0.75, 1))
        figures = count_figures(kind, counts, len(data.rows)) | held_out_figures(kind, data, held_out)
        return Trained(Model(kind, error, neutral).to_files(), figures)

    def load(self, files: Mapping[str, bytes]) -> Scorer:
        return Model.from_files(files)
