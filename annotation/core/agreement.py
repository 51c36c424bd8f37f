"""How far people agree: Krippendorff's alpha on step ratings, and shares of pairs on the first error.

Every figure is a function of sums over solutions, so a bootstrap draw only reweights one row of sums a solution.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from annotation.core.shares import enough
from annotation.core.vocabulary import NEGATIVE

DRAWS = 1000
# More solutions than this are dealt at random into this many blocks, and the blocks are drawn. The sums spread just as
# widely, and a draw costs the same at any size.
_BLOCKS = 500

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Key = TypeVar("Key", bound=Hashable)


class Opinion(NamedTuple):
    """One person's review of one solution."""

    solution: int
    annotator: str
    round: int | None
    # From step 0 to the first error. None is a missing value, such as a carried rating.
    ratings: Sequence[int | None]
    first_error: int | None
    # False for a review that was given up, which does not say where the first error is.
    complete: bool = True
    binary: bool = False


@dataclass(frozen=True, slots=True)
class Estimate:
    # None where it is undefined: nothing to compare or, for alpha, only one rating ever given.
    value: float | None
    # The 95% interval.
    low: float | None
    high: float | None
    # Steps for an alpha, pairs of reviews for a share.
    count: int


@dataclass(frozen=True, slots=True)
class Figures:
    solutions: int
    # On the three ratings, among those who tell all three apart.
    alpha: Estimate
    # On negative against the rest, among all.
    alpha_binary: Estimate
    exact: Estimate
    within_one: Estimate


@dataclass(frozen=True, slots=True)
class Agreement:
    project: Figures
    # Pairs of reviews that were both made in that round.
    rounds: dict[int, Figures]
    # Pairs of reviews of which one is that person's.
    annotators: dict[str, Figures]
    seed: int


# A row of sums. For each alpha: the pairs that differ, then how often each value is in a pair.
_ALPHA, _ALPHA_BINARY = slice(0, 4), slice(4, 7)
_PAIRS, _EXACT, _WITHIN_ONE, _STEPS, _STEPS_BINARY = range(7, 12)
_WIDTH = 12


def measure_agreement(opinions: Sequence[Opinion], *, seed: int = 0) -> Agreement:
    """Takes at most one opinion of a person on a solution."""
    by_review, by_solution, _ = _sums(opinions, lambda opinion: opinion.solution)
    numbered = [opinion for opinion in opinions if opinion.round is not None]
    _, by_round, firsts = _sums(numbered, lambda opinion: (opinion.solution, opinion.round))
    rounds = _rows_by(opinion.round or 0 for opinion in firsts)
    people = _rows_by(opinion.annotator for opinion in opinions)
    return Agreement(
        project=_figures(by_solution, seed),
        rounds={key: _figures(by_round[rounds[key]], seed) for key in sorted(rounds) if by_round[rounds[key]].any()},
        annotators={
            name: _figures(by_review[people[name]], seed)
            for name in sorted(people, key=str.casefold)
            if name and by_review[people[name]].any()
        },
        seed=seed,
    )


def _rows_by(keys: Iterable[Key]) -> dict[Key, list[int]]:
    rows = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    return rows


