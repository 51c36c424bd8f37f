"""Turns solutions into rows of numbers: one a step for a PRM, one a solution for an ORM."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby
from typing import Any, Self, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotation.core.vocabulary import ModelKind
from annotation.ml.builtin.signals import HINTS, Signals, measure
from annotation.ml.interfaces import Attempts

Array: TypeAlias = NDArray[Any]

_CHARACTERS_AT_ONCE = 100_000
_HASH_BITS = 17
# Odd, with well-mixed bits: multiplying by it spreads any change to the top bits.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LETTERS = bytes([*range(ord("a"), ord("z") + 1), *range(128, 256)])
_OUTLINE = bytes.maketrans(_LETTERS + b"123456789", b"a" * len(_LETTERS) + b"0" * 9)
# Over UTF-8: a word or LaTeX command, one character of a script that has no spaces, a number, or a sign.
_TOKEN = re.compile(rb"\\?[a-z\x80-\xdf]+|[\xe0-\xff][\x80-\xbf]*|[0-9]+|\S")


@dataclass(frozen=True, slots=True)
class Rows:
    # Sparse: which words, word pairs and pieces of outline occur, hashed to columns.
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
    measured = (row for attempts, wanted in batch for row in measure(attempts, wanted))
    signals = np.fromiter(chain.from_iterable(measured), dtype=np.float32).reshape(-1, len(Signals._fields))
    if kind is ModelKind.PRM:
        return Rows(_hash_words(list(chain.from_iterable(solutions))), signals)
    ends = np.cumsum([len(steps) for steps in solutions], dtype=int)
    pooled = [_pool(signals[end - len(steps) : end]) for steps, end in zip(solutions, ends, strict=True)]
    return Rows(
        _hash_words(["\n".join(steps) for steps in solutions]),
        np.array(pooled, dtype=np.float32).reshape(-1, 2 * len(Signals._fields)),
    )


def error_hints(kind: ModelKind) -> Array:
    """The HINTS, by column of `Rows.signals`."""
    return np.tile([HINTS.get(name, 0) for name in Signals._fields], 1 if kind is ModelKind.PRM else 2)


def _pool(steps: Array) -> Array:
    """The least and the greatest of each signal over a solution's steps."""
    return np.concatenate([np.fmin.reduce(steps, initial=np.nan), np.fmax.reduce(steps, initial=np.nan)])


def _hash_words(texts: Sequence[str]) -> Any:
    # Hashed here rather than by a library, so that stored weights mean the same under any installed version.
    sized = zip(texts, accumulate(map(len, texts)), strict=True)
    chunks = [
        [text.lower().encode(errors="replace") for text, _ in chunk]
        for _, chunk in groupby(sized, key=lambda pair: pair[1] // _CHARACTERS_AT_ONCE)
    ]
    parts = [sparse.hstack([_word_pairs(chunk), _outlines(chunk)], format="csr") for chunk in chunks or [[]]]
    return sparse.vstack(parts, format="csr")


def _word_pairs(texts: Sequence[bytes]) -> Any:
    tokens = [_TOKEN.findall(text) for text in texts]
    hashes = np.fromiter(map(crc32, chain.from_iterable(tokens)), dtype=np.uint32)
    rows = np.repeat(np.arange(len(texts)), np.fromiter(map(len, tokens), dtype=int))
    return _hash_runs(hashes.astype(np.uint64), rows, len(texts), lengths=(1, 2))


def _outlines(texts: Sequence[bytes]) -> Any:
    """The form of a text without its content: `so 12 + 3 = 15` has the outline `a 0 + 0 = 0`."""
    marks = np.frombuffer(b"".join(texts).translate(_OUTLINE), dtype=np.uint8)
    rows = np.repeat(np.arange(len(texts)), np.fromiter(map(len, texts), dtype=int))
    changed = np.ones(len(marks), dtype=bool)
    changed[1:] = (marks[1:] != marks[:-1]) | (rows[1:] != rows[:-1])
    return _hash_runs(marks[changed].astype(np.uint64), rows[changed], len(texts), lengths=(3, 5))


def _hash_runs(items: Array, rows: Array, height: int, lengths: Sequence[int]) -> Any:
    """Marks in each row which runs of consecutive items occur in it, and scales the row to unit length."""
    found = []
    runs = np.zeros_like(items)
    for length in range(1, max(lengths) + 1):
        ends = items[length - 1 :]
        runs = (runs[: len(ends)] + ends) * _MIXER
        if length in lengths:
            starts = rows[: len(ends)]
            cells = starts << _HASH_BITS | (runs >> (64 - _HASH_BITS)).astype(np.int64)
            found.append(cells[starts == rows[length - 1 :]])
    cells = np.sort(np.concatenate(found))
    cells = cells[np.diff(cells, prepend=-1) != 0]
    sizes = np.bincount(cells >> _HASH_BITS, minlength=height)
    values = np.repeat(1 / np.sqrt(np.maximum(sizes, 1), dtype=np.float32), sizes)
    columns = cells & (2**_HASH_BITS - 1)
    return sparse.csr_matrix((values, columns, np.append(0, sizes.cumsum())), shape=(height, 2**_HASH_BITS))
