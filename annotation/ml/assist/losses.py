"""How much of a dataset's error is owed to each of the panel's labels.

Where every step is rated, a step's loss is 1 if it is mislabelled. Where labels stop at the first error, one step of a
solution carries its whole loss, which has two more parts. A step that a person would rate and the labels do not reach
counts as mislabelled. And a step that the labels hold and a person would not reach counts as the maximum error, since
it would otherwise earn an allowance that it is not due.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from annotation.core.assist import Ask
from annotation.core.vocabulary import NEGATIVE, POSITIVE
from annotation.ml.assist.panel import first_error_chances
from annotation.ml.assist.pool import Answers, Array, Pool

# Between the mistakes of one solution. It only steers the plan.
_CORRELATION = 0.15


@dataclass(frozen=True, slots=True)
class Known:
    """For each step: the least and the most that its loss can be, and whether the panel's label has been replaced."""

    least: Array
    most: Array
    mended: Array


@dataclass(frozen=True, slots=True)
class Losses(ABC):
    pool: Pool
    max_error: float

    def usable(self, ratings: Array) -> Array:
        """The panel's ratings as they may stand without a person's."""
        return ratings

    @abstractmethod
    def known(self, labels: Array, answers: Answers) -> Known: ...

    @abstractmethod
    def expected(self, labels: Array, chances: Array) -> tuple[Array, Array]:
        """The mean of each step's loss, and of its square."""

    def cost(self, chances: Array) -> Array:
        """The chance that a person gets to each step."""
        reached: Array = np.exp(self.pool.before(np.log1p(-chances)) * self.pool.stops_at_error)
        return reached

    def together(self, by_step: Array, group: Array, groups: int) -> Array:
        """The loss of groups of steps, each within one solution."""
        combined = np.zeros(groups)
        (np.maximum if self.pool.stops_at_error else np.add).at(combined, group, by_step)
        return combined

    def square_together(self, mean: Array, square: Array) -> Array:
        """The mean square of each solution's loss. Mistakes cluster."""
        if self.pool.stops_at_error:
            return self.pool.total(square)
        variance = square - np.square(mean)
        tied, apart = np.square(self.pool.total(np.sqrt(variance))), self.pool.total(variance)
        total: Array = np.square(self.pool.total(mean)) + _CORRELATION * tied + (1 - _CORRELATION) * apart
        return total

    def _beyond(self, answers: Answers) -> Array:
        owner = self.pool.owner
        beyond: Array = answers.answered[owner] & (self.pool.position >= answers.lengths[owner])
        return beyond


class EveryStep(Losses):
    def known(self, labels: Array, answers: Answers) -> Known:
        wrong = answers.by_person & ((labels == NEGATIVE) != (answers.ratings == NEGATIVE))
        mended = answers.by_person | self._beyond(answers)
        return Known(wrong.astype(float), (wrong | ~answers.by_person).astype(float), mended)

    def expected(self, labels: Array, chances: Array) -> tuple[Array, Array]:
        wrong = np.where(labels == NEGATIVE, 1 - chances, chances)
        return wrong, wrong


class NamedFirstError(Losses):
    """The panel names a first error or none, and people review whole solutions. The first step carries the loss."""

    def known(self, labels: Array, answers: Answers) -> Known:
        pool, whole = self.pool, answers.whole(self.pool)
        named, sizes = pool.first(labels == NEGATIVE), pool.sizes
        found = self._loss(named, pool.first(answers.by_person & (answers.ratings == NEGATIVE)), sizes)
        found = np.where(whole & (answers.lengths > 0), found, 0)
        worst = np.maximum(self._loss(named, np.zeros_like(sizes), sizes), self._loss(named, sizes, sizes))
        return Known(self._on_first(found), self._on_first(np.where(whole, found, worst)), whole[pool.owner])

    def expected(self, labels: Array, chances: Array) -> tuple[Array, Array]:
        pool, named = self.pool, self.pool.first(labels == NEGATIVE)
        first, none = first_error_chances(pool, chances)
        if_first = self._loss(named[pool.owner], pool.position, pool.sizes[pool.owner])
        if_none = self._loss(named, pool.sizes, pool.sizes)
        mean, square = (pool.total(first * if_first**power) + none * if_none**power for power in (1, 2))
        return self._on_first(mean), self._on_first(square)

    def _loss(self, named: Array, real: Array, sizes: Array) -> Array:
        """A solution's size stands for no error."""
        held, rated = np.minimum(named + 1, sizes), np.minimum(real + 1, sizes)
        loss: Array = np.select([real < named, real > named], [1 + self.max_error * (held - rated), rated - named])
        return loss

    def _on_first(self, by_solution: Array) -> Array:
        return np.where(self.pool.position == 0, by_solution[self.pool.owner], 0)


class MissedFirstError(Losses):
    """People rate single steps, and only they call one negative. The real first error carries the loss."""

    def usable(self, ratings: Array) -> Array:
        return np.where(ratings == NEGATIVE, POSITIVE, ratings).astype(np.int8)

    def known(self, labels: Array, answers: Answers) -> Known:
        mended, negative = answers.by_person | self._beyond(answers), answers.by_person & (answers.ratings == NEGATIVE)
        surely_first = negative & answers.whole(self.pool)[self.pool.owner]
        return Known(self._loss() * surely_first, self._loss() * (negative | ~mended), mended)

    def expected(self, labels: Array, chances: Array) -> tuple[Array, Array]:
        first = first_error_chances(self.pool, chances)[0]
        return first * self._loss(), first * np.square(self._loss())

    def _loss(self) -> Array:
        loss: Array = 1 + self.max_error * (self.pool.sizes[self.pool.owner] - self.pool.position - 1)
        return loss


def losses_of(pool: Pool, ask: Ask, max_error: float) -> Losses:
    if not pool.stops_at_error:
        return EveryStep(pool, max_error)
    return (MissedFirstError if ask is Ask.STEPS else NamedFirstError)(pool, max_error)
