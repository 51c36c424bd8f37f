"""Gathers labelled rows from a stream of examples, in bounded memory."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from annotation.core.progress import Progress
from annotation.core.words import NEGATIVE, POSITIVE, ModelKind
from annotation.ml.builtin.features import Array, Rows, describe
from annotation.ml.interfaces import Example, Target

# Beyond this many labels a linear model gains little, so it learns from a random sample of whole problems.
MAX_LABELS = 100_000
FOLDS = 5
_PROBLEMS_AT_ONCE = 64


@dataclass(frozen=True, slots=True)
class Dataset:
    rows: Rows
    # For each row. An ORM's right answer is positive, and a wrong one negative.
    ratings: Array
    # For each row. A problem lies within one fold.
    folds: Array
    # For each review: its rows, and whether they reach the solution's last step.
    reviews: Sequence[tuple[slice, bool]]


@dataclass(slots=True)
class Counts:
    """Of all examples, sampled or not."""

    problems: int
    solutions: int
    ratings: Counter[int]


def sample(examples: Iterable[Example], kind: ModelKind, seed: int) -> tuple[list[Example], Counts]:
    """The problems to learn from, in an order that depends on the seed and their text alone."""
    counts = Counts(0, 0, Counter())
    kept: list[tuple[bytes, int, int, Example]] = []
    size = 0
    for example in examples:
        targets = [target for target in example.targets if _ratings(example, target, kind)]
        if not targets:
            continue
        ratings = [rating for target in targets for rating in _ratings(example, target, kind)]
        counts.problems += 1
        counts.solutions += len({target.solution for target in targets})
        counts.ratings.update(ratings)
        draw = hashlib.sha256(f"{seed} {example.attempts.problem}".encode(errors="replace")).digest()
        heapq.heappush(kept, (draw, counts.problems, len(ratings), Example(example.attempts, targets)))
        size += len(ratings)
        while size - kept[0][2] >= MAX_LABELS:
            size -= heapq.heappop(kept)[2]
    return [example for *_, example in sorted(kept)], counts


def build(examples: Sequence[Example], kind: ModelKind, progress: Progress) -> Dataset:
    parts = []
    for start in range(0, len(examples), _PROBLEMS_AT_ONCE):
        progress(start / len(examples), "Reading the labelled solutions")
        parts.append(_labelled_rows(examples[start : start + _PROBLEMS_AT_ONCE], kind))
    ratings: list[int] = []
    folds: list[int] = []
    reviews = []
    for number, example in enumerate(examples):
        for target in example.targets:
            own = _ratings(example, target, kind)
            whole = len(own) == _row_count(example, target, kind)
            reviews.append((slice(len(ratings), len(ratings) + len(own)), whole))
            ratings += own
            folds += [number % FOLDS] * len(own)
    return Dataset(Rows.stack(parts), np.array(ratings), np.array(folds), reviews)


def _labelled_rows(examples: Sequence[Example], kind: ModelKind) -> Rows:
    rows = describe(kind, [(example.attempts, [target.solution for target in example.targets]) for example in examples])
    pairs = [(example, target) for example in examples for target in example.targets]
    starts = accumulate((_row_count(*pair, kind) for pair in pairs), initial=0)
    labelled = [start + np.arange(len(_ratings(*pair, kind))) for start, pair in zip(starts, pairs, strict=False)]
    return rows.take(np.concatenate(labelled))


def _row_count(example: Example, target: Target, kind: ModelKind) -> int:
    return len(example.attempts.solutions[target.solution]) if kind is ModelKind.PRM else 1


def _ratings(example: Example, target: Target, kind: ModelKind) -> Sequence[int]:
    if kind is ModelKind.PRM:
        return target.ratings[: _row_count(example, target, kind)]
    return () if target.correct is None else (POSITIVE if target.correct else NEGATIVE,)
