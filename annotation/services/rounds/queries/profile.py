"""How a round's picks differ from the pool that they came from."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import QuerySet, Value

from annotation.core.plots import Kind, Plot, Series, Tone
from annotation.core.vocabulary import Outcome
from annotation.db.planner import reading_everything
from annotation.models import Solution

# Each group's name, with the fewest steps that it takes.
_LENGTHS = {"1-2": 0, "3-4": 3, "5-6": 5, "7-9": 7, "10-14": 10, "15-24": 15, "25+": 25}
_DIFFICULTIES = ("none", "under half", "half or more", "all", "ungraded")
_COLUMNS = ("problem", "outcome", "step_count")
# A difficulty is its place in `_DIFFICULTIES`.
_GROUPS = """
    WITH graded AS (
        SELECT problem, count(*) AS total, count(*) FILTER (WHERE outcome <> 'correct') AS missed
        FROM ({everything}) solution WHERE outcome <> 'unknown' GROUP BY problem
    )
    SELECT part, outcome, step_count,
        coalesce((missed > 0)::int + (2 * missed >= total)::int + (missed = total)::int, -1), count(*)
    FROM ({parts}) solution LEFT JOIN graded USING (problem) GROUP BY 1, 2, 3, 4
"""


@dataclass(frozen=True, slots=True)
class Profile:
    solutions: int
    mean_steps: float
    outcomes: dict[str, int]
    lengths: dict[str, int]
    # By how many of the problem's graded solutions miss the answer.
    difficulties: dict[str, int]


def profiles(everything: QuerySet[Solution], *parts: QuerySet[Solution]) -> list[Profile]:
    """A problem's difficulty is measured on `everything`, so that it is the same in each part."""
    selects = (part.order_by().values(*_COLUMNS, part=Value(n)) for n, part in enumerate(parts))
    queries = [rows.query.sql_with_params() for rows in (everything.order_by().values(*_COLUMNS), *selects)]
    graded, *chosen = (sql for sql, _ in queries)
    with reading_everything(), connection.cursor() as cursor:
        statement = _GROUPS.format(everything=graded, parts=" UNION ALL ".join(chosen))
        cursor.execute(statement, [value for _, values in queries for value in values])
        groups = cursor.fetchall()
    return [_profile([group for part, *group in groups if part == n]) for n in range(len(parts))]


def profile_plots(picks: Profile, pool: Profile) -> list[Plot]:
    def plot(title: str, x_label: str, picked: dict[str, int], pooled: dict[str, int]) -> Plot:
        groups = [group for group in pooled if pooled[group] or picked[group]]
        series = [
            Series("Picks", [picked[group] / max(picks.solutions, 1) for group in groups], tone=Tone.ACCENT),
            Series("Pool", [pooled[group] / pool.solutions for group in groups], tone=Tone.MUTED),
        ]
        return Plot(
            title=title, kind=Kind.BARS, x_label=x_label, y_label="Solutions", x=groups, series=series, shares=True
        )

    return [
        plot("By length", "Steps", picks.lengths, pool.lengths),
        plot("By difficulty", "The problem's solutions that miss the answer", picks.difficulties, pool.difficulties),
    ]


def _profile(groups: list[list[Any]]) -> Profile:
    outcomes: Counter[str] = Counter(dict.fromkeys(map(str, Outcome), 0))
    lengths: Counter[str] = Counter(dict.fromkeys(_LENGTHS, 0))
    difficulties: Counter[str] = Counter(dict.fromkeys(_DIFFICULTIES, 0))
    names, starts, steps = list(_LENGTHS), list(_LENGTHS.values()), 0
    for outcome, step_count, difficulty, count in groups:
        outcomes[outcome] += count
        lengths[names[bisect_right(starts, step_count) - 1]] += count
        steps += step_count * count
        difficulties[_DIFFICULTIES[difficulty]] += count
    total = outcomes.total()
    return Profile(total, steps / max(total, 1), dict(outcomes), dict(lengths), dict(difficulties))
