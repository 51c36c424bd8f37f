"""Corrects training for how its solutions were picked.

A round that takes the best-scored wrong answers passes over the right answers that score as well, so a model would
learn that whatever looks sound is flawed. Those right answers stand in, with every step presumed positive. What is
learnt from then depends on the score alone, and no longer on the outcome. Right answers from the whole pool would not
do: they look worse than the picks, and teach the reverse of the truth.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.core.selection import AT_RANDOM, STRATEGIES
from annotation.core.shares import enough
from annotation.core.vocabulary import Outcome

# The reasons of the picks that a score led to.
BY_SCORE = frozenset(STRATEGIES) - frozenset(AT_RANDOM)
GRADED = (Outcome.CORRECT, Outcome.WRONG)

# So that a handful of labels cannot outweigh the rest.
_MAX_WEIGHT = 5.0
# For each labelled pick, so that training takes a time in line with the labels, whatever the pool's size.
_STAND_INS_EACH = 4
# So that they do not crowd out labels where a model learns from a sample.
_MAX_STAND_INS = 5000
# In standard deviations. A uniform sample strays further about 3 times in 1,000.
_BEYOND_CHANCE = 3


class Peer(NamedTuple):
    """A graded solution that a round's model scores at least as high as the round's lowest labelled wrong answer."""

    solution: int
    outcome: str
    # Nothing is known against it, so it may stand in if its answer is right.
    spare: bool


class Draw(NamedTuple):
    """One round."""

    # The labelled ones among those that it picked by score.
    picks: Collection[int]
    # The picks included, in an order that has nothing to do with their text or score. Read once.
    peers: Iterable[Peer]


@dataclass(frozen=True, slots=True)
class Correction:
    # Of the labelled solutions that do not weigh 1.
    weights: Mapping[int, float] = field(default_factory=dict)
    stand_ins: Collection[int] = frozenset()


UNCORRECTED = Correction()


def mostly_sound(flawed: Sequence[bool]) -> bool:
    """Takes whether each labelled right answer holds an error. Where answers are easy to guess, most do."""
    return not enough(len(flawed)) or 2 * sum(flawed) < len(flawed)


def correct_skew(
    labelled: Collection[int], draws: Sequence[Draw], *, presume: bool, weights: Mapping[int, float] | None = None
) -> Correction:
    """`draws` are in the order of their rounds, and `weights` are those to start from.

    Labelled peers weigh more in place of the right answers that cannot stand in, which without `presume` is all.
    """
    weights = dict(weights or {})
    stand_ins: set[int] = set()
    later = {solution for draw in draws for solution in draw.picks}
    # Those that a label, a stand-in or a weight already accounts for.
    had = set(labelled) - later
    each = min(_STAND_INS_EACH, _MAX_STAND_INS / max(len(later), 1)) if presume else 0
    for draw in draws:
        picks, peers = set(draw.picks), list(draw.peers)
        candidates = [peer for peer in peers if peer.solution not in had]
        there = Counter(peer.outcome for peer in candidates)
        got = Counter(peer.outcome for peer in candidates if peer.solution in picks)
        # As large a share of the right answers as the round took of the wrong ones.
        due = round(there[Outcome.CORRECT] * got[Outcome.WRONG] / max(there[Outcome.WRONG], 1))
        free = [peer for peer in candidates if peer.outcome == Outcome.CORRECT and peer.solution not in later]
        missing = sorted(free, key=lambda peer: not peer.spare)[: max(due - got[Outcome.CORRECT], 0)]
        standing = [peer.solution for peer in missing if peer.spare][: int(each * len(picks))]
        stand_ins.update(standing)
        if short := len(missing) - len(standing):
            known = [peer.solution for peer in peers if peer.outcome == Outcome.CORRECT and peer.solution in labelled]
            weights |= {pk: min(weights.get(pk, 1) + short / len(known), _MAX_WEIGHT) for pk in known}
        had.update(picks, (peer.solution for peer in missing))
    return Correction(weights, stand_ins)


def match_mix(pool: Mapping[str, int], labelled: Mapping[int, str]) -> dict[int, float]:
    """Weights for solutions whose picking is not on record, if chance cannot explain their mix of outcomes.

    `pool` counts solutions by outcome, these included. Nothing stands in: the pool's other solutions may come from
    another source, and a model would learn that its style is always right.
    """
    got = Counter(labelled.values())
    right, wrong = (got[outcome] for outcome in GRADED)
    if not right or not wrong:
        return {}
    taken, total = right + wrong, sum(pool[outcome] for outcome in GRADED)
    share = pool[Outcome.CORRECT] / total
    variance = taken * share * (1 - share) * (total - taken) / (total - 1)
    if taken == total or (right - taken * share) ** 2 <= _BEYOND_CHANCE**2 * variance:
        return {}
    weight = min(max(wrong * share / (1 - share) / right, 1 / _MAX_WEIGHT), _MAX_WEIGHT)
    return {pk: weight for pk, outcome in labelled.items() if outcome == Outcome.CORRECT}
