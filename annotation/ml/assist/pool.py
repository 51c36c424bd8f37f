"""A pool's steps in one row, with what models and people say about each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotation.core.vocabulary import NEGATIVE, POSITIVE

Array = NDArray[Any]

# In place of the length of a solution that has no final labels from people.
UNANSWERED = -1


@dataclass(frozen=True)
class Pool:
    # For each solution: its number of steps, at least 1, and a number that its problem's solutions share.
    sizes: Array
    problems: Array
    # A row a step and a column a member: the chance that the step is negative, or NaN for no vote.
    votes: Array
    # For each step, the share of its voters that call it neutral.
    neutral: Array
    members: list[str]
    # People rate up to the first negative step only.
    stops_at_error: bool

    @cached_property
    def starts(self) -> Array:
        starts: Array = np.cumsum(self.sizes) - self.sizes
        return starts

    @cached_property
    def owner(self) -> Array:
        """The solution of each step."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def position(self) -> Array:
        position: Array = np.arange(len(self.owner)) - self.starts[self.owner]
        return position

    def steps_of(self, solution: int) -> slice:
        return slice(self.starts[solution], self.starts[solution] + self.sizes[solution])

    def total(self, by_step: Array) -> Array:
        """The sum over each solution."""
        return np.add.reduceat(by_step, self.starts, dtype=np.float64)

    def before(self, by_step: Array) -> Array:
        """The sum over the earlier steps of the same solution."""
        running = np.cumsum(by_step, dtype=np.float64) - by_step
        earlier: Array = running - running[self.starts][self.owner]
        return earlier

    def first(self, marked: Array) -> Array:
        """The position of each solution's first marked step, or its size where it has none."""
        return np.minimum.reduceat(np.where(marked, self.position, self.sizes[self.owner]), self.starts)

    def lengths(self, ratings: Array) -> Array:
        """How many steps a review with these ratings holds."""
        return np.minimum(self.first(ratings == NEGATIVE) + 1, self.sizes) if self.stops_at_error else self.sizes

    def take(self, solutions: Array) -> tuple["Pool", Array]:
        """A pool of these solutions, and the indices of their steps in this one."""
        sizes = self.sizes[solutions]
        steps = np.arange(sizes.sum()) + np.repeat(self.starts[solutions] - (np.cumsum(sizes) - sizes), sizes)
        voting = ~np.isnan(self.votes[steps]).all(0)
        members = [name for name, votes in zip(self.members, voting, strict=True) if votes]
        votes, problems = self.votes[steps][:, voting], self.problems[solutions]
        return Pool(sizes, problems, votes, self.neutral[steps], members, self.stops_at_error), steps


@dataclass(frozen=True, slots=True)
class Answers:
    """The final labels of the solutions that people have reviewed."""

    # For each step. Where only some steps were asked, the others hold the panel's rating and are not `by_person`.
    ratings: Array
    by_person: Array
    # For each solution: how many steps its labels cover. That is 0 where it has been dropped from the pool.
    lengths: Array
    # The answers that an audit goes by, where they are not the same.
    audited: "Answers | None" = None

    @classmethod
    def none(cls, pool: Pool) -> Self:
        steps = len(pool.owner)
        return cls(np.ones(steps, np.int8), np.zeros(steps, bool), np.full(len(pool.sizes), UNANSWERED))

    @property
    def answered(self) -> Array:
        answered: Array = self.lengths != UNANSWERED
        return answered

    def without(self, pool: Pool, solutions: Array, length: int) -> "Answers":
        """Without the labels of the marked solutions, which get this length instead."""
        steps = solutions[pool.owner]
        lengths = np.where(solutions, length, self.lengths)
        return Answers(np.where(steps, POSITIVE, self.ratings), self.by_person & ~steps, lengths)

    def whole(self, pool: Pool) -> Array:
        """The solutions whose labels are all people's."""
        whole: Array = pool.total(self.by_person) == self.lengths
        return whole
