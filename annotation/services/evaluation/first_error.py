"""Whether a PRM names the same first error as the labels do."""

from dataclasses import dataclass
from typing import Any

from annotation.core.evaluation.bootstrap import Estimate
from annotation.core.evaluation.finding import Finding, Table, decimal, percent
from annotation.core.evaluation.step_measures import StepMeasures
from annotation.core.first_error import Case, best_threshold
from annotation.core.plots import Kind, Plot, Series, Tone
from annotation.core.progress import Progress, part
from annotation.core.words import ModelKind, SourceFilter, Split
from annotation.models import Project, RewardModel
from annotation.reports.verdicts import Verdict, scores_of, verdicts
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.shared import MissingData, overlap_notes, scored_model, whose_labels

_UNTUNED = 0.5
# Of each kind, with an error and without, to choose a threshold from.
_ENOUGH_TO_TUNE = 5
_MAX_MODELS = 12


@dataclass(frozen=True, slots=True)
class _Measured:
    model: RewardModel
    measures: StepMeasures
    solutions: int
    threshold: float
    threshold_from: str
    estimates: dict[str, Estimate]
    notes: list[str]


def run(project: Project, options: EvaluationOptions, progress: Progress) -> Finding:
    model = scored_model(project, options.model, part(progress, 0, 0.3))
    other = Split.TRAIN if options.split is Split.TEST else Split.TEST
    source, whose = SourceFilter(project.label_source), whose_labels(project)
    reported, tuning = (
        verdicts(project.solutions.filter(problem__split=split), source) for split in (options.split, other)
    )
    if not reported:
        raise MissingData(
            f"No {options.split} solution has {whose}. Have a round of that split labelled, "
            "import labelled solutions into it, or evaluate the other split."
        )
    latest = project.reward_models.filter(kind=ModelKind.PRM).order_by("-pk")[:_MAX_MODELS]
    models = sorted({model, *latest}, key=lambda each: each.pk)
    measured = []
    for index, each in enumerate(models):
        progress(0.3 + 0.7 * index / len(models), f"Comparing {each} with the labels")
        if result := _measure(each, reported, tuning, options, other):
            measured.append(result)
    main = next((result for result in measured if result.model == model), None)
    if main is None:
        raise MissingData(
            f'"{model}" has no step scores for the labelled {options.split} solutions. Name a PRM that has.'
        )

    figures = main.estimates
    finding = Finding(
        title="First error",
        summary=f'"{model}" names the first error in {percent(figures["error_accuracy"].value)} of the solutions that '
        f"have one, and clears {percent(figures['correct_accuracy'].value)} of those that have none: F1 "
        f"{decimal(*figures['f1'])}. Its step AUC is {decimal(*figures['step_auc'])}.",
        basis=f'Model "{model}" against {whose}; {main.solutions:,} {options.split} solutions of '
        f"{main.measures.problems:,} problems, {main.measures.steps:,} steps; threshold {main.threshold:.3g}, "
        f"{main.threshold_from}; seed {options.seed}.",
        plots=[_calibration(main), *([_trend(measured)] if len(measured) > 1 else [])],
        tables=[_table(measured)],
        notes=[note for result in measured for note in result.notes],
        figures={
            **_figures(main),
            "split": options.split,
            "seed": options.seed,
            "models": [_figures(result) for result in measured],
        },
    )
    if figures["f1"].value is None:
        finding.notes.append("F1 needs labelled solutions both with an error and without one.")
    if main.solutions < len(reported):
        finding.notes.append(f'Labelled solutions that "{model}" has not scored: {len(reported) - main.solutions:,}.')
    return finding


def _cases(model: RewardModel, labelled: list[Verdict]) -> tuple[list[Case], list[str]]:
    stored = scores_of(model, [verdict.solution for verdict in labelled])
    scores = {pk: score.steps for pk, score in stored.items() if score.steps}
    scored = [verdict for verdict in labelled if verdict.solution in scores]
    return [Case(scores[v.solution], v.error) for v in scored], [verdict.problem_key for verdict in scored]


def _measure(
    model: RewardModel, reported: list[Verdict], tuning: list[Verdict], options: EvaluationOptions, other: Split
) -> _Measured | None:
    cases, problems = _cases(model, reported)
    if not cases:
        return None
    others, _ = _cases(model, tuning)
    erred = sum(case.error is not None for case in others)
    if options.threshold is not None:
        threshold, origin = options.threshold, "as given"
    elif min(erred, len(others) - erred) >= _ENOUGH_TO_TUNE:
        threshold, origin = best_threshold(others), f"chosen on {len(others):,} {other} solutions"
    else:
        threshold, origin = _UNTUNED, f"not tuned, since the {other} split has too few labels"
    measures = StepMeasures(cases, problems, options.seed)
    estimates = {**measures.first_error(threshold), "step_auc": measures.auc()}
    return _Measured(model, measures, len(cases), threshold, origin, estimates, overlap_notes(model, problems))


def _figures(result: _Measured) -> dict[str, Any]:
    return {
        "model": result.model.name,
        **{name: estimate.value for name, estimate in result.estimates.items()},
        "intervals": {name: estimate.interval for name, estimate in result.estimates.items()},
        "threshold": result.threshold,
        "threshold_from": result.threshold_from,
        "problems": result.measures.problems,
        "solutions": result.solutions,
        "steps": result.measures.steps,
    }


def _table(measured: list[_Measured]) -> Table:
    rows = [
        [
            result.model.name,
            f"{result.solutions:,}",
            f"{result.threshold:.3g}",
            decimal(*result.estimates["f1"]),
            percent(*result.estimates["error_accuracy"]),
            percent(*result.estimates["correct_accuracy"]),
            decimal(*result.estimates["step_auc"]),
        ]
        for result in measured
    ]
    header = ["Model", "Solutions", "Threshold", "F1", "Errors named", "Sound ones cleared", "Step AUC"]
    return Table("Every PRM, oldest first", header, rows)


def _calibration(result: _Measured) -> Plot:
    bins = result.measures.calibration()
    predicted = [round(each.predicted, 4) for each in bins]
    return Plot(
        title="Calibration",
        kind=Kind.LINES,
        x_label="The model's probability that a step is good",
        y_label="Steps that are good",
        x=predicted,
        series=[
            Series(result.model.name, [b.observed.value for b in bins], [b.observed.interval for b in bins]),
            Series("Perfect calibration", predicted, tone=Tone.MUTED),
        ],
        shares=True,
    )


def _trend(measured: list[_Measured]) -> Plot:
    series = [
        Series(title, [m.estimates[name].value for m in measured], [m.estimates[name].interval for m in measured])
        for name, title in (("step_auc", "Step AUC"), ("f1", "First-error F1"))
    ]
    names = [result.model.name for result in measured]
    return Plot(title="Over generations", kind=Kind.LINES, x_label="Model", y_label="Measure", x=names, series=series)
