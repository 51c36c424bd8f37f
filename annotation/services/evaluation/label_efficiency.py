"""Whether a selection strategy reaches the same quality as uniform picks with fewer labels."""

from dataclasses import asdict
from typing import Any

from annotation.core.evaluation.bootstrap import Estimate
from annotation.core.evaluation.efficiency import MAX_FACTOR, Standing, standing
from annotation.core.evaluation.finding import Finding, Table, percent
from annotation.core.plots import Kind, Plot, Series, Tone
from annotation.core.progress import Progress, part
from annotation.core.vocabulary import Outcome
from annotation.ml.experiments.replay import FIRST_ROUND, PARTS, Corpus, Curve, Replay, replay, smallest_pool
from annotation.ml.experiments.settings import DEFAULT, SETTINGS, UNIFORM
from annotation.models import Project
from annotation.services.evaluation.inputs import MissingData
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.queries.problems import Limits
from annotation.services.evaluation.rated_problems import RatedProblems, rated_problems

_LIMITS = Limits(per_problem=16, solutions=3000, steps=25_000, characters=8_000_000)
# So that half of the pool is half as much again as the first round.
_MIN_POOL = 3 * FIRST_ROUND
_MIN_SOLUTIONS = 100
_MIN_PROBLEMS = 15
_MIN_NEGATIVES = 15
_WORDS = {Standing.WINS: "beats", Standing.LOSES: "loses to", Standing.UNCLEAR: "cannot be told from"}


def run(project: Project, options: EvaluationOptions, progress: Progress) -> Finding:
    rated = rated_problems(project, options, _LIMITS, part(progress, 0, 0.1))
    corpus = _corpus(rated, options, part(progress, 0.1, 0.15))
    result = replay(corpus, SETTINGS, options.seeds, options.seed, part(progress, 0.15, 1))
    if any(curve.gain.value is None for curve in result.curves.values()):
        raise MissingData(
            "The held-out problems lack either good steps or negative ones, so quality cannot be measured. "
            "Import or label more varied solutions, or use more seeds."
        )
    steps = int(corpus.labels.sum())
    return Finding(
        title="Label efficiency",
        summary=_summary(result),
        basis=f"The built-in PRM, retrained after each of {len(result.budgets)} rounds, with {rated.whose}; "
        f"{len(corpus.known):,} train solutions of {len(corpus.problems):,} problems, {steps:,} step labels; "
        f"{options.seeds} {'run that holds' if options.seeds == 1 else 'runs that each hold'} out a third of the "
        f"problems, from seed {options.seed}.",
        plots=[_quality_plot(result), _lead_plot(result)],
        tables=[_standings(result), _settings()],
        notes=[*_warnings(project, rated, corpus, result, options), *rated.notes],
        figures={
            "teacher": options.teacher,
            "seed": options.seed,
            "seeds": options.seeds,
            "problems": len(corpus.problems),
            "solutions": len(corpus.known),
            "steps": steps,
            "budgets": result.budgets,
            "strategies": {name: _figures(name, curve) for name, curve in result.curves.items()},
        },
    )


def _corpus(rated: RatedProblems, options: EvaluationOptions, progress: Progress) -> Corpus:
    solutions = sum(bool(known.ratings) for problem in rated.problems for known in problem.known)
    remedy = "Have more rounds labelled, import labelled solutions, or name a PRM as the teacher."
    if solutions < _MIN_SOLUTIONS or len(rated.problems) < _MIN_PROBLEMS:
        raise MissingData(
            f"A replay needs {_MIN_SOLUTIONS} train solutions of at least {_MIN_PROBLEMS} problems with {rated.whose}, "
            f"and has {solutions:,} of {len(rated.problems):,}. {remedy}"
        )
    corpus = Corpus(rated.problems, progress)
    if (pool := smallest_pool(corpus, options.seeds, options.seed)) < _MIN_POOL:
        raise MissingData(
            f"With a third of the problems held out, {pool} solutions are left to pick from, and a replay needs "
            f"{_MIN_POOL}. {remedy}"
        )
    negative = int(corpus.negative.sum())
    if min(negative, int(corpus.labels.sum()) - negative) < _MIN_NEGATIVES:
        raise MissingData(
            f"A replay needs {_MIN_NEGATIVES} negative steps and as many others, and {negative:,} of these "
            f"{corpus.labels.sum():,} {rated.whose} are negative. "
            f"{'Choose another threshold, or import' if rated.teacher else 'Label or import'} more varied solutions."
        )
    return corpus


def _rivals(result: Replay) -> dict[str, Curve]:
    return {SETTINGS[name].title: curve for name, curve in result.curves.items() if SETTINGS[name] is not UNIFORM}


