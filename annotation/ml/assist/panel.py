"""One calibrated chance for each step that people would call it negative, from the members' votes.

It is a logistic regression. The members' consensus, at the step and around it, is hardly penalised, so a few labels
suffice. Each member's own vote is penalised more: it gains or loses weight as labels show its worth. Near-copies share
one weight in the consensus, and a missing vote is taken to be the consensus of those who voted.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, logit

from annotation.core.assist import MIN_OF_EACH, MIN_SOLUTIONS
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE
from annotation.ml.assist.pool import Answers, Array, Pool

FOLDS = 5
# Past this many labelled steps, more of them change nothing but the time.
_MOST_STEPS = 40_000
_SURE = 0.005
# The scales on offer for the members' own votes. A larger one must gain this much log likelihood over the one before.
_MEMBER_SCALES = (0.08, 0.3, 1)
_MARGIN = 2
# Before there is a fit, no vote is taken to be surer than this.
_UNCHECKED = 0.05


class Panel:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._features = _features(pool)

    def can_fit(self, answers: Answers) -> bool:
        solutions = int(np.count_nonzero(self.pool.total(answers.by_person)))
        return solutions >= MIN_SOLUTIONS and _has_both(answers.ratings[answers.by_person] == NEGATIVE)

    def can_plan(self, answers: Answers) -> bool:
        """Where a larger sample still has steps of only one kind, their rate alone is enough to plan an audit."""
        return self.can_fit(answers) or int(np.count_nonzero(answers.lengths > 0)) >= 3 * MIN_SOLUTIONS

    def chances(self, answers: Answers) -> Array:
        """Where labels stop at the first error, the chance is that of a step whose earlier steps are not negative."""
        return self._fit(answers, answers.by_person, slice(None))

    def face_value(self) -> Array:
        """The mean vote, for a rough forecast where there is no fit."""
        voters = np.count_nonzero(~np.isnan(self.pool.votes), axis=1)
        mean = np.where(voters, np.nansum(self.pool.votes, axis=1) / np.maximum(voters, 1), 0.5)
        return np.clip(mean, _UNCHECKED, 1 - _UNCHECKED)

    def held_out_chances(self, answers: Answers) -> Array:
        """Each from a fit without the labels of that step's problem."""
        chances = np.empty(len(self.pool.owner))
        for fold in self._folds():
            chances[fold] = self._fit(answers, answers.by_person & ~fold, fold)
        return chances

    def ratings(self, chances: Array) -> Array:
        """The likeliest rating of each step or, where labels stop at the first error, the likeliest first error."""
        pool, negative = self.pool, chances > 0.5
        if pool.stops_at_error:
            first, none = first_error_chances(pool, chances)
            best = np.maximum(np.maximum.reduceat(first, pool.starts), none)
            negative = pool.position == pool.first(first == best[pool.owner])[pool.owner]
        return np.where(negative, NEGATIVE, np.where(pool.neutral > 0.5, NEUTRAL, POSITIVE)).astype(np.int8)

    def _folds(self) -> Iterator[Array]:
        fold = self.pool.problems[self.pool.owner] % FOLDS
        return (fold == number for number in np.unique(fold))

    def _fit(self, answers: Answers, learnt: Array, asked: Array | slice) -> Array:
        rows = np.flatnonzero(learnt)
        rows = rows[:: len(rows) // _MOST_STEPS + 1]
        negative, features = answers.ratings[rows] == NEGATIVE, self._features[rows].astype(float)
        if not _has_both(negative):
            return np.full(len(self._features[asked]), (negative.sum() + 1) / (len(rows) + 2))
        scale = self._best_scale(features, negative, self.pool.problems[self.pool.owner[rows]])
        # A fit on few solutions is too sure of itself.
        solutions = len(np.unique(self.pool.owner[rows]))
        weights = _regress(features * scale, negative) * scale * solutions / (solutions + 4)
        chances: Array = np.clip(expit(self._features[asked] @ weights.astype(np.float32)), 1e-4, 1 - 1e-4)
        return chances.astype(float)

    def _best_scale(self, features: Array, negative: Array, problems: Array) -> Array:
        """How much weight single members may take: as much as helps on other problems than those learnt from."""
        own = np.arange(features.shape[1]) >= features.shape[1] - len(self.pool.members)
        scales = [np.where(own, scale, 1) for scale in _MEMBER_SCALES]
        fold = np.unique(problems, return_inverse=True)[1] % 3
        losses = np.zeros(len(scales))
        for held_out in (fold == number for number in range(3)):
            for index, scale in enumerate(scales if _has_both(negative[~held_out]) else ()):
                odds = (features[held_out] * scale) @ _regress(features[~held_out] * scale, negative[~held_out])
                losses[index] += np.logaddexp(0, np.where(negative[held_out], -odds, odds)).sum()
        return scales[int((losses + _MARGIN * np.arange(len(scales))).argmin())]


def _regress(features: Array, negative: Array) -> Array:
    """Newton's method. A replay makes tens of thousands of small fits, which take scikit-learn ten times as long."""
    weights = np.zeros(features.shape[1])
    for _ in range(30):
        chances = expit(features @ weights)
        scaled = features * np.sqrt(chances * (1 - chances))[:, None]
        slope = features.T @ (negative - chances) - weights
        step = np.linalg.solve(scaled.T @ scaled + np.eye(len(weights)), slope)
        weights += step
        if slope @ step < 0.01:
            break
    return weights


def first_error_chances(pool: Pool, chances: Array) -> tuple[Array, Array]:
    """That each step is its solution's first error, and that each solution has none."""
    passing = np.log1p(-chances)
    return np.exp(pool.before(passing)) * chances, np.exp(pool.total(passing))


def _has_both(negative: Array) -> bool:
    return bool(MIN_OF_EACH <= np.count_nonzero(negative) <= len(negative) - MIN_OF_EACH)


def _features(pool: Pool) -> Array:
    """Scaled by how much weight each may take, since the regression penalises all alike."""
    voted = ~np.isnan(pool.votes)
    votes = np.where(voted, logit(np.clip(pool.votes, _SURE, 1 - _SURE)), 0).astype(np.float32)
    voters = np.maximum(voted.sum(0), 1).astype(np.float32)
    votes = (votes - votes.sum(0) / voters) * voted
    votes /= np.sqrt(np.square(votes).sum(0) / voters) + 1e-6
    weights = _weights(votes)
    consensus = (votes @ weights) / np.maximum(voted @ weights, 1e-12)
    apart = (votes - consensus[:, None]) * voted
    size = pool.sizes[pool.owner]
    is_first, is_last = pool.position == 0, pool.position == size - 1
    earlier = pool.before(consensus)
    context = [
        np.where(is_first, 0, np.roll(consensus, 1)),
        np.where(is_last, 0, np.roll(consensus, -1)),
        earlier / np.maximum(pool.position, 1),
        (pool.total(consensus)[pool.owner] - earlier - consensus) / np.maximum(size - pool.position - 1, 1),
        np.maximum.reduceat(consensus, pool.starts)[pool.owner],
        np.square(consensus),
        # Steep at the low end, where one dissenting member already tells much.
        2 * np.sqrt(consensus - consensus.min()),
        2 * pool.neutral,
        is_first,
        is_last,
        np.log(size),
        ~voted.any(1),
    ]
    columns = [np.full(len(size), 5), 2 * consensus, *(column / 2 for column in context), apart]
    return np.column_stack([column.astype(np.float32) for column in columns])


def _weights(votes: Array) -> Array:
    """A member with near-copies counts for a share of one, and one with which no other agrees counts for little."""
    products = votes.T @ votes
    scale = np.sqrt(np.diag(products)) + 1e-6
    alike = np.clip(products / scale / scale[:, None], 0, 1)
    copies = alike**8
    shares = 1 / np.maximum(copies.sum(1), 1)
    support = (alike * (1 - copies)) @ shares + 1e-3
    weights: Array = shares * (support / support.max(initial=1e-3)) ** 3
    return weights
