"""What the experiments are given."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.core.vocabulary import NEGATIVE, POSITIVE, Outcome
from annotation.ml.interfaces import Attempts


@dataclass(frozen=True, slots=True)
class KnownSolution:
    """What is known about a solution, and hidden from the model that scores it."""

    id: int
    outcome: Outcome
    copies: int = 1
    # Up to the first negative one, or else to the last step. Empty where nobody has rated it.
    ratings: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class KnownProblem:
    key: str
    attempts: Attempts
    # One for each of `attempts.solutions`.
    known: Sequence[KnownSolution]
    # Samples without any text. No model reads them, and best-of-N draws them.
    empty: int = 0

    @property
    def samples(self) -> int:
        return self.empty + sum(known.copies for known in self.known)


def ratings_until(first_error: int | None, steps: int) -> list[int]:
    return [POSITIVE] * steps if first_error is None else [POSITIVE] * first_error + [NEGATIVE]


def deal(problems: Sequence[KnownProblem], parts: int, seed: object) -> list[int]:
    """Each problem's part. Parts are equal in size, and depend on the seed and the problems' keys alone."""
    draws = [hashlib.sha256(f"deal {seed} {problem.key}".encode()).digest() for problem in problems]
    places = {draw: place for place, draw in enumerate(sorted(draws))}
    return [places[draw] % parts for draw in draws]
