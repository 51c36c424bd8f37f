"""How much was labelled, by whom and how fast, and how long the rounds will take."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from statistics import median
from typing import Any

from django.db import connection
from django.db.models import Count, Min, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from annotation.core.errors import InvalidInput
from annotation.core.summary import Summary
from annotation.core.words import COMPLETE, NEGATIVE, NEUTRAL, POSITIVE, FinishReason, Source
from annotation.models import Project, Review, User
from annotation.models.rounds import RoundState
from annotation.reports.progress import rounds_with_progress

HOUR_MS = 3_600_000
PACE_WINDOW = timedelta(days=7)
TIMED_REVIEWS = 200
_COLUMNS = {POSITIVE: "positives", NEUTRAL: "neutrals", NEGATIVE: "negatives"}

Days = defaultdict[date, Counter[int]]


@dataclass(frozen=True, slots=True)
class Period:
    """Whole days, both ends included. A review belongs to the day on which it was submitted."""

    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise InvalidInput(f"The period starts on {self.since}, after its end on {self.until}. Swap the dates.")

    def reviews(self, project: Project, user: User | None = None) -> QuerySet[Review]:
        reviews = project.reviews.filter(finish_reason__isnull=False)
        if self.since:
            reviews = reviews.filter(finished_at__gte=timezone.make_aware(datetime.combine(self.since, time.min)))
        if self.until:
            reviews = reviews.filter(finished_at__lte=timezone.make_aware(datetime.combine(self.until, time.max)))
        return reviews.filter(user=user) if user else reviews


@dataclass(slots=True)
class Labelling:
    """Each count of labels is by rating."""

    # New ratings, whatever they were for. An imported review with no date is on no day.
    days: Days = field(default_factory=lambda: defaultdict(Counter))
    # The rest is of the reviews that count. None is for reviews outside any round, and for those with no error.
    rounds: defaultdict[int | None, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    first_errors: Counter[int | None] = field(default_factory=Counter)


def labelling(reviews: QuerySet[Review]) -> Labelling:
    # A ruling repeats the labels of the reviews that it decides between.
    reviews, found = reviews.filter(adjudicated=False), Labelling()
    sums = [Sum(prefix + column) for prefix in ("", "carried_") for column in _COLUMNS.values()]
    for day, round_, counts, *totals in reviews.values_list(TruncDate("finished_at"), "round", "counts").annotate(
        *sums
    ):
        given, carried = (Counter(dict(zip(_COLUMNS, half, strict=True))) for half in (totals[:3], totals[3:]))
        if day and given - carried:
            found.days[day] += given - carried
        if counts and given.total():
            found.rounds[round_] += given
    complete = reviews.filter(counts=True, finish_reason__in=COMPLETE)
    # A review whose error is in a candidate step names no step of the solution.
    named = complete.exclude(finish_reason=FinishReason.FOUND_ERROR, first_error=None)
    found.first_errors.update(dict(named.values_list("first_error").annotate(count=Count("*"))))
    return found


@dataclass(frozen=True, slots=True)
class Effort:
    """All of a person's submitted work, whether or not its labels count."""

    name: str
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
    elapsed_hours: float = 0
    # None where the person's client measured none.
    active_hours: float | None = None
    # The median over their reviews, without carried ratings and the time on those.
    seconds_a_rating: float | None = None


_EFFORT = f"""
    SELECT annotator, count(*) FILTER (WHERE NOT adjudicated),
        count(*) FILTER (WHERE quality_control AND NOT screening), count(*) FILTER (WHERE screening),
        count(*) FILTER (WHERE late), count(*) FILTER (WHERE adjudicated), sum(ratings)::bigint, sum(carried)::bigint,
        coalesce(sum(elapsed_ms), 0)::float / {HOUR_MS},
        (sum(active_ms) FILTER (WHERE NOT adjudicated))::float / {HOUR_MS},
        percentile_cont(0.5) WITHIN GROUP (ORDER BY (elapsed_ms - carried_ms)::float / 1000 / nullif(ratings, 0))
    FROM ({{reviews}}) review, LATERAL (
        SELECT carried_positives + carried_neutrals + carried_negatives AS repeated
    ) given, LATERAL (
        SELECT CASE WHEN adjudicated THEN 0 ELSE positives + neutrals + negatives - repeated END AS ratings,
            CASE WHEN adjudicated THEN 0 ELSE repeated END AS carried
    ) labels
    GROUP BY annotator
"""


def efforts(reviews: QuerySet[Review]) -> dict[str, Effort]:
    """By name. Imported reviews were not made here, so they are nobody's hours."""
    made_here = reviews.filter(source=Source.HUMAN, import_key=None)
    columns = ("annotator", "quality_control", "screening", "late", "adjudicated", "elapsed_ms", *Summary._fields)
    sql, parameters = made_here.values(*columns).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_EFFORT.format(reviews=sql), parameters)
        return {row[0]: Effort(*row) for row in cursor.fetchall()}


@dataclass(frozen=True, slots=True)
class Forecast:
    number: int
    state: str
    wanted: int
    done: int
    # People's hours, at the median time of the latest reviews.
    hours_left: float | None
    # Calendar days at the last week's pace, the rounds that are served first included. None while paused.
    days_left: float | None


def forecasts(project: Project) -> list[Forecast]:
    """The rounds that are not closed and have work left, in the order that they are served."""
    work = project.reviews.filter(assignment__isnull=False, finished_at__isnull=False)
    work = work.filter(quality_control=False, screening=False)
    times = work.filter(elapsed_ms__isnull=False).order_by("-pk").values_list("elapsed_ms", flat=True)[:TIMED_REVIEWS]
    hours = median(filter(None, times)) / HOUR_MS if any(times) else None
    now = timezone.now()
    recent = work.filter(finished_at__gte=now - PACE_WINDOW).aggregate(count=Count("*"), first=Min("finished_at"))
    # At least a day, since an hour's burst does not go on all night.
    pace = recent["count"] / max((now - recent["first"]) / timedelta(days=1), 1) if recent["count"] else None
    rounds: QuerySet[Any] = rounds_with_progress(project).exclude(state=RoundState.CLOSED)
    found, ahead = [], 0
    for number, state, wanted, done in rounds.order_by("-priority", "number").values_list(
        "number", "state", "wanted", "done"
    ):
        if (left := wanted - done) > 0:
            served = state == RoundState.OPEN
            ahead += left if served else 0
            days = ahead / pace if pace and served else None
            found.append(Forecast(number, state, wanted, done, hours and left * hours, days))
    return found
