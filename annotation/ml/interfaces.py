"""What a reward-model back end implements."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from annotation.core.progress import Progress
from annotation.core.scores import Score
from annotation.core.words import ModelKind


@dataclass(frozen=True, slots=True)
class Attempts:
    """A problem with its solutions. It holds no reference answer and no outcome, so a scorer cannot see them."""

    problem: str
    solutions: Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Target:
    """What is known about one solution of an `Attempts`."""

    # Index into `Attempts.solutions`. A solution may have several targets, or none.
    solution: int
    # For a PRM: the ratings from step 0 on, possibly fewer than there are steps.
    ratings: Sequence[int] = ()
    # For an ORM: whether the final answer is right.
    correct: bool | None = None
    # The ratings before this position repeat an earlier target's prefix, and are not learnt from a second time.
    start: int = 0
    # How much it counts, against a skew in how the solutions were picked.
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Example:
    attempts: Attempts
    targets: Sequence[Target]


@dataclass(frozen=True, slots=True)
class Trained:
    # By file name: safetensors, npz or JSON, never pickle.
    files: Mapping[str, bytes]
    # JSON values for the model's page: counts and held-out figures.
    figures: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Unscored:
    """Stands in for the score of a solution that this model can never score, such as one that is too long for it."""

    reason: str


class Scorer(Protocol):
    def score(self, batch: Sequence[Attempts]) -> Sequence[Sequence[Score | Unscored]]:
        """One result for each solution of each problem, in order."""


class Backend(Protocol):
    def train(self, examples: Iterable[Example], *, kind: ModelKind, seed: int, progress: Progress) -> Trained:
        """Raises InvalidInput when the examples cannot train a model."""

    def load(self, files: Mapping[str, bytes]) -> Scorer: ...
