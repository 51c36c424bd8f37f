"""Measurements of a step that mean the same in any problem set: its place, its arithmetic, where its numbers come from."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log1p

from annotation.ml.builtin.arithmetic import check_arithmetic
from annotation.ml.interfaces import Attempts

SIGNALS = (
    "first",
    "last",
    "position",
    "share_done",
    "length",
    "equalities",
    "arithmetic_held",
    "arithmetic_failed",
    "new_numbers",
    "numbers_from_nowhere",
    "problem_numbers",
    "sibling_step_agreement",
    "sibling_answer_agreement",
)

_NUMBER = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_RESULT = re.compile(r"=[ \\$-]*([0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)")


def measure(attempts: Attempts, wanted: Sequence[int]) -> Iterator[list[float]]:
    """A row of SIGNALS for each step of the wanted solutions. NaN stands for what cannot be measured."""
    given = set(_NUMBER.findall(attempts.problem))
    numbers = [[_NUMBER.findall(step) for step in steps] for steps in attempts.solutions]
    users = Counter(number for solution in numbers for number in set().union(*solution))
    answers = [next((step[-1] for step in reversed(solution) if step), None) for solution in numbers]
    votes = Counter(answers)
    siblings = len(numbers) - 1
    for index in wanted:
        steps = attempts.solutions[index]
        seen = set(given)
        for position, step in enumerate(steps):
            own = set(numbers[index][position])
            new = own - seen
            seen |= own
            held, failed = check_arithmetic(step)
            yield [
                position == 0,
                position == len(steps) - 1,
                log1p(position),
                (position + 1) / len(steps),
                log1p(len(step)),
                log1p(step.count("=")),
                log1p(held),
                failed > 0,
                log1p(len(new)),
                log1p(len(new.difference(_RESULT.findall(step)))),
                log1p(len(own & given)),
                (min(users[number] for number in new) - 1) / siblings if siblings and new else math.nan,
                (votes[answers[index]] - 1) / siblings if siblings and answers[index] else math.nan,
            ]
