"""How far a project and its rounds have come."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, IntegerField, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from annotation.core.round_status import Phase, RoundStatus
from annotation.core.vocabulary import Outcome, ReportState, Source, Split
from annotation.models import Assignment, Project, Report, RewardModel, Round, RoundItem, Score
from annotation.models.problem_reports import STOPS_PROBLEM
from annotation.queries.prefixes import Savings, savings
from annotation.queries.round_status import round_statuses


@dataclass(frozen=True, slots=True)
class ProjectProgress:
    problems: int
    test_problems: int
    solutions: int
    outcomes: dict[str, int]
    # The reviews that count, by source. Rulings are apart.
    reviews: dict[str, int]
    # The labels of people's reviews that count, by rating.
    labels: dict[str, int]
    rulings: int
    # Submitted, but practice, screening, gold, late, excluded or outdated.
    not_counted: int
    open_reports: int
    saved: Savings
    # Oldest first.
    rounds: list[RoundStatus]

    @property
    def waiting(self) -> int:
        """Reviews that open rounds still ask for and nobody holds."""
        return sum(status.free for status in self.rounds if not (status.paused or status.closed))

    @property
    def in_progress(self) -> int:
        return sum(status.in_progress for status in self.rounds)

    @property
    def all_labelled(self) -> bool:
        return all(status.phase is Phase.LABELLED for status in self.rounds)

    @property
    def unfinished(self) -> list[RoundStatus]:
        """The rounds that are still to be labelled."""
        return [status for status in self.rounds if status.phase not in (Phase.LABELLED, Phase.CLOSED)]


def project_progress(project: Project) -> ProjectProgress:
    splits = _counts(project.problems.all(), "split")
    outcomes = _counts(project.solutions.all(), "outcome")
    ratings = ("positive", "neutral", "negative")
    reviews, labels = dict.fromkeys((source.value for source in Source), 0), dict.fromkeys(ratings, 0)
    rulings = not_counted = 0
    submitted = project.reviews.filter(finish_reason__isnull=False).values_list("source", "counts", "adjudicated")
    for source, counts, ruling, number, *sums in submitted.annotate(
        Count("pk"), *(Sum(f"{name}s") for name in ratings)
    ):
        if ruling:
            rulings += number if counts else 0
        elif not counts:
            not_counted += number
        else:
            reviews[source] = number
            if source == Source.HUMAN:
                labels = dict(zip(ratings, sums, strict=True))
    return ProjectProgress(
        problems=sum(splits.values()),
        test_problems=splits.get(Split.TEST, 0),
        solutions=sum(outcomes.values()),
        outcomes={outcome.value: outcomes.get(outcome, 0) for outcome in Outcome},
        reviews=reviews,
        labels=labels,
        rulings=rulings,
        not_counted=not_counted,
        open_reports=project.reports.filter(state=ReportState.OPEN).count(),
        saved=savings(project),
        rounds=round_statuses(project),
    )


def items_with_progress(round_: Round) -> QuerySet[RoundItem]:
    """In serving order, each with the reviews `done`, and whether its problem is `reported` as bad."""
    counted = Assignment.objects.filter(item=OuterRef("pk"), review__counts=True).values("item")
    reported = Report.objects.filter(STOPS_PROBLEM, problem=OuterRef("problem"))
    items = round_.items.select_related("solution__problem").defer("solution__steps")
    return items.annotate(done=total(counted, Count("pk")), reported=Exists(reported)).order_by("pk")


def models_with_progress(project: Project) -> QuerySet[RewardModel]:
    """Newest first, each with the number of solutions `scored`."""
    scores = Score.objects.filter(model=OuterRef("pk")).values("model")
    return project.reward_models.annotate(scored=total(scores, Count("*"))).order_by("-pk")


def total(grouped: QuerySet[Any, Any], aggregate: Any) -> Coalesce:
    """An aggregate over a subquery that is grouped by the outer row; 0 where it has no rows."""
    return Coalesce(Subquery(grouped.annotate(total=aggregate).values("total")), 0, output_field=IntegerField())


def _counts(rows: QuerySet[Any], column: str) -> dict[Any, int]:
    return dict(rows.order_by().values_list(column).annotate(count=Count("*")))
