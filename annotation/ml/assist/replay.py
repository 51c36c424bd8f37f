"""Runs a whole campaign on a pool whose labels are known, revealing them only as they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from annotation.core.assist import Goal
from annotation.core.vocabulary import NEGATIVE, POSITIVE
from annotation.ml.assist.campaign import Batch, Campaign, Queue
from annotation.ml.assist.panel import Panel
from annotation.ml.assist.pool import Answers, Array, Pool


@dataclass(frozen=True, slots=True)
class Run:
    # The first three are shares of the steps that a person would rate. A step that is rated twice counts twice.
    rated: float
    read: float
    true_error: float
    error_bound: float
    batches: int

    @property
    def broke_bound(self) -> bool:
        return self.true_error > self.error_bound + 1e-12


def replay(panel: Panel, truth: Answers, goal: Goal, fit: Callable[[Panel, Answers], Array] = Panel.chances) -> Run:
    """`truth` has whole labels for every solution."""
    pool = panel.pool
    campaign, answers, idle = Campaign(pool, goal), Answers.none(pool), Queue.empty(pool)
    rated = read = batches = 0
    while not (dataset := campaign.dataset(answers)).meets_goal:
        if panel.can_plan(answers):
            chances = fit(panel, answers)
            campaign.relabel(panel.ratings(chances), answers)
            batch = campaign.next_batch(chances, answers, idle)
        else:
            batch = campaign.random_batch(answers, idle)
        made = answer(pool, batch, truth, campaign.record.labels, answers)
        rated, batches = rated + made.sum(), batches + 1
        read += np.maximum.reduceat(np.where(made, pool.position + 1, 0), pool.starts).sum()
    steps = truth.lengths.sum()
    error = mislabelled(pool, dataset.ratings, dataset.lengths, truth) / steps
    return Run(float(rated / steps), float(read / steps), float(error), dataset.bound, batches)


def answer(pool: Pool, batch: Batch, truth: Answers, presets: Array, answers: Answers) -> Array:
    """Adds what people would say to `answers`, and returns the steps that they rate.

    Where the labels end at the first error, a later step is taken to pass, so that the error stays missed.
    """
    ratings = np.where(batch.asked, np.where(truth.by_person, truth.ratings, POSITIVE), presets)
    lengths = pool.lengths(ratings)
    served = np.isin(pool.owner, batch.solutions)
    made: Array = batch.asked & (pool.position < lengths[pool.owner])
    answers.ratings[served], answers.by_person[served] = ratings[served], made[served]
    answers.lengths[batch.solutions] = lengths[batch.solutions]
    return made


def mislabelled(pool: Pool, ratings: Array, lengths: Array, truth: Answers) -> int:
    """A step that people rated and the dataset does not reach is among them."""
    wrong = ((ratings == NEGATIVE) != (truth.ratings == NEGATIVE)) | (pool.position >= lengths[pool.owner])
    return int(np.count_nonzero(wrong & truth.by_person))


def best_single_member(pool: Pool, truth: Answers) -> tuple[str, float] | None:
    """The member that mislabels the fewest steps, at its best threshold in hindsight, and its share of them."""
    found = []
    for name, votes in zip(pool.members, pool.votes.T, strict=True):
        for threshold in np.unique(np.nanquantile(votes, np.linspace(0, 1, 41), method="lower")):
            ratings = np.where(votes > threshold, NEGATIVE, POSITIVE)
            found.append((mislabelled(pool, ratings, pool.lengths(ratings), truth) / truth.lengths.sum(), name))
    return (min(found)[1], float(min(found)[0])) if found else None


def share_to_check(error: float, max_error: float) -> float:
    """The random share of labels with this error that people must check to bring it down to the maximum."""
    return max(1 - max_error / error, 0) if error else 0.0
