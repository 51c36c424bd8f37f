"""The solutions that a new round may take."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import BigIntegerField, Exists, Func, OuterRef, QuerySet, Value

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
        held = RoundItem.objects.filter(solution=OuterRef("pk"))
        reviewed = Review.objects.filter(solution=OuterRef("pk"), source=Source.HUMAN, counts=True)
        solutions = self.project.solutions.filter(
            ~Exists(held), ~Exists(reviewed), gold=None, problem__split=self.split
        )
        return solutions if self.project.mode == Mode.CANDIDATES else solutions.filter(step_count__gt=0)

    def _stream(self, solutions: QuerySet[Solution]) -> Iterator[Candidate]:
        for batch in in_batches(solutions.values_list("pk", "problem__key")):
            settled = settled_among([pk for pk, _ in batch]) if self.project.settles_prefixes else set()
            yield from (Candidate(pk, problem, pk in settled) for pk, problem in batch)
