"""Turns solutions into rows of numbers: one a step for a PRM, one a solution for an ORM."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotation.core.words import ModelKind
from annotation.ml.builtin.signals import SIGNALS, measure
from annotation.ml.interfaces import Attempts

Array: TypeAlias = NDArray[Any]

WORD_COLUMNS = 2**17
# Over UTF-8: a word or LaTeX command, one character of a script that has no spaces, a number, or a sign.
_TOKEN = re.compile(rb"\\?[a-z\x80-\xdf]+|[\xe0-\xff][\x80-\xbf]*|[0-9]+|\S")


@dataclass(frozen=True, slots=True)
class Rows:
    # Sparse, of unit length: which hashed words and word pairs occur.
    words: Any
    signals: Array

    def __len__(self) -> int:
        return len(self.signals)

    def take(self, index: Array) -> "Rows":
        return Rows(self.words[index], self.signals[index])

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        words = sparse.vstack([part.words for part in parts], format="csr")
        return cls(words, np.concatenate([part.signals for part in parts]))


def describe(kind: ModelKind, batch: Sequence[tuple[Attempts, Sequence[int]]]) -> Rows:
    """Rows for the solutions with the given indexes, in order."""
    solutions = [attempts.solutions[index] for attempts, wanted in batch for index in wanted]
    measured = [row for attempts, wanted in batch for row in measure(attempts, wanted)]
    signals = np.array(measured, dtype=np.float32).reshape(-1, len(SIGNALS))
    if kind is ModelKind.PRM:
        return Rows(_hash_words(list(chain.from_iterable(solutions))), signals)
    ends = np.cumsum([len(steps) for steps in solutions], dtype=int)
    pooled = [_pool(signals[end - len(steps) : end]) for steps, end in zip(solutions, ends, strict=True)]
    return Rows(
        _hash_words(["\n".join(steps) for steps in solutions]),
        np.array(pooled, dtype=np.float32).reshape(-1, 2 * len(SIGNALS)),
    )


def _pool(steps: Array) -> Array:
    """The least and the greatest of each signal over a solution's steps."""
    return np.concatenate([np.fmin.reduce(steps, initial=np.nan), np.fmax.reduce(steps, initial=np.nan)])


def _hash_words(texts: Sequence[str]) -> Any:
    # CRC-32 rather than a library's hasher, so that stored weights mean the same under any installed version.
    hashes: list[int] = []
    counts = []
    for text in texts:
        tokens = _TOKEN.findall(text.lower().encode(errors="replace"))
        hashes += map(crc32, tokens)
        counts.append(len(tokens))
    words = np.array(hashes, dtype=np.int64)
    rows = np.repeat(np.arange(len(texts)), counts)
    paired = rows[1:] == rows[:-1]
    pairs = (words[:-1] * 1_000_003 + words[1:]) >> 8
    cells = np.concatenate(
        [rows * WORD_COLUMNS + words % WORD_COLUMNS, (rows[1:] * WORD_COLUMNS + pairs % WORD_COLUMNS)[paired]]
    )
    cells.sort()
    rows, columns = np.divmod(cells[np.diff(cells, prepend=-1) != 0], WORD_COLUMNS)
    sizes = np.bincount(rows, minlength=len(texts))
    values = (1 / np.sqrt(sizes[rows])).astype(np.float32)
    return sparse.csr_matrix((values, columns, np.append(0, sizes.cumsum())), shape=(len(texts), WORD_COLUMNS))
