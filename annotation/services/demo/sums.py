"""A pool of sums that a person can check at a glance, judged by three old tricks that each miss some slips."""

import random
from collections.abc import Callable, Iterator
from operator import add, mul, sub
from typing import Any

from annotation.core.vocabulary import NEGATIVE, POSITIVE

# Each takes the right result and the one that was written, and says whether that passes.
_CHECKS: dict[str, Callable[[int, int], bool]] = {
    "last-digit": lambda right, written: right % 10 == written % 10,
    "casting-out-threes": lambda right, written: right % 3 == written % 3,
    "rough-estimate": lambda right, written: abs(right - written) <= 0.1 * right,
}
_SLIPS = (1, -1, 2, 3, 10, -10, 10, 20, 30)
_SLIP_RATE = 0.16


def sums(count: int) -> Iterator[dict[str, Any]]:
    """Native records, always the same ones."""
    draw = random.Random(0)
    for start in range(11, 11 + count):
        moves = [
            ("+", add, draw.randint(11, 49)),
            (r"\times", mul, draw.randint(2, 4)),
            ("-", sub, draw.randint(3, 19)),
        ]
        answer = written = start
        steps, results = [], []
        for sign, operation, operand in moves:
            before, right, answer = written, operation(written, operand), operation(answer, operand)
            written = right + (draw.choice(_SLIPS) if draw.random() < _SLIP_RATE else 0)
            shown = rf"\boxed{{{written}}}" if sign == "-" else written
            steps.append(f"${before} {sign} {operand} = {shown}$.")
            results.append((right, written))
        first, second, third = (operand for *_, operand in moves)
        yield {
            "problem": rf"What is $({start} + {first}) \times {second} - {third}$?",
            "answer": str(answer),
            "steps": steps,
            "generator": "demo-program",
            "reviews": [
                {
                    "annotator": name,
                    "source": "model",
                    "ratings": [POSITIVE if passes(*r) else NEGATIVE for r in results],
                }
                for name, passes in _CHECKS.items()
            ],
        }
