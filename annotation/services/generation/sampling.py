"""What runs for solutions and for candidate steps have in common."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Max, QuerySet

from annotation.core.nouns import counted
from annotation.core.progress import Progress
from annotation.db.locks import Lock, try_to_hold
from annotation.ml.generators import GENERATOR_KINDS, open_generator
from annotation.ml.generators.interface import Request
from annotation.ml.sampling import Run, Sampling
from annotation.ml.served.errors import BudgetSpent, Refused, TooLong
from annotation.ml.served.parallel import run_all
from annotation.ml.served.reply import Reply
from annotation.models import Project, Provider
from annotation.services.providers import connection_to, find_provider, provider_names

# When this many problems are refused before any is answered, the fault is not in the problems.
_PATIENCE = 5


@dataclass(frozen=True, slots=True)
class SampleRequest:
    problem_id: int
    problem: str
    number: int
    path: tuple[str, ...] = ()


def generator_names() -> list[str]:
    return provider_names(GENERATOR_KINDS)


def check_order(plan: Sampling, budget: int | None) -> Provider:
    Run(budget=budget)
    return find_provider(plan.provider, GENERATOR_KINDS)


def seed_of(plan: Sampling, ask: SampleRequest) -> int:
    return plan.seed_for("\n".join((ask.problem, *ask.path)), ask.number)


def spent_by(run: UUID, replies: QuerySet[Any]) -> int:
    """What an interrupted attempt at this run had sent by its last reply."""
    return int(replies.filter(run=run).aggregate(most=Max("spent", default=0))["most"])


class Sampler:
    def __init__(self, provider: Provider, plan: Sampling, budget: int | None, *, spent: int) -> None:
        self.plan = plan
        self.generator = open_generator(connection_to(provider), budget, spent=spent)
        self.budget_spent = False
        self.answered = 0
        self._refused: dict[tuple[int, tuple[str, ...]], Refused] = {}

    @property
    def spent(self) -> int:
        return self.generator.budget.spent

    def draw(
        self,
        asks: Iterable[SampleRequest],
        *,
        keep: Callable[[SampleRequest, Reply], None],
        tick: Callable[[], None],
        too_long: Callable[[SampleRequest], None] = lambda ask: None,
    ) -> None:
        """Hands each reply to `keep` as it arrives. Ends early, without an error, when the budget is spent."""

        def settle(ask: SampleRequest, answer: Reply | Refused) -> None:
            if isinstance(answer, Reply):
                self.answered += 1
                keep(ask, answer)
                return
            self._refused[ask.problem_id, ask.path] = answer
            if isinstance(answer, TooLong):
                too_long(ask)
            if len({problem for problem, _ in self._refused}) >= _PATIENCE and not self.answered:
                raise answer

        if self.budget_spent:
            return
        wanted = (ask for ask in asks if (ask.problem_id, ask.path) not in self._refused)
        generator = self.generator
        try:
            run_all(self._sample, wanted, workers=generator.concurrency, keep=settle, stop=generator.stop, tick=tick)
        except BudgetSpent:
            self.budget_spent = True

    def check_not_all_refused(self) -> None:
        if self._refused and not self.answered and not self.budget_spent:
            raise next(iter(self._refused.values()))

    def notes(self) -> list[str]:
        notes = self.generator.notes()
        if self.budget_spent:
            notes.append(
                f"The budget of {counted(self.generator.budget.limit or 0, 'request')} is spent. "
                "What came back is kept, "
                "and starting again with the same settings asks only for the rest."
            )
        if self._refused:
            notes.append(f"Prompts passed over: {len(self._refused):,}. {next(iter(self._refused.values()))}")
        return notes

    def _sample(self, ask: SampleRequest) -> Reply | Refused:
        plan = self.plan
        request = Request(
            prompt=plan.prompt_for(ask.problem),
            system=plan.system,
            path=ask.path,
            temperature=plan.temperature,
            max_tokens=plan.max_tokens,
            seed=seed_of(plan, ask),
        )
        try:
            return self.generator.sample(request)
        except Refused as refusal:
            return refusal


@contextmanager
def sole_run(work: str, project: Project, progress: Progress | None) -> Iterator[bool]:
    """Two runs at once would pay for the same samples. Without `progress`, it gives False instead of waiting."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as side:
        while not (held := try_to_hold(side, Lock.JOB, f"{work} {project.pk}")) and progress:
            progress(0, "Waiting for this project's other run")
            time.sleep(0.3)
        yield held
