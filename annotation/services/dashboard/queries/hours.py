"""Each person's work and hours in a period, from the ledger alone."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Aggregate, Count, F, FloatField, Q, QuerySet, Sum
from django.db.models.functions import Cast, NullIf

from annotation.models import Project, Submission, TimeSpan, User
from annotation.models.ledger import SubmissionKind
from annotation.queries.days import Period

HOUR_MS = 3_600_000


@dataclass(frozen=True, slots=True)
class Effort:
    """All of a person's work, whether or not its labels count."""

    name: str
    # Each on the day when it was first submitted.
    reviews: int = 0
    # Among the reviews.
    gold_reviews: int = 0
    screening_reviews: int = 0
    late_reviews: int = 0
    # Apart from the reviews. They are not timed.
    rulings: int = 0
    # New ratings, and those that were only carried over.
    ratings: int = 0
    carried: int = 0
    # On submitted work, drafts and skipped solutions alike.
    elapsed_hours: float = 0
    # None where the person's client measured none.
    active_hours: float | None = None
    # The median over their reviews, without carried ratings and the time on those.
    seconds_a_rating: float | None = None


class _Median(Aggregate):
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = FloatField()


def efforts(project: Project, period: Period, user: User | None = None) -> dict[str, Effort]:
    """By name. Imported reviews and those of models are nobody's work."""

    def by_name(entries: QuerySet[Any]) -> QuerySet[Any, Any]:
        wanted = {"user": user, "day__gte": period.since, "day__lte": period.until}
        given = {lookup: value for lookup, value in wanted.items() if value}
        return entries.filter(project=project, **given).values(name=F("annotator"))

    submitted = by_name(Submission.objects.all()).annotate(
        reviews=Count("pk", filter=~Q(kind__in=(SubmissionKind.REVISION, SubmissionKind.RULING))),
        gold_reviews=Count("pk", filter=Q(kind=SubmissionKind.GOLD)),
        screening_reviews=Count("pk", filter=Q(kind=SubmissionKind.SCREENING)),
        late_reviews=Count("pk", filter=Q(late=True)),
        rulings=Count("pk", filter=Q(kind=SubmissionKind.RULING)),
        seconds_a_rating=_Median(Cast("rating_ms", FloatField()) / 1000 / NullIf("ratings", 0)),
        ratings=Sum("ratings"),
        carried=Sum("carried"),
    )
    figures = {row["name"]: row for row in submitted}
    for row in by_name(TimeSpan.objects.all()).annotate(elapsed=Sum("elapsed_ms"), active=Sum("active_ms")):
        if row["elapsed"] or row["name"] in figures:
            figures.setdefault(row["name"], {"name": row["name"]}).update(
                elapsed_hours=row["elapsed"] / HOUR_MS,
                active_hours=None if row["active"] is None else row["active"] / HOUR_MS,
            )
    return {name: Effort(**row) for name, row in figures.items()}
