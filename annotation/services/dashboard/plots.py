"""The dashboard's figures as plots."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date, timedelta

from annotation.core.plots import Kind, Plot, Series, Tone
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE

_RATINGS = ((POSITIVE, "positive", Tone.GOOD), (NEUTRAL, "neutral", Tone.WARN), (NEGATIVE, "negative", Tone.BAD))
_MOST_BARS = 62
_MOST_ROUNDS = 11
_LAST_STEP = 21


def labels_over_time(days: Mapping[date, Counter[int]]) -> Plot:
    """By day, or by a longer unit where the bars would be too thin."""
    unit, names = _time_axis(min(days), max(days)) if days else ("day", [])
    totals: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for day, ratings in days.items():
        totals[_name(day, unit)].update(ratings)
    return Plot(
        title=f"Labels a {unit}",
        kind=Kind.STACKED,
        x_label="Week of" if unit == "week" else unit.capitalize(),
        y_label="New labels",
        x=names,
        series=[Series(name, [totals[x][rating] for x in names], tone=tone) for rating, name, tone in _RATINGS],
    )


def rating_mix(rounds: Mapping[int | None, Counter[int]]) -> Plot:
    latest = sorted(number for number in rounds if number is not None)[-_MOST_ROUNDS:]
    bars = {str(number): rounds[number] for number in latest}
    if len(rounds) > len(bars) or len(bars) > 1:
        bars["all"] = sum(rounds.values(), Counter())
    return Plot(
        title="Rating mix",
        kind=Kind.STACKED,
        x_label="Round",
        y_label="Share of labels",
        x=list(bars),
        series=[
            Series(name, [mix[rating] / mix.total() for mix in bars.values()], tone=tone)
            for rating, name, tone in _RATINGS
        ],
        shares=True,
    )


def first_error_steps(first_errors: Mapping[int | None, int]) -> Plot:
    steps: Counter[int] = Counter()
    for position, count in first_errors.items():
        if position is not None:
            steps[min(position + 1, _LAST_STEP)] += count
    shown = range(1, max(steps, default=0) + 1)
    return Plot(
        title="Where first errors fall",
        kind=Kind.BARS,
        x_label="Step",
        y_label="Reviews",
        x=[f"{step}+" if step == _LAST_STEP else str(step) for step in shown],
        series=[Series("reviews", [steps[step] for step in shown])],
    )


def _time_axis(first: date, last: date) -> tuple[str, list[str]]:
    span = (last - first).days
    units = (("day", 1), ("week", 7), ("month", 28))
    unit, stride = next((entry for entry in units if span < _MOST_BARS * entry[1]), ("year", 365))
    days = [*(first + timedelta(days=offset) for offset in range(0, span, stride)), last]
    return unit, list(dict.fromkeys(_name(day, unit) for day in days))


def _name(day: date, unit: str) -> str:
    start = day - timedelta(days=day.weekday()) if unit == "week" else day
    return start.isoformat()[: {"month": 7, "year": 4}.get(unit)]
