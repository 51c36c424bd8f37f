"""Turns the problems' best-of-N curves into a summary, plots and tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotation.core.evaluation import bootstrap
from annotation.core.evaluation.bootstrap import Estimate
from annotation.core.evaluation.finding import TOO_FEW, Finding, Table, percent, too_few
from annotation.core.evaluation.sizes import among, size_notes
from annotation.core.nouns import counted
from annotation.core.plots import Kind, Plot, Series
from annotation.core.shares import enough
from annotation.models import RewardModel
from annotation.services.evaluation.best_of_n_curves import _RULES, ProblemCurves
from annotation.services.evaluation.inputs import overlap_notes
from annotation.services.evaluation.options import EvaluationOptions

TITLES = {
    "prm": "PRM",
    "orm": "ORM",
    "majority": "Majority vote",
    "weighted": "Weighted vote",
    "oracle": "Oracle",
    "prm_min": "PRM, minimum",
    "prm_strict": "PRM, neutral as negative",
    "prm_min_strict": "PRM, minimum, neutral as negative",
}

HEADLINE = ("prm", "orm", "majority", "weighted", "oracle")

_MAX_GROUPS = 30


class Sizes(NamedTuple):
    # The curves have a point for each of `computed`. Programs get those that were asked for.
    computed: list[int]
    asked: list[int]
    shown: list[int]

    @property
    def last(self) -> int:
        """The place in a curve of the largest N that is shown."""
        return self.computed.index(self.shown[-1])


def mean_curve(results: Sequence[ProblemCurves], method: str, seed: int) -> list[Estimate]:
    return bootstrap.means(np.array([result.curves[method] for result in results]), seed)


def quintiles_of(results: list[ProblemCurves]) -> dict[str, list[ProblemCurves]]:
    """By the generator's pass rate, as in the paper. Ties fall by a hash of the problem."""
    if len(results) < 5:
        return {}
    ranked = sorted(results, key=lambda result: (-result.pass_rate, result.key))
    names = ("1 (easiest)", "2", "3", "4", "5 (hardest)")
    return {name: ranked[i * len(ranked) // 5 : (i + 1) * len(ranked) // 5] for i, name in enumerate(names)}


def summarise(
    model: RewardModel,
    orm: RewardModel | None,
    options: EvaluationOptions,
    sizes: Sizes,
    results: list[ProblemCurves],
    curves: dict[str, list[Estimate]],
) -> Finding:
    points = {name: dict(zip(sizes.computed, curve, strict=True)) for name, curve in curves.items()}

    def plot(title: str, methods: Sequence[str]) -> Plot:
        shown = {name: [points[name][n] for n in sizes.shown] for name in methods if name in points}
        series = [Series(TITLES[name], [p.value for p in c], [p.interval for p in c]) for name, c in shown.items()]
        return Plot(
            title=title,
            kind=Kind.LINES,
            x_label="N, solutions a problem",
            y_label="Problems solved",
            x=sizes.shown,
            series=series,
            log_x=True,
            shares=True,
        )

    own, compared_with = model.kind, f' and ORM "{orm}"' if orm else ""
    last, counts = sizes.last, [result.samples for result in results]
    (gain,) = bootstrap.means(
        np.array([[r.curves[own][last] - r.curves["majority"][last]] for r in results]), options.seed
    )
    problems = counted(len(results), f"{options.split} problem")
    finding = Finding(
        title="Best of N",
        summary=f'{among(sizes.shown[-1], counts)}, "{model}" picks a correct one for {percent(*curves[own][last])} '
        f"of {problems}. Majority vote reaches {percent(curves['majority'][last].value)}, and a perfect picker "
        f"{percent(curves['oracle'][last].value)}. The model's gain over the vote is {percent(*gain)}."
        if enough(len(results))
        else f"{too_few(problems)} Import or hold out more.",
        basis=f'Model "{model}"{compared_with}; {problems} with {counted(sum(counts), "solution")}, '
        f"counting copies; seed {options.seed}. All but the votes are exact.",
        plots=[plot("Best of N", HEADLINE)] if enough(len(results)) else [],
        figures={
            "model": model.name,
            "orm": orm.name if orm else None,
            "split": options.split,
            "seed": options.seed,
            "problems": len(results),
            "solutions": sum(counts),
            "largest_n": sizes.shown[-1],
            "accuracy": {m: {str(n): c[n].value for n in sizes.asked} for m, c in points.items()},
            "intervals": {m: {str(n): c[n].interval for n in sizes.asked} for m, c in points.items()},
        },
    )
    if "prm_min" in curves and finding.plots:
        finding.plots.append(plot("Ways to combine step scores", list(_RULES)))
    for scorer in filter(None, (model, orm)):
        finding.notes += overlap_notes(scorer, [result.key for result in results])
    if orm and "orm" not in curves:
        finding.notes.append(f'"{orm}" is left out, because it has scored nothing of some of these problems.')
    finding.notes += size_notes(sizes.asked, sizes.shown, counts)
    return finding


def add_breakdown(
    finding: Finding,
    name: str,
    title: str,
    parts: dict[str, list[ProblemCurves]],
    methods: list[str],
    sizes: Sizes,
    seed: int,
) -> None:
    shown = sorted(sorted(parts, key=lambda value: -len(parts[value]))[:_MAX_GROUPS])
    if len(shown) < len(parts):
        finding.notes.append(f'"{title}" has {len(parts):,} values. The {_MAX_GROUPS} with most problems are shown.')
    if shown == ["(none)"]:
        finding.notes.append(f'No solution or problem has the field "{title}". A native export shows the fields.')
        return
    # A group's own solutions may lack a score that the problem's others have.
    methods = [m for m in methods if all(m in result.curves for value in shown for result in parts[value])]
    last = {value: {m: mean_curve(parts[value], m, seed)[sizes.last] for m in methods} for value in shown}
    finding.figures[name] = {
        value: {"problems": len(parts[value]), "accuracy": {m: last[value][m].value for m in methods}}
        for value in shown
    }
    cells = {
        value: [percent(*last[value][m]) if enough(len(parts[value])) else TOO_FEW for m in methods] for value in shown
    }
    finding.tables.append(
        Table(
            f"Best of {sizes.shown[-1]:,} by {title}",
            [title.capitalize(), "Problems", *(TITLES[m] for m in methods)],
            [[value, f"{len(parts[value]):,}", *cells[value]] for value in shown],
        )
    )
