"""How many labels uniform picks need for each one that a strategy needs, to reach the same quality."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from annotation.core.evaluation import bootstrap
from annotation.core.evaluation.best_of_n import Bools, Ints
from annotation.core.evaluation.bootstrap import Estimate, Floats

# A curve that is nearly flat turns a small gain into any factor at all, so factors are held within these.
MAX_FACTOR = 20.0


class Standing(StrEnum):
    WINS = "wins"
    LOSES = "loses"
    UNCLEAR = "unclear"


class Resampling:
    """Bootstrap draws of held-out problems and of seeds. Row 0 is the data as it is.

    Every strategy is measured on the same draws, so that differences are paired.
    """

    def __init__(self, problems: int, seeds: int, seed: int, draws: int = bootstrap.DRAWS) -> None:
        generator = np.random.default_rng(seed)
        self._problems, self._seeds = (
            np.vstack([np.ones(count), generator.multinomial(count, np.full(count, 1 / count), draws)])
            for count in (problems, seeds)
        )
        self._by_problem = np.ascontiguousarray(self._problems.T, dtype=np.float32)

    def auc(self, scores: Floats, good: Bools, problems: Ints) -> Floats:
        """In each draw, the chance that a good step scores above a negative one, with ties as a half, or NaN.

        scikit-learn takes one draw a call, and a replay has a thousand for each strategy, seed and round.
        """
        order = np.argsort(scores[~good])
        ranked = scores[~good][order]
        # Row k: the weight of the k lowest-scoring negative steps.
        lowest: NDArray[np.float32] = np.zeros((len(order) + 1, len(self._problems)), dtype=np.float32)
        np.cumsum(self._by_problem[problems[~good][order]], axis=0, out=lowest[1:])
        below, up_to = (np.searchsorted(ranked, scores[good], side=side) for side in ("left", "right"))
        weights = self._by_problem[problems[good]]
        won = (weights * (lowest[below] + lowest[up_to])).sum(axis=0, dtype=np.float64) / 2
        return _ratio(won, weights.sum(axis=0, dtype=np.float64) * lowest[-1])

    def over_seeds(self, values: Sequence[Floats] | Floats) -> Floats:
        """Takes [seed, round, draw], where one draw stands for all. Gives [draw, round]. NaN does not count."""
        table = np.array(values).transpose(2, 1, 0)
        weights = self._seeds[:, None, :] * ~np.isnan(table)
        return _ratio((np.nan_to_num(table) * weights).sum(axis=2), weights.sum(axis=2))


def gain(quality: Floats, uniform: Floats) -> Floats:
    """The mean lead in each draw. The first round is left out, because every strategy starts from the same one."""
    lead: Floats = (quality - uniform)[:, 1:].mean(axis=1)
    return lead


def factor(quality: Floats, spent: Floats, uniform: Floats, uniform_spent: Floats) -> Floats:
    """All are [draw, round]. Quality grows about linearly with the logarithm of labels, so a lead is a factor.

    Where uniform's line does not rise, no number of labels makes up a difference, and the factor is at its bound.
    """
    cost = np.log(uniform_spent)
    centred = cost - cost.mean(axis=1, keepdims=True)
    slope = (centred * uniform).sum(axis=1) / (centred**2).sum(axis=1)
    # Rounded, so that a difference in the last bits over a flat line is no win.
    logarithm = gain(quality, uniform).round(9) / np.maximum(slope, 1e-12) - gain(np.log(spent), cost)
    bounded: Floats = np.exp(np.clip(logarithm, -np.log(MAX_FACTOR), np.log(MAX_FACTOR)))
    return bounded


def summarise(draws: Floats) -> Estimate:
    """The value in row 0, with the middle 95% of the other rows."""
    drawn = draws[1:][~np.isnan(draws[1:])]
    if np.isnan(draws[0]) or not len(drawn):
        return Estimate(None, None)
    low, high = np.quantile(drawn, [0.025, 0.975])
    return Estimate(float(draws[0]), (float(low), float(high)))


def standing(lead: Estimate) -> Standing:
    low, high = (round(end, 9) for end in lead.interval or (0, 0))
    return Standing.WINS if low > 0 else Standing.LOSES if high < 0 else Standing.UNCLEAR


def _ratio(above: Floats, below: Floats) -> Floats:
    shares: Floats = np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)
    return shares
