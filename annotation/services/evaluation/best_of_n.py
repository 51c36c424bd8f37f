"""Accuracy against N, when a reward model or a vote picks one of N solutions."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.core.evaluation import bootstrap
from annotation.core.evaluation.answers import group_answers
from annotation.core.evaluation.best_of_n import best_scored, oracle, voted
from annotation.core.evaluation.bootstrap import Estimate, Floats
from annotation.core.evaluation.finding import TOO_FEW, Finding, Table, percent, too_few
from annotation.core.evaluation.sizes import among, borne_out, doubling, size_notes
from annotation.core.grading import Grader
from annotation.core.nouns import counted
from annotation.core.plots import Kind, Plot, Series
from annotation.core.progress import Progress, part
from annotation.core.shares import enough
from annotation.core.words import GraderName, ModelKind, Outcome
from annotation.models import Project, RewardModel
from annotation.reports.evaluation import Sample, empty_samples, sample_counts, samples_of
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.shared import MissingData, overlap_notes, scored_model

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
_HEADLINE = ("prm", "orm", "majority", "weighted", "oracle")
_RULES = {"prm": "product", "prm_min": "minimum", "prm_strict": "strict_product", "prm_min_strict": "strict_minimum"}
# About how many pairs of answers may go to the grader, over all problems.
_PAIRS = 1500
_MAX_GROUPS = 30
_READ_AHEAD = 8

Curves = dict[str, Floats]


@dataclass(frozen=True, slots=True)
class _Result:
    key: str
    samples: int
    # The methods for which it has a score, or that need none.
    given: set[str]
    pass_rate: float
    curves: Curves


class _Sizes(NamedTuple):
    # The curves have a point for each of `computed`. Programs get those that were asked for.
    computed: list[int]
    asked: list[int]
    shown: list[int]

    @property
    def last(self) -> int:
        """The place in a curve of the largest N that is shown."""
        return self.computed.index(self.shown[-1])


def run(project: Project, options: EvaluationOptions, progress: Progress) -> Finding:
    model = scored_model(project, options.model, part(progress, 0, 0.2))
    orm = scored_model(project, options.orm, part(progress, 0.2, 0.3)) if options.orm else None
    if model.kind == ModelKind.ORM and orm:
        raise MissingData(f'"{model}" is an ORM itself. Name a PRM as the model, or leave the second one out.')
    problems = project.problems.filter(split=options.split)
    empty = empty_samples(problems)
    counts = sample_counts(problems.filter(pk__in=model.scores.values("solution__problem")), empty)
    asked = sorted(set(options.n)) or doubling(max(counts, default=1))
    computed = sorted({1, *asked, *borne_out(asked, counts)})
    ids = list(problems.order_by("position").values_list("pk", flat=True))

    results: list[_Result] = []
    groups: defaultdict[str, list[_Result]] = defaultdict(list)
    left_out: Counter[str] = Counter()
    with Grader(GraderName(project.grader)) as grader, ThreadPoolExecutor(1) as thread:
        compared = max(3, int((2 * _PAIRS / max(len(ids), 1)) ** 0.5))
        squash = model.kind == ModelKind.ORM and model.scores.exclude(value__range=(0, 1)).exists()
        judge = _Judge(model, computed, grader, options.seed, compared, squash)

        def take(samples: list[Sample]) -> None:
            if fault := _fault(samples, model):
                left_out[fault] += 1
                return
            results.append(judge(samples))
            left_out.update(_remarks(samples))
            values = dict.fromkeys(sample.group for sample in samples) if options.by else {}
            for value in values:
                own = [sample for sample in samples if sample.group == value]
                groups["(none)" if value is None else value].append(results[-1] if len(values) == 1 else judge(own))

        # Postgres reads the next problems while a thread works through these, in order.
        pending: deque[Future[None]] = deque()
        for index, problem_id in enumerate(ids):
            progress(0.3 + 0.7 * index / len(ids), "Picking the best of N")
            pending.append(thread.submit(take, samples_of(problem_id, empty[problem_id], model, orm, options.by)))
            while pending and (len(pending) > _READ_AHEAD or index == len(ids) - 1):
                pending.popleft().result()
    if not any(model.kind in result.given for result in results):
        raise MissingData(
            f'No {options.split} problem has a reference answer and solutions that "{model}" has scored. '
            "To hold problems out, import them, or your file again, with a test share, and then train anew. "
            "Or evaluate the other split."
        )

    # Problems were left out on the way, so the pool may bear out less than it seemed to.
    limit = borne_out(asked, [result.samples for result in results])[-1]
    sizes = _Sizes(computed, asked, [n for n in borne_out(asked, counts) if n <= limit] or [1])
    methods = [name for name in TITLES if _all_have(results, name)]
    curves = {name: _means(results, name, options.seed) for name in methods}
    finding = _present(model, orm, options, sizes, results, curves)
    finding.notes += [f"{what}: {count:,}." for what, count in left_out.items()]
    quintiles = _quintiles(results)
    for name, title, parts in (("by_difficulty", "difficulty", quintiles), ("by_field", options.by, groups)):
        if parts:
            _add_breakdown(
                finding, name, title or "", parts, [m for m in methods if m in _HEADLINE], sizes, options.seed
            )
    return finding


@dataclass(frozen=True, slots=True)
class _Judge:
    model: RewardModel
    sizes: list[int]
    grader: Grader
    seed: int
    compared: int
    # The model's scores are on a scale of their own, so a logistic curve turns them into the weights of votes.
    squash: bool

    def __call__(self, samples: Sequence[Sample]) -> _Result:
        columns = dict(zip(Sample._fields, zip(*samples, strict=True), strict=True))
        outcomes = np.array(columns["outcome"])
        correct, answered = outcomes == Outcome.CORRECT, outcomes != Outcome.NO_ANSWER
        given = {"oracle", "majority", "weighted"}
        curves = {"oracle": oracle(correct, self.sizes)}
        rules = {"orm": "product"} if self.model.kind == ModelKind.ORM else {**_RULES, "orm": "orm"}
        for method, column in rules.items():
            scores = np.array(columns[column], dtype=float)
            if not np.isnan(scores).all():
                given.add(method)
            # Where nothing was answered every pick fails, with scores or without.
            if method in given or not answered.any():
                curves[method] = best_scored(scores, answered, correct, self.sizes)

        weights = np.array(columns["value"], dtype=float)
        if self.squash:
            weights = (1 + np.tanh(weights / 2)) / 2
        answers, right = group_answers(columns["final_answer"], columns["outcome"], self.grader, compared=self.compared)
        key = samples[0].problem_key
        generator = np.random.default_rng([self.seed, int(key[:8], 16)])
        votes = voted(answers, right, [np.ones(len(samples)), np.nan_to_num(weights)], self.sizes, generator)
        curves["majority"], curves["weighted"] = votes
        return _Result(key, len(samples), given, float(correct.mean()), curves)


def _fault(samples: Sequence[Sample], model: RewardModel) -> str | None:
    if not samples:
        return "Problems left out for having no solutions"
    if not any(sample.outcome in (Outcome.CORRECT, Outcome.WRONG) for sample in samples) and any(
        sample.outcome == Outcome.UNKNOWN for sample in samples
    ):
        return "Problems left out because no answer to them could be graded"
    if all(sample.product is None for sample in samples) and any(s.outcome != Outcome.NO_ANSWER for s in samples):
        return f'Problems left out because "{model}" has scored none of their solutions'
    return None


def _remarks(samples: Sequence[Sample]) -> list[str]:
    unknown = ["Solutions whose outcome is unknown, counted as not correct" for s in samples if s.outcome == "unknown"]
    unscored = [s for s in samples if s.product is None and s.outcome != Outcome.NO_ANSWER]
    return [
        *unknown,
        *("Samples that are empty or give no answer, counted as draws" for s in samples if s.outcome == "no_answer"),
        *("Solutions without a score, ranked below those with one" for _ in unscored),
    ]


def _all_have(results: Sequence[_Result], method: str) -> bool:
    return all(method in result.curves for result in results) and any(method in result.given for result in results)


def _means(results: Sequence[_Result], method: str, seed: int) -> list[Estimate]:
    return bootstrap.means(np.array([result.curves[method] for result in results]), seed)


def _quintiles(results: list[_Result]) -> dict[str, list[_Result]]:
    """By the generator's pass rate, as in the paper. Ties fall by a hash of the problem."""
    if len(results) < 5:
        return {}
    ranked = sorted(results, key=lambda result: (-result.pass_rate, result.key))
    names = ("1 (easiest)", "2", "3", "4", "5 (hardest)")
    return {name: ranked[i * len(ranked) // 5 : (i + 1) * len(ranked) // 5] for i, name in enumerate(names)}


def _present(
    model: RewardModel,
    orm: RewardModel | None,
    options: EvaluationOptions,
    sizes: _Sizes,
    results: list[_Result],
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
        plots=[plot("Best of N", _HEADLINE)] if enough(len(results)) else [],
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


def _add_breakdown(
    finding: Finding,
    name: str,
    title: str,
    parts: dict[str, list[_Result]],
    methods: list[str],
    sizes: _Sizes,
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
    last = {value: {m: _means(parts[value], m, seed)[sizes.last] for m in methods} for value in shown}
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
