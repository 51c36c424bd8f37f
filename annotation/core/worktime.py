"""How much of the time that a client reports is believed, and to which days it belongs."""

from collections.abc import Iterator, Sequence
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


def spans_of(
    spent: Spent, *, free_from: datetime, now: datetime, ago_ms: int, longest_pause: timedelta, first_open_day: date
) -> list[Span]:
    """A span for each day of the time that fits between `free_from` and `now`.

    `free_from` is no earlier than the end of the person's last span, so nobody is in two places at once.
    Time on a day whose hours have been exported goes to the first day whose hours have not.
    """
    elapsed = max(spent.elapsed_ms, spent.active_ms or 0)
    if spent.active_ms is not None:
        elapsed = min(elapsed, spent.active_ms + longest_pause // _MS)
    room = max((now - free_from) // _MS, 0)
    elapsed = min(elapsed, room)
    active = None if spent.active_ms is None else min(spent.active_ms, elapsed)
    ended = now - min(ago_ms + _SLACK // _MS, room - elapsed) * _MS
    spans = []
    # Backwards, because a pause ends with the sign of life that sends its time.
    for day, end, length in _days_back(ended, elapsed):
        share = None if active is None else min(active, length)
        spans.append(Span(max(day, first_open_day), end, length, share))
        active = None if active is None else active - min(active, length)
    return spans[::-1]


def _days_back(ended: datetime, elapsed_ms: int) -> Iterator[tuple[date, datetime, int]]:
    while True:
        day = ended.astimezone(UTC).date() if not elapsed_ms else (ended - _MS).astimezone(UTC).date()
        midnight = datetime.combine(day, time.min, UTC)
        length = min(elapsed_ms, (ended - midnight) // _MS)
        yield day, ended, length
        ended, elapsed_ms = midnight, elapsed_ms - length
        if not elapsed_ms:
            return
