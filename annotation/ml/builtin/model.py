"""A trained model: how it scores, and how it is stored. Neither needs scikit-learn."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from typing import Self

import numpy as np
from scipy.special import expit

from annotation.core.errors import InvalidInput
from annotation.core.scores import Score
from annotation.core.vocabulary import ModelKind
from annotation.ml.builtin.features import Array, Rows, describe
from annotation.ml.interfaces import Attempts

# Weights only fit the features they were trained on: any change to a feature needs a new version.
FORMAT_VERSION = 1
MAX_DEVIATIONS = 5
_PROBLEMS_AT_ONCE = 64


def standardise(signals: Array, centre: Array, spread: Array) -> Array:
    """A signal that is missing counts as average, and one far outside the training range is held at its edge."""
    scaled: Array = np.nan_to_num((signals - centre) / spread)
    return np.clip(scaled, -MAX_DEVIATIONS, MAX_DEVIATIONS)


@dataclass(frozen=True, slots=True)
class Classifier:
    """Gives the log-odds of one yes-or-no question about a row."""

    word_weights: Array
    signal_weights: Array
    bias: Array
    centre: Array
    spread: Array

    def log_odds(self, rows: Rows) -> Array:
        signals = standardise(rows.signals, self.centre, self.spread)
        total: Array = rows.words @ self.word_weights + (signals * self.signal_weights).sum(axis=1) + self.bias
        return total.astype(np.float64)

    def to_npz(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **{field.name: getattr(self, field.name) for field in fields(self)})
        return buffer.getvalue()

    @classmethod
    def from_npz(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return cls(**{field.name: arrays[field.name] for field in fields(cls)})


@dataclass(frozen=True, slots=True)
class Model:
    kind: ModelKind
    # Is the step negative, or the final answer wrong?
    error: Classifier
    # Is a step that is not negative neutral? None for an ORM, and where the labels did not tell the two apart.
    neutral: Classifier | None = None

    def score(self, batch: Sequence[Attempts]) -> list[list[Score]]:
        chunks = (batch[start : start + _PROBLEMS_AT_ONCE] for start in range(0, len(batch), _PROBLEMS_AT_ONCE))
        return [scores for chunk in chunks for scores in self._score(chunk)]

    def _score(self, batch: Sequence[Attempts]) -> list[list[Score]]:
        rows = describe(self.kind, [(attempts, range(len(attempts.solutions))) for attempts in batch])
        good = expit(-self.error.log_odds(rows))
        if self.kind is ModelKind.ORM:
            values = iter(good.tolist())
            return [[Score(ModelKind.ORM, next(values)) for _ in attempts.solutions] for attempts in batch]
        neutral = good * (expit(self.neutral.log_odds(rows)) if self.neutral else 0)
        classes = iter(np.column_stack([1 - good, neutral, good - neutral]).tolist())
        return [
            [Score.from_classes(list(islice(classes, len(steps)))) for steps in attempts.solutions]
            for attempts in batch
        ]

    def to_files(self) -> dict[str, bytes]:
        header = {"version": FORMAT_VERSION, "kind": self.kind, "neutral": self.neutral is not None}
        files = {"model.json": json.dumps(header).encode(), "error.npz": self.error.to_npz()}
        if self.neutral:
            files["neutral.npz"] = self.neutral.to_npz()
        return files

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        try:
            header = json.loads(files["model.json"])
            if header["version"] != FORMAT_VERSION:
                raise InvalidInput(
                    f"This built-in model is stored in format {header['version']}, and this labelapp reads format "
                    f"{FORMAT_VERSION}. Its stored scores stand; train a new model to score more solutions."
                )
            neutral = Classifier.from_npz(files["neutral.npz"]) if header["neutral"] else None
            return cls(ModelKind(header["kind"]), Classifier.from_npz(files["error.npz"]), neutral)
        except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise InvalidInput(
                "The files of this built-in model are damaged or incomplete. Restore them, or train a new model."
            ) from error
