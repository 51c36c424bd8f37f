"""How much of the time that a client reports is believed, and to which days it belongs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from annotation.core.labels import Label, same_judgement

_MS = timedelta(milliseconds=1)
# A span is put up to this much earlier than it arrives, so that one slow request takes no time from the next.
_SLACK = timedelta(seconds=30)


@dataclass(frozen=True, slots=True)
class Clock:
    """All the time that one client has counted on one assignment. Only its growth is booked, so a resend adds none."""

    clock: str
    elapsed_ms: int
    active_ms: int | None = None
    # How long ago it last counted.
    ago_ms: int = 0


class Spent(NamedTuple):
    elapsed_ms: int
    # None where the client measures none.
    active_ms: int | None = None


class Span(NamedTuple):
    day: date
    ended_at: datetime
    elapsed_ms: int
    active_ms: int | None


def clock_growth(clock: Clock, before: Spent) -> Spent:
    active = None if clock.active_ms is None else max(clock.active_ms - (before.active_ms or 0), 0)
    return Spent(max(clock.elapsed_ms - before.elapsed_ms, 0), active)


def label_growth(before: Sequence[Label], after: Sequence[Label]) -> Spent | None:
    """For a client that has no clock but times its labels. None if it times none."""
    if all(label.elapsed_ms is None and label.active_ms is None for label in (*before, *after)):
        return None
    stored = {(label.position, label.candidate): label for label in before}
    elapsed = active = 0
    for label in after:
        old = stored.get((label.position, label.candidate), Label(label.position, None))
        anew = not same_judgement([old], [label])
        elapsed += _growth(old.elapsed_ms or 0, label.elapsed_ms or 0, anew=anew)
        active += _growth(old.active_ms or 0, label.active_ms or 0, anew=anew)
    return Spent(elapsed, active if any(label.active_ms is not None for label in after) else None)


def _growth(old: int, new: int, *, anew: bool) -> int:
    """A step's time is a running total. A smaller one with another rating can only have been counted afresh."""
    return new - old if new >= old else new if anew else 0


def believed(spent: Spent, longest_pause: timedelta) -> Spent:
    """Elapsed time is no less than active time, and no more than one pause longer."""
    if spent.active_ms is None:
        return spent
    return Spent(min(max(spent.elapsed_ms, spent.active_ms), spent.active_ms + longest_pause // _MS), spent.active_ms)


def earliest_start(spent: Spent, ended: datetime, handed_out: datetime) -> datetime:
    return ended - min(spent.elapsed_ms * _MS + _SLACK, ended - handed_out)


def spans_of(
    spent: Spent, *, start: datetime, until: datetime, booked: Sequence[tuple[datetime, datetime]], first_open_day: date
) -> list[Span]:
    """As much of the time as fits from `start` to `until` beside the person's `booked` spans, which are in order.

    So nobody is in two places at once. Time on a day whose hours have been exported goes to the first open day.
    """
    pieces: list[tuple[datetime, int]] = []
    left = spent.elapsed_ms
    for busy_from, busy_until in (*booked, (until, until)):
        while left and (room := (min(busy_from, until, midnight := _next_midnight(start)) - start) // _MS) >= 0:
            if length := min(left, room):
                pieces.append((start, length))
                left -= length
            if midnight > min(busy_from, until):
                break
            start = midnight
        start = max(start, busy_until)
    spans, active = [], spent.active_ms
    # Backwards, because a pause ends with the sign of life that sends its time.
    for began, length in reversed(pieces):
        share = None if active is None else min(active, length)
        spans.append(Span(max(began.astimezone(UTC).date(), first_open_day), began + length * _MS, length, share))
        active = None if active is None else active - min(active, length)
    return spans[::-1]


def _next_midnight(moment: datetime) -> datetime:
    return datetime.combine(moment.astimezone(UTC).date() + timedelta(days=1), time.min, UTC)
