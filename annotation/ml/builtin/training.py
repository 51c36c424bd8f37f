"""Trains the built-in model."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotation.core.progress import Progress, part
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, ModelKind
from annotation.ml.builtin import dataset
from annotation.ml.builtin.features import error_hints
from annotation.ml.builtin.fitting import fit_calibrated, has_both
from annotation.ml.builtin.model import Model
from annotation.ml.figures import Labels, held_out_figures
from annotation.ml.interfaces import Example
from annotation.ml.tally import Tally


class Trained(NamedTuple):
    files: Mapping[str, bytes]
    figures: Mapping[str, float]


def train_builtin(examples: Iterable[Example], *, kind: ModelKind, seed: int, progress: Progress) -> Trained:
    progress(0, "Gathering the labels")
    sampled, given = dataset.sample(examples, kind, seed)
    used = Tally(kind)
    labels = Labels.of(map(used.add, sampled), kind)
    used.check()
    rows = dataset.build(sampled, kind, part(progress, 0.1, 0.4))
    wrong = labels.ratings == NEGATIVE

    error, held_out = fit_calibrated(
        rows, wrong, labels.weights, labels.folds, part(progress, 0.4, 0.75), error_hints(kind)
    )
    neutral = None
    rest = ~wrong & (labels.weights > 0) & labels.given
    if has_both(idle := labels.ratings[rest] == NEUTRAL):
        neutral, _ = fit_calibrated(
            rows.take(rest), idle, labels.weights[rest], labels.folds[rest], part(progress, 0.75, 1)
        )
    figures = given.figures() | ({"labels_sampled": used.labels} if used.labels < given.labels else {})
    return Trained(Model(kind, error, neutral).to_files(), figures | held_out_figures(kind, labels, held_out))
