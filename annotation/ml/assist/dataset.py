"""The dataset that a campaign would finish with now, and the bound on its error."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from annotation.core.vocabulary import NEGATIVE
from annotation.ml.assist.audit import most_loss
from annotation.ml.assist.losses import Known, Losses
from annotation.ml.assist.pool import Answers, Array
from annotation.ml.assist.record import Record


@dataclass(frozen=True)
class Dataset:
    """People's labels where there are any, and otherwise the panel's. Make a new one after the record has changed."""

    losses: Losses
    record: Record
    answers: Answers
    risk: float

    @cached_property
    def ratings(self) -> Array:
        answered = self.answers.answered[self.losses.pool.owner]
        return np.where(answered, self.answers.ratings, self.record.labels)

    @cached_property
    def lengths(self) -> Array:
        """How many labelled steps each solution has."""
        return np.where(self.answers.answered, self.answers.lengths, self.losses.pool.lengths(self.record.labels))

    @cached_property
    def known(self) -> Known:
        known = self.losses.known(self.record.labels, self.answers)
        if self.answers.audited is None:
            return known
        return replace(self.losses.known(self.record.labels, self.answers.audited), mended=known.mended)

    @cached_property
    def strays(self) -> Array:
        """Solutions with labels from another campaign's panel. This audit has not seen them, so they count whole."""
        pool, answers = self.losses.pool, self.answers
        presets = ~answers.by_person & (pool.position < answers.lengths[pool.owner])
        strays: Array = pool.total(presets & ((answers.ratings == NEGATIVE) != (self.record.labels == NEGATIVE))) > 0
        return strays

    def charge(self, known: Known) -> float:
        return self.record.audit.charge(self.losses, known, self.risk)

    def loss(self, known: Known) -> float:
        """The most that the audit leaves room for."""
        pool = self.losses.pool
        left = ~known.mended & ~self.strays[pool.owner]
        audited = most_loss(self.record.audit.levels[left], known.most[left], self.charge(known))
        return audited + float(pool.sizes[self.strays].sum())

    @cached_property
    def bound(self) -> float:
        """On the share of mislabelled steps."""
        pool, loss, held = self.losses.pool, self.loss(self.known), max(self.lengths.sum(), 1)
        # A part of the loss may stand for steps that a person would not reach, and which so leave the count.
        beyond_first = np.maximum(self.lengths - 1, 0)[~self.answers.whole(pool)].sum() * pool.stops_at_error
        unreached = min(loss / self.losses.max_error, beyond_first)
        return float(min(max(loss / held, (loss - self.losses.max_error * unreached) / max(held - unreached, 1)), 1))

    def expected_error(self, chances: Array) -> float:
        """Going by the panel, which the bound does not."""
        mean, _ = self.losses.expected(self.record.labels, chances)
        return float(min(mean[~self.known.mended].sum() / max(self.lengths.sum(), 1), 1))

    @property
    def meets_goal(self) -> bool:
        return self.bound <= self.losses.max_error
