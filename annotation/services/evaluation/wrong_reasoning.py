"""How often a correct final answer rests on a step that is labelled negative."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Exists, FloatField, OuterRef, Subquery
from django.db.models.expressions import RawSQL
from django.utils.text import Truncator

from annotation.core.evaluation import bootstrap
from annotation.core.evaluation.finding import Finding, Table, percent
from annotation.core.plots import Kind, Plot, Series
from annotation.core.progress import Progress
from annotation.core.selection import CONTROL, RANDOM
from annotation.core.words import ModelKind, Outcome, SourceFilter, Split
from annotation.models import Occurrence, Project, Review, RewardModel, Solution
from annotation.reports.verdicts import Verdict, verdicts
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.shared import MissingData, scored_model, whose_labels

_LISTED = 25
_MAX_GENERATORS = 20
_ALL = "All"


class _Judged(NamedTuple):
    verdict: Verdict
    digest: str
    generator: str
    at_random: bool


def run(project: Project, options: EvaluationOptions, progress: Progress) -> Finding:
    model = scored_model(project, options.model, progress) if options.model or project.current_model else None
    whose = whose_labels(project)
    judged = _judged(project)
    suspects = _suspects(project, model) if model and model.kind == ModelKind.PRM else None
    if not judged and not suspects:
        raise MissingData(
            f"No solution with a correct answer has {whose}. Have a round labelled that has a control share or "
            "the strategy random, or import labelled solutions."
        )
    random_picks = [each for each in judged if each.at_random]
    sample = random_picks or judged
    groups: defaultdict[str, list[_Judged]] = defaultdict(list)
    for each in sample:
        groups[each.generator or "(unnamed)"].append(each)
    largest = sorted(sorted(groups, key=lambda name: -len(groups[name]))[:_MAX_GENERATORS])
    overall = _rate(sample, options.seed)
    rates = {name: _rate(groups[name], options.seed) for name in largest}

    kind = "picked at random" if random_picks else "that have labels"
    finding = Finding(
        title="Right answer, wrong reasoning",
        summary=f"Of {len(sample):,} solutions with a correct answer {kind}, {overall['flawed']:,} have a negative "
        f"step: {percent(overall['share'], overall['interval'])}."
        if sample
        else "No solution with a correct answer is labelled yet. These are the ones that the model suspects.",
        basis=f"{whose.capitalize()}, both splits{f'; suspects by the model {model}' if suspects else ''}; "
        f"seed {options.seed}.",
        figures={
            **overall,
            "random_picks": bool(random_picks),
            "seed": options.seed,
            "by_generator": rates,
            "found": [each.digest for each in judged if each.verdict.error is not None],
            "suspected": suspects.solutions if suspects else [],
        },
    )
    if sample:
        finding.plots.append(_plot({_ALL: overall, **rates} if len(rates) > 1 else rates))
    if sample and not random_picks:
        finding.notes.append(
            "None of these was picked at random here, so the share holds for the pool only if the labelled solutions "
            "are a fair sample of it. Rounds picked by score are not. A control share gives a fair estimate."
        )
    finding.tables += filter(None, (_found(judged), suspects))
    return finding


def _judged(project: Project) -> list[_Judged]:
    correct = project.solutions.filter(outcome=Outcome.CORRECT)
    found = {verdict.solution: verdict for verdict in verdicts(correct, SourceFilter(project.label_source))}
    generator = Subquery(Occurrence.objects.filter(solution=OuterRef("pk")).order_by("pk").values("generator")[:1])
    rows = Solution.objects.filter(pk__in=found).order_by("position")
    return [
        _Judged(found[pk], digest, name, reason in (CONTROL, RANDOM))
        for pk, digest, name, reason in rows.values_list("pk", "digest", generator, "item__reason")
    ]


def _rate(sample: list[_Judged], seed: int) -> dict[str, Any]:
    flawed = [each.verdict.error is not None for each in sample]
    share, interval = bootstrap.share(flawed, [each.verdict.problem_key for each in sample], seed)
    return {"solutions": len(sample), "flawed": sum(flawed), "share": share, "interval": interval}


def _plot(rates: dict[str, dict[str, Any]]) -> Plot:
    return Plot(
        title="Correct answers with a negative step",
        kind=Kind.BARS,
        x_label="Generator (solutions)",
        y_label="With a negative step",
        x=[f"{name} ({rate['solutions']:,})" for name, rate in rates.items()],
        series=[Series("Share", [r["share"] for r in rates.values()], [r["interval"] for r in rates.values()])],
        shares=True,
    )


def _found(judged: list[_Judged]) -> Table | None:
    flawed = [each for each in judged if each.verdict.error is not None]
    listed = flawed[:_LISTED]
    texts = dict(
        Solution.objects.filter(pk__in=[e.verdict.solution for e in listed]).values_list("pk", "problem__text")
    )
    rows = [[_excerpt(texts[e.verdict.solution]), e.generator, str((e.verdict.error or 0) + 1)] for e in listed]
    title = f"Labelled, with a negative step: {len(listed):,} of {len(flawed):,}"
    return (
        Table(title, ["Problem", "Generator", "First error in step"], rows, [e.digest for e in listed])
        if rows
        else None
    )


def _suspects(project: Project, model: RewardModel) -> Table | None:
    """Correct, unlabelled and in no round, with a step that the model thinks more likely wrong than not."""
    reviewed = Review.objects.filter(solution=OuterRef("solution"), source="human", counts=True)
    doubted = model.scores.filter(
        ~Exists(reviewed),
        value__lt=0.5,
        steps__isnull=False,
        solution__outcome=Outcome.CORRECT,
        solution__problem__split=Split.TRAIN,
        solution__item=None,
    )
    lowest = RawSQL("SELECT min(p) FROM unnest(annotation_score.steps) p", (), FloatField())
    ranked = doubted.annotate(lowest=lowest).filter(lowest__lt=0.5).order_by("lowest", "solution")
    found = list(ranked.values_list("solution__digest", "solution__problem__text", "steps")[:_LISTED])
    rows = [
        [_excerpt(text), str(steps.index(min(steps)) + 1), f"{min(steps):.3f}"] for _, text, steps in found if steps
    ]
    header = ["Problem", "Weakest step", "Its score"]
    title = f'Unlabelled, and most suspected by "{model}"'
    return Table(title, header, rows, [digest for digest, *_ in found], for_a_round=True) if rows else None


def _excerpt(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(90)
