"""The solutions that a new round may take."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import BigIntegerField, Case, Exists, Func, OuterRef, Q, QuerySet, TextField, Value, When

from annotation.core.protocol import Mode
from annotation.core.selection import Candidate
from annotation.core.words import Outcome, Source, Split
from annotation.models import Project, Review, RewardModel, RoundItem, Solution
from annotation.reports.batches import in_batches
from annotation.reports.prefixes import settled_among


@dataclass(frozen=True, slots=True)
class CandidatePool:
    """Implements `annotation.core.selection.Pool`."""

    project: Project
    model: RewardModel | None
    split: Split
    seed: int

    def best_first(self, outcome: Outcome) -> Iterator[Candidate]:
        if self.model is None:
            return iter(())
        scored = self._eligible().filter(outcome=outcome, scores__model=self.model)
        return self._stream(scored.order_by("-scores__sort_key", "scores__solution"))

    def shuffled(self) -> Iterator[Candidate]:
        # Hashing the native id gives the same order on every installation.
        draw = Func("digest", Value(self.seed), function="hashtextextended", output_field=BigIntegerField())
        return self._stream(self._eligible().order_by(draw, "pk"))

    def _eligible(self) -> QuerySet[Solution]:
        reviewed = Review.objects.filter(solution=OuterRef("pk"), source=Source.HUMAN, counts=True)
        return self.project.solutions.filter(~Exists(reviewed), *_conditions(self.project, self.split).values())

    def _stream(self, solutions: QuerySet[Solution]) -> Iterator[Candidate]:
        for batch in in_batches(solutions.values_list("pk", "problem__key")):
            settled = settled_among([pk for pk, _ in batch]) if self.project.settles_prefixes else set()
            yield from (Candidate(pk, problem, pk in settled) for pk, problem in batch)


def with_obstacles(project: Project, solutions: QuerySet[Solution], split: Split) -> Iterator[tuple[int, str | None]]:
    """Each solution's id, in order, with why a round of this split cannot take it, if so."""
    cases = (When(~condition, then=Value(obstacle)) for obstacle, condition in _conditions(project, split).items())
    rows = solutions.filter(project=project).annotate(obstacle=Case(*cases, output_field=TextField()))
    return rows.values_list("pk", "obstacle").iterator(chunk_size=5000)


def _conditions(project: Project, split: Split) -> dict[str, Q]:
    """What a solution needs to go into any round, each under the words for those that lack it."""
    conditions = {
        "held out" if split is Split.TRAIN else "not held out": Q(problem__split=split),
        "already in a round": Q(~Exists(RoundItem.objects.filter(solution=OuterRef("pk")))),
        "gold": Q(gold=None),
    }
    return conditions if project.mode == Mode.CANDIDATES else {**conditions, "without steps": Q(step_count__gt=0)}
