"""A random audit that bounds the loss of the labels which nobody checks. docs/assist.md gives the argument.

Each step has a level, at first 0. A coin that draws a group of steps with the chance p raises their level by r if it
does not draw them. With their loss x, and any guess g of it, give the toss the factor exp(r (x - g)) if it does not
draw, and (1 - (1 - p) exp(r (x - g))) / p if it does. Its mean is 1 whatever x is, so the product over all tosses is a
martingale, and by Ville's inequality it ever reaches 1 / risk with a chance of at most the risk. Short of that, the
sum of level times loss over the undrawn steps is at most `Audit.charge`.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from annotation.ml.assist.losses import Known, Losses
from annotation.ml.assist.pool import Array

UNDRAWN = -1


@dataclass(frozen=True, slots=True)
class Tosses:
    """Coins, each for one group of steps."""

    level: Array
    rise: Array
    chance: Array
    guess: Array

    def charge_if_drawn(self, loss: Array | float) -> Array:
        """It is convex in the loss, so its most over a range is at one end."""
        factor = (1 - (1 - self.chance) * np.exp(self.rise * (loss - self.guess))) / self.chance
        charge: Array = -self.level * loss - np.log(factor)
        return charge


@dataclass(slots=True)
class Audit:
    # For each step: its level, and the index of the draw that took it.
    levels: Array
    draw: Array
    # A row for each draw, with the fields of `Tosses`.
    draws: Array
    # The sum of rise times guess over the tosses that did not draw.
    guessed: float

    @classmethod
    def begin(cls, steps: int) -> Self:
        return cls(np.zeros(steps), np.full(steps, UNDRAWN), np.empty((0, 4)), 0.0)

    @property
    def drawn(self) -> Array:
        drawn: Array = self.draw != UNDRAWN
        return drawn

    def toss(self, tosses: Tosses, steps: Array, group: Array, random: np.random.Generator) -> Array:
        """`group` gives the coin of each of these steps. Returns the steps that are drawn."""
        hit = random.random(len(tosses.chance)) < tosses.chance
        drawn = hit[group]
        self.draw[steps[drawn]] = (len(self.draws) + np.cumsum(hit) - 1)[group[drawn]]
        self.levels[steps] = np.where(drawn, 0, (tosses.level + tosses.rise)[group])
        columns = np.column_stack([tosses.level, tosses.rise, tosses.chance, tosses.guess])
        self.draws = np.concatenate([self.draws, columns[hit]])
        self.guessed += float((tosses.rise * tosses.guess)[~hit].sum())
        taken: Array = steps[drawn]
        return taken

    def charge(self, losses: Losses, known: Known, risk: float) -> float:
        """The most that level times loss can add up to, over the steps that people have not mended.

        A draw without an answer is charged for the worst that the answer could be.
        """
        drawn, tosses = self.drawn, Tosses(*self.draws.T)
        ends = (losses.together(end[drawn], self.draw[drawn], len(self.draws)) for end in (known.least, known.most))
        for_draws = np.maximum(*map(tosses.charge_if_drawn, ends)).sum()
        return float(-np.log(risk) + self.guessed + for_draws - (self.levels * known.least)[known.mended].sum())


def most_loss(levels: Array, most: Array, charge: float) -> float:
    """The greatest sum of losses, each at most `most`, that the charge leaves room for. Low levels fill first."""
    order = np.argsort(levels, kind="stable")
    levels, most = levels[order], most[order]
    room = np.maximum(charge - (np.cumsum(levels * most) - levels * most), 0)
    return float(np.minimum(most, np.divide(room, levels, out=most.copy(), where=levels > 0)).sum())
