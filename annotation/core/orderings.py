"""Each strategy's order in memory, for replays. `reports.candidates` gives the same from Postgres."""

import random
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.core.scores import Score
from annotation.core.selection import Candidate
from annotation.core.vocabulary import Outcome


class Entry(NamedTuple):
    # Rises with the order of import, and breaks ties.
    solution: int
    problem: str
    outcome: Outcome
    score: Score | None = None
    # A second model's.
    rival: Score | None = None


@dataclass(frozen=True, slots=True)
class ListPool:
    """Implements `annotation.core.selection.Pool`."""

    entries: Sequence[Entry]
    seed: int = 0

    def best_first(self, outcome: Outcome) -> Iterator[Candidate]:
        return self._by(lambda _, score: -score.sort_key, outcome)

    def weakest_first(self, outcome: Outcome) -> Iterator[Candidate]:
        return self._by(lambda _, score: _weakest_step(score), outcome)

    def most_uncertain(self) -> Iterator[Candidate]:
        return self._by(lambda _, score: abs(_weakest_step(score) - 0.5), *Outcome)

    def most_disputed(self) -> Iterator[Candidate]:
        if all(entry.rival is None for entry in self.entries):
            graded = (Outcome.CORRECT, Outcome.WRONG)
            return self._by(lambda outcome, score: -abs(score.solution - (outcome == Outcome.CORRECT)), *graded)
        both = [
            (entry, entry.score.sort_key, entry.rival.sort_key) for entry in self.entries if entry.score and entry.rival
        ]
        ours, theirs = _ranks([key for _, key, _ in both]), _ranks([key for *_, key in both])
        return _in_order((-abs(a - b), entry) for (entry, *_), a, b in zip(both, ours, theirs, strict=True))

    def shuffled(self) -> Iterator[Candidate]:
        draw = random.Random(self.seed)
        return _in_order((draw.random(), entry) for entry in self.entries)

    def _by(self, key: Callable[[Outcome, Score], float], *outcomes: Outcome) -> Iterator[Candidate]:
        wanted = (entry for entry in self.entries if entry.outcome in outcomes)
        return _in_order((key(entry.outcome, entry.score), entry) for entry in wanted if entry.score)


def _weakest_step(score: Score) -> float:
    return min(score.steps or [score.solution])


def _ranks(keys: Sequence[float]) -> list[int]:
    """How many are higher than each."""
    ordered = sorted(-key for key in keys)
    return [bisect_left(ordered, -key) for key in keys]


def _in_order(keyed: Iterable[tuple[float, Entry]]) -> Iterator[Candidate]:
    for _, entry in sorted(keyed, key=lambda pair: (pair[0], pair[1].solution)):
        yield Candidate(entry.solution, entry.problem)