def _sums(opinions: Sequence[Opinion], key: Callable[[Opinion], Hashable]) -> tuple[Floats, Floats, list[Opinion]]:
    """A row for each opinion, over the pairs that it is in; a row for each group; and each group's first opinion."""
    groups = list(_rows_by(map(key, opinions)).values())
    group_of = np.zeros(len(opinions), np.int64)
    group_of[list(chain.from_iterable(groups))] = np.repeat(np.arange(len(groups)), [len(rows) for rows in groups])

    lengths = np.array([len(opinion.ratings) for opinion in opinions], np.int64)
    owner = np.repeat(np.arange(len(opinions)), lengths)
    position = np.arange(len(owner)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    step = np.unique(group_of[owner] * lengths.max(initial=0) + position, return_inverse=True)[1]
    ratings = np.array(list(chain.from_iterable(opinion.ratings for opinion in opinions)), np.float64)
    given = ~np.isnan(ratings)
    three_way = given & ~np.array([opinion.binary for opinion in opinions], bool)[owner]

    own = np.zeros((len(opinions), _WIDTH))
    shared = np.zeros((len(opinions), _WIDTH))
    for columns, count, kept, values in (
        (_ALPHA, _STEPS, three_way, ratings - NEGATIVE),
        (_ALPHA_BINARY, _STEPS_BINARY, given, ratings != NEGATIVE),
    ):
        kinds = columns.stop - columns.start - 1
        sums, steps, parts = _coincidences(owner[kept], step[kept], values[kept].astype(np.int64), kinds, len(opinions))
        own[:, columns], own[:, count], shared[:, count] = sums, steps, parts
    own[:, _PAIRS : _WITHIN_ONE + 1] = _first_errors(opinions, groups)

    # Each pair is in the rows of both its opinions.
    shared[:, :_STEPS] = own[:, :_STEPS] / 2
    by_group = np.zeros((len(groups), _WIDTH))
    np.add.at(by_group, group_of, shared)
    return own, by_group, [opinions[rows[0]] for rows in groups]


def _coincidences(
    owner: Integers, step: Integers, value: Integers, kinds: int, owners: int
) -> tuple[Floats, Floats, Floats]:
    """For each owner: its part of the coincidence matrix as sums, its paired steps, and its share of those steps."""
    counts = np.bincount(step * kinds + value, minlength=(step.max(initial=0) + 1) * kinds).reshape(-1, kinds)
    raters = counts.sum(axis=1)[step]
    paired = raters > 1
    owner, step, value, raters = owner[paired], step[paired], value[paired], raters[paired]

    def total(weights: Floats) -> Floats:
        return np.bincount(owner, weights, minlength=owners).astype(np.float64)

    # Each of a step's pairs weighs 1 / (raters - 1), once in each direction.
    differing = 2 * (raters - counts[step, value]) / (raters - 1)
    totals = [total((value == kind) + (counts[step, kind] - (value == kind)) / (raters - 1)) for kind in range(kinds)]
    return np.column_stack([total(differing), *totals]), total(np.ones(len(owner))), total(1 / raters)


def _first_errors(opinions: Sequence[Opinion], groups: list[list[int]]) -> Floats:
    """For each opinion: its pairs, those that agree exactly, and those within one step."""
    sums = [[0, 0, 0] for _ in opinions]
    for rows in groups:
        for pair in combinations([row for row in rows if opinions[row].complete], 2):
            first, second = opinions[pair[0]], opinions[pair[1]]
            # The step at which the first of the two stops decides. A rating carried there was counted elsewhere.
            deciding = min(len(first.ratings), len(second.ratings)) - 1
            if deciding < 0 or first.ratings[deciding] is None or second.ratings[deciding] is None:
                continue
            one, other = first.first_error, second.first_error
            near = one == other or (one is not None and other is not None and abs(one - other) == 1)
            for row in pair:
                sums[row][0] += 1
                sums[row][1] += one == other
                sums[row][2] += near
    return np.array(sums, np.float64).reshape(-1, 3)


def _figures(rows: Floats, seed: int) -> Figures:
    rows = rows[rows.any(axis=1)]
    total = rows.sum(axis=0, keepdims=True)
    draws = _resampled(rows, seed) if len(rows) else total

    def estimate(statistic: Callable[[Floats], Floats], count: int) -> Estimate:
        with np.errstate(divide="ignore", invalid="ignore"):
            value, drawn = statistic(total)[0], statistic(draws)
        size, drawn = round(total[0, count]), drawn[np.isfinite(drawn)]
        if not np.isfinite(value):
            return Estimate(None, None, None, size)
        # Resampling a few solutions gives an interval that looks surer than it is.
        if not enough(int(np.count_nonzero(rows[:, count]))):
            return Estimate(float(value), None, None, size)
        low, high = np.percentile(drawn, [2.5, 97.5])
        return Estimate(float(value), float(low), float(high), size)

    return Figures(
        solutions=len(rows),
        alpha=estimate(lambda sums: _alpha(sums[:, _ALPHA]), _STEPS),
        alpha_binary=estimate(lambda sums: _alpha(sums[:, _ALPHA_BINARY]), _STEPS_BINARY),
        exact=estimate(lambda sums: sums[:, _EXACT] / sums[:, _PAIRS], _PAIRS),
        within_one=estimate(lambda sums: sums[:, _WITHIN_ONE] / sums[:, _PAIRS], _PAIRS),
    )


def _resampled(rows: Floats, seed: int) -> Floats:
    """The sums of each draw."""
    if len(rows) > _BLOCKS:
        chance = np.random.default_rng(seed)
        rows = np.add.reduceat(chance.permutation(rows), np.arange(_BLOCKS) * len(rows) // _BLOCKS)
        weights = _weights(_BLOCKS, chance)
    else:
        weights = _seeded_weights(len(rows), seed)
    # Not a matrix product, whose threads would compete with the web server's.
    sums: Floats = np.einsum("dr,cr->dc", weights.astype(np.float64), np.ascontiguousarray(rows.T))
    return sums


def _weights(size: int, chance: np.random.Generator) -> NDArray[np.uint8]:
    """How often each draw takes each row."""
    picks = chance.integers(size, size=(DRAWS, size)) + np.arange(DRAWS)[:, None] * size
    return np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(np.uint8)


@lru_cache(maxsize=48)
def _seeded_weights(size: int, seed: int) -> NDArray[np.uint8]:
    """Drawing takes most of the time, and no label has a part in it."""
    return _weights(size, np.random.default_rng(seed))


def _alpha(sums: Floats) -> Floats:
    """Nominal: one less the observed disagreement over that expected by chance."""
    differing, totals = sums[:, 0], sums[:, 1:]
    size = totals.sum(axis=1)
    alpha: Floats = 1 - (size - 1) * differing / (totals * (size[:, None] - totals)).sum(axis=1)
    return alpha
