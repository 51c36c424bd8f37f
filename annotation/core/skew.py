"""Lets labelled solutions count as if they had the pool's mix of outcomes.

A model that sees only wrong answers cannot learn what sets them apart, and no weight helps where there is nothing to
weigh. Most solutions with a right answer are sound, so unlabelled ones stand in for those that are missing, with every
step presumed positive.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotation.core.vocabulary import Outcome

# So that a handful of labels on a rare outcome cannot outweigh the rest.
_MAX_WEIGHT = 5.0
# Several light stand-ins in place of one, so that a flawed one does little harm.
_SPREAD = 4
# For each labelled solution, so that training takes a time in line with the labels, whatever the pool's size.
_STAND_INS_EACH = 4
# So that they do not crowd out labels where a model learns from a sample.
_MAX_STAND_INS = 5000


@dataclass(frozen=True, slots=True)
class Correction:
    # Of a labelled solution, by its outcome.
    weights: Mapping[str, float] = field(default_factory=dict)
    stand_ins: int = 0
    stand_in_weight: float = 0.0


def correct_skew(pool: Mapping[str, int], labelled: Mapping[str, int], spare: int) -> Correction:
    """Both count solutions by outcome, and the pool includes the labelled. `spare` right answers may stand in."""
    right, total = pool.get(Outcome.CORRECT, 0), sum(labelled.values())
    labelled_right, others = labelled.get(Outcome.CORRECT, 0), sum(pool.values()) - right
    missing = max((total - labelled_right) * right / others - labelled_right, 0) if others else 0
    count = min(math.floor(missing * _SPREAD), _STAND_INS_EACH * total, _MAX_STAND_INS, spare)
    # A few cannot speak for many.
    each = min(missing / count, _MAX_WEIGHT) if count else 0.0

    got: dict[str, float] = dict(+Counter(labelled))
    if count:
        got[Outcome.CORRECT] = labelled_right + count * each
    scale = sum(got.values()) / max(sum(pool.get(outcome, 0) for outcome in got), 1)
    weights = {
        outcome: min(max(pool.get(outcome, 0) / mass * scale, 1 / _MAX_WEIGHT), _MAX_WEIGHT)
        for outcome, mass in got.items()
    }
    return Correction(weights, count, each)
