"""Which solutions go into a round."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import Outcome, Split

CONTROL = "control"
FALLBACK = "fallback"
# An admin named the solutions, or a filter for them.
CHOSEN = "chosen"
CONVINCING_WRONG = "convincing-wrong"
CONVINCING_RIGHT = "convincing-right"
RANDOM = "random"
UNCERTAIN = "uncertain"
DISAGREEMENT = "disagreement"
# The reasons that no score has a part in.
AT_RANDOM = (CONTROL, RANDOM, FALLBACK)

MAX_SIZE = 1_000_000
# A chosen round is made while its request waits.
MAX_CHOSEN = 20_000
MAX_OVERLAP = 100
MAX_SEED = 2**31 - 1


class Candidate(NamedTuple):
    solution: int
    problem: str
    # Its first error is already known, from a sibling that begins with the same steps.
    settled: bool = False


class Pool(Protocol):
    """The solutions that may be picked. Each order is read lazily, and its ties go to the earlier import."""

    def best_first(self, outcome: Outcome) -> Iterator[Candidate]:
        """The scored ones with this outcome, highest score first."""

    def weakest_first(self, outcome: Outcome) -> Iterator[Candidate]:
        """The scored ones with this outcome, by their lowest step score. Without step scores, by the solution's."""

    def most_uncertain(self) -> Iterator[Candidate]:
        """The scored ones, by how near that lowest score is to one half."""

    def most_disputed(self) -> Iterator[Candidate]:
        """By how far apart two models rank them or, with one model, by how far the score is from the outcome."""

    def shuffled(self) -> Iterator[Candidate]:
        """All of them, in an order that follows from the seed."""


STRATEGIES: dict[str, Callable[[Pool], Iterator[Candidate]]] = {
    CONVINCING_WRONG: lambda pool: pool.best_first(Outcome.WRONG),
    RANDOM: lambda pool: pool.shuffled(),
    UNCERTAIN: lambda pool: pool.most_uncertain(),
    DISAGREEMENT: lambda pool: pool.most_disputed(),
    # The answer convinces and the PRM doubts a step: where outcome supervision would reward wrong reasoning.
    CONVINCING_RIGHT: lambda pool: pool.weakest_first(Outcome.CORRECT),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    size: int
    strategy: str = CONVINCING_WRONG
    model: str | None = None
    rival: str | None = None
    per_problem: int = 2
    right_share: float = 0.2
    control: float = 0.1
    overlap: int = 1
    overlap_share: float = 1.0
    split: Split = Split.TRAIN
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise InvalidInput(f'There is no strategy "{self.strategy}". Choose one of: {", ".join(STRATEGIES)}.')
        if self.rival and self.strategy != DISAGREEMENT:
            raise InvalidInput(f"Only {DISAGREEMENT} takes a rival. Choose that strategy, or leave the rival out.")
        bounds = {
            "size": (self.size, 1, MAX_SIZE),
            "per_problem": (self.per_problem, 1, MAX_SIZE),
            "right_share": (self.right_share, 0, 1),
            "control": (self.control, 0, 1),
            "overlap": (self.overlap, 1, MAX_OVERLAP),
            "overlap_share": (self.overlap_share, 0, 1),
            "seed": (self.seed or 0, 0, MAX_SEED),
        }
        for name, (value, low, high) in bounds.items():
            if not low <= value <= high:
                raise InvalidInput(f"{name} is {value}. Give a number from {low} to {high:,}.")
        if self.right_share + self.control > 1 + 1e-9:
            raise InvalidInput(
                f"right_share ({self.right_share}) and control ({self.control}) add up to more than 1. Lower one."
            )

    @property
    def needs_probabilities(self) -> bool:
        """An ORM's scores can be on any scale, so they can only be ranked."""
        return self.strategy == UNCERTAIN or (self.strategy == DISAGREEMENT and not self.rival)


# Pages, commands and the API explain a plan in the same words.
PLAN_HELP = {
    "size": "How many solutions.",
    "strategy": "Which solutions to prefer.",
    "model": "The reward model whose scores are used. By default, the current one.",
    "rival": "For disagreement: a second model. Without one, the PRM is held against the outcome.",
    "per_problem": "At most this many solutions of one problem.",
    "right_share": "The share of top-scoring right answers, so that something is not always wrong.",
    "control": "The share picked at random, against which the strategy's gain is measured.",
    "overlap": "How many people label each solution.",
    "overlap_share": "The share of the solutions, drawn at random, that get this overlap. The rest get one review.",
    "split": "Choose test only for an evaluation round.",
    "seed": "Repeats the random picks. By default, a new one.",
}


class Pick(NamedTuple):
    solution: int
    reason: str


def pick(pool: Pool, plan: Plan) -> list[Pick]:
    """The round in serving order. It is shorter than planned when the pool or the per-problem cap allows no more."""
    picks: dict[int, str] = {}
    per_problem: Counter[str] = Counter()

    def take(candidates: Iterator[Candidate], count: int, reason: str) -> None:
        wanted = min(len(picks) + count, plan.size)
        while len(picks) < wanted and (candidate := next(candidates, None)):
            # Leaving these out would bias the control items, and an overlap asks for a second opinion.
            if candidate.settled and reason != CONTROL and (plan.overlap == 1 or plan.overlap_share < 1):
                continue
            if candidate.solution not in picks and per_problem[candidate.problem] < plan.per_problem:
                picks[candidate.solution] = reason
                per_problem[candidate.problem] += 1

    # A random round is its own control, and already holds right answers.
    mixed = plan.strategy != RANDOM
    control = _share(plan.size, plan.control) if mixed else 0
    right = min(_share(plan.size, plan.right_share), plan.size - control) if mixed else 0
    by_strategy, at_random = STRATEGIES[plan.strategy](pool), pool.shuffled()
    take(by_strategy, plan.size - right - control, plan.strategy)
    take(pool.best_first(Outcome.CORRECT), right, CONVINCING_RIGHT)
    take(at_random, control, CONTROL)
    take(by_strategy, plan.size, plan.strategy)
    take(at_random, plan.size, FALLBACK)
    return _scatter([Pick(*entry) for entry in picks.items()], plan)


def overlaps(count: int, plan: Plan) -> list[int]:
    """How many reviews each of a round's items asks for."""
    shared = set(random.Random(f"overlap {plan.seed}").sample(range(count), _share(count, plan.overlap_share)))
    return [plan.overlap if index in shared else 1 for index in range(count)]


def _share(size: int, share: float) -> int:
    return int(size * share + 0.5)


def _scatter(picks: list[Pick], plan: Plan) -> list[Pick]:
    """Mixes the reasons, each in its own order, so that an item's place does not tell an annotator why it is there."""
    reasons = [entry.reason for entry in picks]
    queues = {reason: iter([entry for entry in picks if entry.reason == reason]) for reason in set(reasons)}
    random.Random(plan.seed).shuffle(reasons)
    return [next(queues[reason]) for reason in reasons]
