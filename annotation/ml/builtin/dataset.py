"""Gathers labelled rows from a stream of examples, in bounded memory."""

import hashlib
import heapq
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from annotation.core.progress import Progress
from annotation.core.vocabulary import ModelKind
from annotation.ml.builtin.features import Rows, describe
from annotation.ml.interfaces import Example, Target
from annotation.ml.tally import Tally

# Beyond this many labels a linear model gains little, so it learns from a random sample of whole problems.
MAX_LABELS = 100_000
_PROBLEMS_AT_ONCE = 64


def sample(examples: Iterable[Example], kind: ModelKind, seed: int) -> tuple[list[Example], Tally]:
    """The problems to learn from, in an order that depends on the seed and their text alone. The tally is of all."""
    tally = Tally(kind)
    kept: list[tuple[bytes, int, int, Example]] = []
    size = 0
    for number, example in enumerate(map(tally.add, examples)):
        if not example.targets:
            continue
        rows = sum(len(example.ratings(target, kind)) for target in example.targets)
        draw = hashlib.sha256(f"{seed} {example.attempts.problem}".encode(errors="replace")).digest()
        heapq.heappush(kept, (draw, number, rows, example))
        size += rows
        while size - kept[0][2] >= MAX_LABELS:
            size -= heapq.heappop(kept)[2]
    return [example for *_, example in sorted(kept)], tally


def build(examples: Sequence[Example], kind: ModelKind, progress: Progress) -> Rows:
    """One row for each rating of each target."""
    parts = []
    for start in range(0, len(examples), _PROBLEMS_AT_ONCE):
        progress(start / len(examples), "Reading the labelled solutions")
        parts.append(_labelled_rows(examples[start : start + _PROBLEMS_AT_ONCE], kind))
    return Rows.stack(parts)


def _labelled_rows(examples: Sequence[Example], kind: ModelKind) -> Rows:
    rows = describe(kind, [(example.attempts, [target.solution for target in example.targets]) for example in examples])
    pairs = [(example, target) for example in examples for target in example.targets]
    starts = accumulate((_row_count(*pair, kind) for pair in pairs), initial=0)
    labelled = [
        start + np.arange(len(example.ratings(target, kind)))
        for start, (example, target) in zip(starts, pairs, strict=False)
    ]
    return rows.take(np.concatenate(labelled))


def _row_count(example: Example, target: Target, kind: ModelKind) -> int:
    return len(example.attempts.solutions[target.solution]) if kind is ModelKind.PRM else 1
