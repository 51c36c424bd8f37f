"""The cheapest chances with which to draw each piece of work, going by the panel. The bound does not rest on them."""

from dataclasses import dataclass, fields

import numpy as np

from annotation.ml.assist.audit import Tosses
from annotation.ml.assist.pool import Array

# How far each chance on offer is from the least that is allowed towards 1.
_STEPS_UP = np.array([0, 0.003, 0.008, 0.02, 0.04, 0.08, 0.15, 0.25, 0.4, 0.6])
# About the least that a draw's factor may be, so that one bad answer cannot undo the audit.
_LEAST_FACTOR = 0.2
_LEAST_CHANCE = 1e-4
# A plan is worked out on so many pieces, spread evenly from the surest to the most doubtful.
_SAMPLE = 400


@dataclass(frozen=True, slots=True)
class Pieces:
    """Work that can be asked for: single steps, or all that is left of a solution."""

    level: Array
    # Of its loss: the most, the mean and the mean square.
    most: Array
    mean: Array
    square: Array
    # In ratings.
    cost: Array

    def take(self, indices: Array) -> "Pieces":
        return Pieces(*(getattr(self, field.name)[indices] for field in fields(self)))


@dataclass(frozen=True, slots=True)
class Plan:
    # What each piece that is not drawn will have reached.
    level: float
    # The ratings that it is worth to lower the charge by 1.
    price: float
    cost: float

    def tosses(self, pieces: Pieces) -> Tosses:
        """A chance of 1 asks for the piece outright, and one of 0 leaves it."""
        chances, charges = _offers(pieces, self.level)
        best = (chances * pieces.cost[:, None] + self.price * charges).argmin(1)
        chance = chances[np.arange(len(best)), best] if np.isfinite(self.cost) else np.ones(len(best))
        # A plan is only made where something must be done.
        if not chance.any():
            chance[(pieces.mean / pieces.cost).argmax()] = 1
        return Tosses(pieces.level, np.maximum(self.level - pieces.level, 0), chance, pieces.mean)


def cheapest(pieces: Pieces, levels: Array, room: Array) -> Plan:
    """Among plans for these levels, where `room` is the charge that each can still afford.

    If none can, the plan asks for everything, at an infinite cost.
    """
    order = np.argsort(pieces.mean / pieces.cost)
    count = min(len(order), _SAMPLE)
    sample, weight = pieces.take(order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]), len(order) / count
    chances, charges = map(np.stack, zip(*(_offers(sample, level) for level in levels), strict=True))
    costs = chances * sample.cost[:, None]

    def totals(price: Array) -> tuple[Array, Array]:
        best = (costs + price[:, None, None] * charges).argmin(2)[..., None]
        cost, charge = (np.take_along_axis(each, best, 2).sum((1, 2)) * weight for each in (costs, charges))
        return cost, charge

    low, high = 1e-3 / levels, 1e5 / levels
    for _ in range(12):
        middle = np.sqrt(low * high)
        enough = totals(middle)[1] <= room
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    cost, charge = totals(high)
    cost = np.where(charge <= room, cost, np.inf)
    best = int(cost.argmin())
    return Plan(float(levels[best]), float(high[best]), float(cost[best]))


def _offers(pieces: Pieces, level: float) -> tuple[Array, Array]:
    """A row of chances for each piece, the last being 1, and the charge that each is expected to bring."""
    before, most, mean = pieces.level[:, None], pieces.most[:, None], pieces.mean[:, None]
    rise = np.maximum(level - before, 0)
    # Below this chance, the worst answer would make the toss's factor negative.
    least = -np.expm1(-rise * (most - mean))
    least = np.maximum(least, _LEAST_CHANCE)
    least = least / (1 - _LEAST_FACTOR * (1 - least))
    possible = (rise > 0) & (least < 0.97)
    tosses = Tosses(before, rise * possible, np.where(possible, least + (1 - least) * _STEPS_UP, 1), mean)
    # The loss is taken to be either nothing or one typical size.
    typical = np.clip(pieces.square[:, None] / np.maximum(mean, 1e-9), mean, most)
    often = mean / np.maximum(typical, 1e-9)
    if_drawn = often * tosses.charge_if_drawn(typical) + (1 - often) * tosses.charge_if_drawn(0.0)
    charges = tosses.chance * if_drawn + (1 - tosses.chance) * rise * mean
    return (
        np.hstack([np.where(rise > 0, tosses.chance, 0), np.ones_like(mean)]),
        np.hstack([np.where(rise > 0, charges, 0), -before * mean]),
    )