def _summary(result: Replay) -> str:
    rivals = _rivals(result)
    default = rivals.pop(DEFAULT.title)
    sentences = [
        f"The default setting {_WORDS[default.standing]} uniform picks: uniform needs {_times(default.factor)} times "
        "as many labelled solutions for the same step AUC.",
        *(f"{title} {_WORDS[curve.standing]} uniform: {_times(curve.factor)}." for title, curve in rivals.items()),
    ]
    return " ".join(sentences)


def _warnings(
    project: Project, rated: RatedProblems, corpus: Corpus, result: Replay, options: EvaluationOptions
) -> list[str]:
    notes = []
    if standing(result.learnt) is not Standing.WINS:
        notes.append(
            f"More uniform labels do not clearly improve the model here: {_lead(result.learnt)} in step AUC from the "
            "first round to the last. The factors therefore say little. Go by the lead in step AUC."
        )
    if options.seeds < PARTS:
        notes.append(f"With fewer than {PARTS} seeds, the intervals miss much of the luck of the picks. Use more.")
    if not any(known.outcome is Outcome.WRONG for known in corpus.known):
        notes.append(
            "No solution has the outcome wrong, so the settings that prefer those fall back on random picks. "
            "Import reference answers."
        )
    if not rated.teacher and project.rounds.exclude(plan__strategy=UNIFORM.plan.strategy).exists():
        notes.append(
            "The replay can pick only among labelled solutions, and rounds have already selected some of these, so "
            "uniform is not uniform over the whole pool. A teacher rates the whole pool."
        )
    if rated.teacher:
        notes.append("Quality is agreement with the teacher, whose own mistakes count as right.")
    return notes


def _quality_plot(result: Replay) -> Plot:
    return Plot(
        title="Quality against labels spent",
        kind=Kind.LINES,
        x_label="Solutions labelled",
        y_label="Held-out step AUC",
        x=result.budgets,
        series=[
            Series(SETTINGS[name].title, [p.value for p in curve.quality], [p.interval for p in curve.quality], tone)
            for (name, curve), tone in zip(
                result.curves.items(), (Tone.MUTED, Tone.ACCENT, Tone.BAD, Tone.WARN, Tone.GOOD), strict=True
            )
        ],
        log_x=True,
    )


def _lead_plot(result: Replay) -> Plot:
    rivals = _rivals(result)
    return Plot(
        title="Lead over uniform",
        kind=Kind.BARS,
        x_label="Setting",
        y_label="Step AUC",
        x=list(rivals),
        series=[Series("Lead", [c.gain.value for c in rivals.values()], [c.gain.interval for c in rivals.values()])],
    )


def _standings(result: Replay) -> Table:
    header = ["Setting", "Against uniform", "Factor in solutions", "Factor in step labels", "Picks with an error"]
    rows = [
        [title, _WORDS[c.standing] + " it", _times(c.factor), _times(c.step_factor), percent(c.flawed)]
        for title, c in _rivals(result).items()
    ]
    uniform = [UNIFORM.title, "", "1", "1", percent(result.curves["uniform"].flawed)]
    return Table("Efficiency over uniform", header, [uniform, *rows])


def _settings() -> Table:
    rows = [[setting.title, setting.commands] for setting in SETTINGS.values()]
    return Table("How to ask for each setting", ["Setting", "Commands and options"], rows)


def _figures(name: str, curve: Curve) -> dict[str, Any]:
    estimates = {"factor": curve.factor, "step_factor": curve.step_factor, "gain": curve.gain}
    plan = asdict(SETTINGS[name].plan)
    return {
        **{key: plan[key] for key in ("strategy", "per_problem", "right_share", "control")},
        "reweight": SETTINGS[name].reweight,
        "standing": curve.standing,
        **{key: estimate.value for key, estimate in estimates.items()},
        "step_auc": [point.value for point in curve.quality],
        "step_labels": curve.step_labels,
        "with_error": curve.flawed,
        "intervals": {
            **{key: estimate.interval for key, estimate in estimates.items()},
            "step_auc": [point.interval for point in curve.quality],
        },
    }


def _times(factor: Estimate) -> str:
    def text(value: float) -> str:
        if value >= MAX_FACTOR * 0.999:
            return f"over {MAX_FACTOR:g}"
        return f"under {1 / MAX_FACTOR:g}" if value <= 1.001 / MAX_FACTOR else f"{value:.2f}"

    value, *ends = map(text, (factor.value or 1, *(factor.interval or ())))
    return f"{value} ({' to '.join(ends)})" if ends else value


def _lead(lead: Estimate) -> str:
    value, *ends = (f"{number:+z.3f}" for number in (lead.value or 0, *(lead.interval or ())))
    return f"{value} ({' to '.join(ends)})" if ends else value
