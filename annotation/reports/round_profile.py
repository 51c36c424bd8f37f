"""How a round's picks differ from the pool that they came from."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from annotation.core.plots import Kind, Plot, Series, Tone
from annotation.core.words import Outcome
from annotation.models import Solution

# Each group's name, with the fewest steps that it takes.
_LENGTHS = {"1-2": 0, "3-4": 3, "5-6": 5, "7-9": 7, "10-14": 10, "15-24": 15, "25+": 25}
_DIFFICULTIES = ("none", "under half", "half or more", "all", "ungraded")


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
    graded = everything.exclude(outcome=Outcome.UNKNOWN).order_by().values_list("problem")
    counted = graded.annotate(total=Count("pk"), missed=Count("pk", filter=~Q(outcome=Outcome.CORRECT)))
    difficulty = {problem: _difficulty(missed, total) for problem, total, missed in counted.iterator()}
    return [_profile(part.order_by(), difficulty) for part in parts]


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


def _difficulty(missed: int, total: int) -> str:
    return _DIFFICULTIES[(missed > 0) + (2 * missed >= total) + (missed == total)]


def _profile(solutions: QuerySet[Solution], difficulty: dict[int, str]) -> Profile:
    outcomes: Counter[str] = Counter(dict.fromkeys(map(str, Outcome), 0))
    lengths: Counter[str] = Counter(dict.fromkeys(_LENGTHS, 0))
    difficulties: Counter[str] = Counter(dict.fromkeys(_DIFFICULTIES, 0))
    names, starts, steps = list(_LENGTHS), list(_LENGTHS.values()), 0
    for outcome, step_count, count in solutions.values_list("outcome", "step_count").annotate(Count("pk")):
        outcomes[outcome] += count
        lengths[names[bisect_right(starts, step_count) - 1]] += count
        steps += step_count * count
    for problem, count in solutions.values_list("problem").annotate(Count("pk")).iterator():
        difficulties[difficulty.get(problem, _DIFFICULTIES[-1])] += count
    total = outcomes.total()
    return Profile(total, steps / max(total, 1), dict(outcomes), dict(lengths), dict(difficulties))
