"""How much was labelled, and how long the rounds will take."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from statistics import median

from django.db.models import Count, Min, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from annotation.core.round_status import Phase
from annotation.core.vocabulary import COMPLETE, NEGATIVE, NEUTRAL, POSITIVE, FinishReason, Source
from annotation.models import Project, Review
from annotation.models.rounds import RoundState
from annotation.queries.round_status import round_statuses
from annotation.services.dashboard.queries.hours import HOUR_MS

PACE_WINDOW = timedelta(days=7)
TIMED_REVIEWS = 200
_COLUMNS = {POSITIVE: "positives", NEUTRAL: "neutrals", NEGATIVE: "negatives"}

Days = defaultdict[date, Counter[int]]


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
    complete = reviews.filter(counts=True, mixed=False, finish_reason__in=COMPLETE)
    # A review whose error is in a candidate step names no step of the solution.
    named = complete.exclude(finish_reason=FinishReason.FOUND_ERROR, first_error=None)
    found.first_errors.update(dict(named.values_list("first_error").annotate(count=Count("*"))))
    return found


@dataclass(frozen=True, slots=True)
class Forecast:
    number: int
    state: str
    phase: Phase
    reason: str
    wanted: int
    done: int
    # People's hours, at the median time of the latest reviews.
    hours_left: float | None
    # Calendar days at the last week's pace, the rounds that are served first included. None while paused or stuck.
    days_left: float | None


def forecasts(project: Project) -> list[Forecast]:
    """The rounds that are not closed and have work left, in the order that they are served."""
    work = project.reviews.filter(assignment__isnull=False, finished_at__isnull=False)
    work = work.filter(source=Source.HUMAN, quality_control=False, screening=False)
    times = work.filter(elapsed_ms__isnull=False).order_by("-pk").values_list("elapsed_ms", flat=True)[:TIMED_REVIEWS]
    hours = median(filter(None, times)) / HOUR_MS if any(times) else None
    now = timezone.now()
    recent = work.filter(finished_at__gte=now - PACE_WINDOW).aggregate(count=Count("*"), first=Min("finished_at"))
    # At least a day, since an hour's burst does not go on all night.
    pace = recent["count"] / max((now - recent["first"]) / timedelta(days=1), 1) if recent["count"] else None
    rounds = project.rounds.exclude(state=RoundState.CLOSED).order_by("-priority", "number")
    states = dict(rounds.values_list("number", "state"))
    statuses = {status.number: status for status in round_statuses(project, states)}
    found, ahead = [], 0
    for number, state in states.items():
        status = statuses[number]
        if left := status.wanted - status.done:
            served = status.phase in (Phase.OPEN, Phase.HELD)
            ahead += left if served else 0
            days = ahead / pace if pace and served else None
            found.append(
                Forecast(
                    number, state, status.phase, status.reason, status.wanted, status.done, hours and left * hours, days
                )
            )
    return found
