"""What a campaign asks of people next, given their answers so far. A real one and a replay both go by this."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from annotation.core.assist import MIN_SOLUTIONS, Ask, Goal
from annotation.ml.assist.audit import Tosses
from annotation.ml.assist.dataset import Dataset
from annotation.ml.assist.losses import Known, losses_of
from annotation.ml.assist.planning import Pieces, Plan, cheapest
from annotation.ml.assist.pool import Answers, Array, Pool
from annotation.ml.assist.record import Record

# A batch grows with the labels that there are, up to a share of the pool.
_GROWTH = 0.5
_LARGEST_BATCH = 0.06
# The levels that a plan considers: at first in units of the least that could do, and then of the level so far.
_FIRST_LEVELS = np.geomspace(1.2, 500, 24)
_NEXT_LEVELS = np.array([0.35, 0.5, 0.7, 0.85, 1, 1.03, 1.07, 1.15, 1.3, 1.6, 2, 3, 5])
# Work that was asked outright cannot be taken back, so the audit begins a little early. Its last batches aim a little
# low, so that there are few of them.
_BEFORE_THE_AUDIT = 1.1
_AT_THE_END = 0.98
# A panel that has only seen what it doubts is too sure of the rest, so a random share of the pool comes first.
_RANDOM_SHARE = 0.02
_MOST_RANDOM = 500
# The panel's estimate of its mistakes weighs as much as this many that the audit has found.
_TRUST = 20


@dataclass(frozen=True, slots=True)
class Queue:
    """For each solution: whether people are to label it, and whether it was skipped, given up or disputed."""

    pending: Array
    stalled: Array
    # So that everyone at work gets some.
    least_batch: int = 0

    @classmethod
    def empty(cls, pool: Pool) -> Self:
        return cls(np.zeros(len(pool.sizes), bool), np.zeros(len(pool.sizes), bool))


@dataclass(frozen=True, slots=True)
class Batch:
    # In serving order.
    solutions: Array
    # For each step of the pool.
    asked: Array


@dataclass(frozen=True, slots=True)
class _Planned:
    plan: Plan
    pieces: Pieces
    # The steps that are in a piece, and the piece of each.
    steps: Array
    piece: Array


class Campaign:
    def __init__(self, pool: Pool, goal: Goal, record: Record | None = None, number: int = 0) -> None:
        self.pool, self.goal = pool, goal
        self.record = record or Record.begin(np.column_stack([np.arange(len(pool.sizes)), pool.problems, pool.sizes]))
        self._losses = losses_of(pool, goal.ask, goal.max_error)
        self._seed = (goal.seed or 0, number)

    def dataset(self, answers: Answers) -> Dataset:
        return Dataset(self._losses, self.record, answers, 1 - self.goal.confidence)

    def relabel(self, ratings: Array, answers: Answers) -> None:
        """Takes the panel's latest ratings where that is still allowed."""
        pool, record, answered = self.pool, self.record, answers.answered
        mixed = answered & ~answers.whole(pool)
        ratings = self._losses.usable(np.where(mixed[pool.owner], answers.ratings, ratings))
        record.labels = np.where(record.fixed[pool.owner], record.labels, ratings).astype(np.int8)
        record.fixed |= mixed

    def batch_size(self, answers: Answers, queue: Queue) -> int:
        grown = min(_GROWTH * np.count_nonzero(answers.lengths > 0), _LARGEST_BATCH * len(self.pool.sizes))
        size = max(MIN_SOLUTIONS, int(grown))
        if self.goal.ask is Ask.STEPS:
            # Small last batches can make up for bad luck, which spares people a second reading.
            untouched = int(np.count_nonzero(~self.record.fixed & ~answers.answered))
            size = min(size, max(untouched // 3, 4))
        return max(size, queue.least_batch)

    def random_batch(self, answers: Answers, queue: Queue) -> Batch:
        """Whole solutions, while there are too few labels to go by the panel."""
        solutions = self._random().permutation(np.flatnonzero(self._free(answers, queue)))
        solutions = solutions[: self.batch_size(answers, queue)]
        return Batch(solutions, np.isin(self.pool.owner, solutions))

    def next_batch(self, chances: Array, answers: Answers, queue: Queue) -> Batch:
        """Tosses coins until there is work for people, or none is called for."""
        pool, answered = self.pool, answers.answered
        if np.count_nonzero(answered | queue.pending | queue.stalled) < min(
            _RANDOM_SHARE * len(answered), _MOST_RANDOM
        ):
            return self.random_batch(answers, queue)
        asked = self._lost(answers) & self._free(answers, queue)[pool.owner]
        while not asked.any():
            # Making up for stalled work comes last, since a reviewer may yet settle it.
            planned = self._plan(chances, answers, queue) or self._make_up(chances, answers, queue)
            if planned is None:
                break
            asked = self._carry_out(planned, self.batch_size(answers, queue))
        served = pool.total(asked) > 0
        asked |= (served & (answered | (self.goal.ask is Ask.SOLUTIONS)))[pool.owner]
        return Batch(self._random().permutation(np.flatnonzero(served)), asked)

    def ratings_to_come(self, chances: Array, answers: Answers, queue: Queue) -> float:
        """What people are expected to rate, apart from the work that is pending."""
        planned = self._plan(chances, answers, queue)
        return float(min(planned.plan.cost, planned.pieces.cost.sum())) if planned else 0.0

    def _make_up(self, chances: Array, answers: Answers, queue: Queue) -> _Planned | None:
        planned = self._plan(chances, answers, queue, stalled_is_lost=True) if queue.stalled.any() else None
        return planned if planned and np.isfinite(planned.plan.cost) else None

    def _plan(
        self, chances: Array, answers: Answers, queue: Queue, *, stalled_is_lost: bool = False
    ) -> _Planned | None:
        """None where the work that is already asked for should do."""
        pool, record, dataset = self.pool, self.record, self.dataset(answers)
        levels, known = record.audit.levels, dataset.known
        mean, square = self._expected(chances, answers, known)
        # That work is taken to turn out as the panel expects.
        coming = (queue.pending if stalled_is_lost else queue.pending | queue.stalled)[pool.owner] & ~known.mended
        if self.goal.ask is Ask.STEPS:
            coming &= (levels == 0) | answers.answered[pool.owner]
        hoped = Known(np.where(coming, mean, known.least), np.where(coming, mean, known.most), known.mended | coming)
        free = ~hoped.mended & self._free(answers, queue)[pool.owner]
        allowed, charge = self.goal.max_error * dataset.lengths.sum(), dataset.charge(hoped)
        if not free.any() or dataset.loss(hoped) <= allowed * (1 - 1e-9):
            return None

        if (levels > 0).any():
            choices = np.median(levels[levels > 0]) * _NEXT_LEVELS
            allowed *= _AT_THE_END if record.fixed[pool.owner[free]].all() else 1
        else:
            choices = max(charge, 1) / allowed * _FIRST_LEVELS
            allowed *= _BEFORE_THE_AUDIT if free.sum() > _BEFORE_THE_AUDIT * 2 * allowed else 1
        # What cannot be asked now counts as wrong, as far as its level falls short.
        out = ~hoped.mended & ~free
        short = [np.maximum(level - levels[out], 0) @ known.most[out] for level in choices]
        room = choices * (allowed - pool.sizes[dataset.strays].sum()) - charge - short
        steps = np.flatnonzero(free)
        pieces, piece = self._pieces(steps, known.most, mean, square, chances)
        return _Planned(cheapest(pieces, choices, room), pieces, steps, piece)

    def _expected(self, chances: Array, answers: Answers, known: Known) -> tuple[Array, Array]:
        """As `Losses.expected` for the steps that are left, but raised where the audit has found more than that."""
        mean, square = self._losses.expected(self.record.labels, chances)
        checked = self.record.audit.drawn & answers.by_person
        excess = max((known.most[checked].sum() + _TRUST) / (mean[checked].sum() + _TRUST), 1)
        mean = np.minimum(mean * excess, np.maximum(mean, 0.9 * known.most)) * ~known.mended
        return mean, np.minimum(square * excess, mean * known.most)

    def _pieces(self, steps: Array, most: Array, mean: Array, square: Array, chances: Array) -> tuple[Pieces, Array]:
        pool = self.pool
        # A solution that has been through the coins once is asked whole the next time.
        single = (self.goal.ask is Ask.STEPS) & ~self.record.fixed[pool.owner[steps]]
        opens = single | (np.diff(pool.owner[steps], prepend=-1) != 0)
        piece, first, single = np.cumsum(opens) - 1, steps[opens], single[opens]
        owner, cost = pool.owner[first], self._losses.cost(chances)
        pieces = Pieces(
            level=np.minimum.reduceat(self.record.audit.levels[steps], np.flatnonzero(opens)),
            most=self._losses.together(most[steps], piece, len(first)),
            mean=np.bincount(piece, mean[steps]),
            square=np.where(single, square[first], self._losses.square_together(mean, square)[owner]),
            cost=np.where(single, cost[first], pool.total(cost)[owner]) + 1e-9,
        )
        return pieces, piece

    def _carry_out(self, planned: _Planned, size: int) -> Array:
        """For so many solutions that about `size` are asked. Returns the steps to ask."""
        pool, steps, piece = self.pool, planned.steps, planned.piece
        tosses = planned.plan.tosses(planned.pieces)
        now = self._first_pieces(planned, tosses.chance, size)
        outright, tossed = now & (tosses.chance == 1), now & (tosses.chance < 1)
        coins = Tosses(tosses.level[tossed], tosses.rise[tossed], tosses.chance[tossed], tosses.guess[tossed])
        audited = tossed[piece]
        drawn = self.record.audit.toss(coins, steps[audited], (np.cumsum(tossed) - 1)[piece[audited]], self._random())
        self.record.fixed[pool.owner[steps[audited]]] = True
        asked = np.zeros(len(pool.owner), bool)
        asked[drawn] = asked[steps[outright[piece]]] = True
        return asked

    def _first_pieces(self, planned: _Planned, chance: Array, size: int) -> Array:
        """The most doubtful of the solutions that are asked outright, since they teach the panel most. Then any."""
        count, owner = len(self.pool.sizes), np.empty(len(chance), int)
        owner[planned.piece] = self.pool.owner[planned.steps]
        served = -np.expm1(np.bincount(owner, np.log1p(-np.minimum(chance, 1 - 1e-9)), count))
        outright = np.bincount(owner, chance < 1, count) == 0
        mean, cost = (np.bincount(owner, each, count) for each in (planned.pieces.mean, planned.pieces.cost))
        order = np.argsort(np.where(outright, -mean / np.maximum(cost, 1e-9), self._random().random(count)))
        taken = np.zeros(count, bool)
        taken[order[np.cumsum(served[order]) - served[order] < size - 0.5]] = True
        now: Array = taken[owner] & (chance > 0)
        return now

    def _free(self, answers: Answers, queue: Queue) -> Array:
        free: Array = ~answers.whole(self.pool) & ~queue.pending & ~queue.stalled
        return free

    def _lost(self, answers: Answers) -> Array:
        """Steps that were asked and have no answer, as when their round was closed or their annotator excluded."""
        record = self.record
        unanswered = (record.fixed & ~answers.answered)[self.pool.owner]
        asked = record.audit.drawn | (unanswered & (record.audit.levels == 0))
        lost: Array = asked & ~self.dataset(answers).known.mended
        return lost

    def _random(self) -> np.random.Generator:
        self.record.uses += 1
        return np.random.default_rng([*self._seed, self.record.uses])
