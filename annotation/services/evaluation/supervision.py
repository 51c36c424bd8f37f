"""Process against outcome supervision: the same model on the same solutions, taught three ways."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Q

from annotation.core.evaluation import bootstrap
from annotation.core.evaluation.bootstrap import Estimate, Floats
from annotation.core.evaluation.finding import Finding, Table, percent, too_few
from annotation.core.evaluation.sizes import among, doubling, size_notes, supported_sizes
from annotation.core.nouns import counted
from annotation.core.plots import Kind, Plot, Series, Tone
from annotation.core.progress import Progress, part
from annotation.core.shares import enough
from annotation.core.vocabulary import NEGATIVE, Outcome, Split
from annotation.ml.experiments import supervision
from annotation.ml.experiments.problems import KnownProblem, deal
from annotation.ml.experiments.supervision import SupervisionKind
from annotation.models import Project
from annotation.services.evaluation.inputs import MissingData, overlap_notes
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.queries.problems import Limits, draw_problems
from annotation.services.evaluation.queries.samples import empty_samples
from annotation.services.evaluation.rated_problems import RatedProblems, rated_problems, sample_notes

_TRAINING = Limits(per_problem=64, solutions=8000, steps=60_000, characters=20_000_000)
_EVALUATED = Limits(per_problem=64, solutions=12_000, steps=120_000, characters=30_000_000)
_MIN_SOLUTIONS = 20
_ORACLE = "oracle"
_TITLES = {
    SupervisionKind.PROCESS: "Step labels",
    SupervisionKind.VERDICT: "Whole-solution verdicts",
    SupervisionKind.FINAL_ANSWER: "Final answers",
    _ORACLE: "Oracle",
}
_PAIRS = (
    (SupervisionKind.PROCESS, SupervisionKind.VERDICT),
    (SupervisionKind.PROCESS, SupervisionKind.FINAL_ANSWER),
    (SupervisionKind.VERDICT, SupervisionKind.FINAL_ANSWER),
)


def run(project: Project, options: EvaluationOptions, progress: Progress) -> Finding:
    rated = rated_problems(project, options, _TRAINING, part(progress, 0, 0.2))
    training, evaluated, notes = _divide(project, rated, options)
    ways = _learnable(training, rated)
    if not any(len({known.outcome is Outcome.CORRECT for known in problem.known}) == 2 for problem in evaluated):
        raise MissingData(
            f"No held-out {options.split} problem has both a correct and a wrong solution, so there is nothing to "
            f"pick among. Import several solutions a problem, with reference answers, with --split {options.split}."
        )
    unanswered = _unanswered(project, len(evaluated)) if options.split is Split.TEST else []
    samples = [*(problem.samples for problem in evaluated), *unanswered]
    asked = sorted(set(options.n)) or doubling(max(samples))
    shown = supported_sizes(asked, samples)
    sizes = sorted({*asked, *shown})
    accuracy: dict[str, Floats] = {}
    for index, way in enumerate(ways):
        share = part(progress, 0.2 + 0.8 * index / len(ways), 0.2 + 0.8 * (index + 1) / len(ways))
        model = supervision.train(training, way, options.seed, part(share, 0, 0.5))
        accuracy[way] = supervision.best_of_n(model, evaluated, sizes, part(share, 0.5, 1))
    accuracy[_ORACLE] = supervision.best_possible(evaluated, sizes)
    accuracy = {name: np.pad(rows, ((0, len(unanswered)), (0, 0))) for name, rows in accuracy.items()}

    finding = _present(accuracy, sizes, asked, shown, samples, options.seed)
    counts = _counts(training)
    finding.basis = (
        f"The built-in model, trained each way on the same {counts['solutions']:,} solutions of {len(training):,} "
        f"train problems, with {rated.whose}; exact best-of-N on {len(samples):,} "
        f"{'other train' if options.split is Split.TRAIN else 'test'} problems with {sum(samples):,} solutions, "
        f"counting copies; seed {options.seed}."
    )
    finding.tables.append(_taught(counts, ways))
    finding.figures |= {
        "teacher": options.teacher,
        "split": options.split,
        "seed": options.seed,
        "problems": len(samples),
        "solutions": sum(samples),
        "trained_on": {"problems": len(training), **counts},
    }
    finding.notes += [
        *(
            f'"{_TITLES[way]}" is left out, because it calls all of these solutions good or all of them bad. '
            "Label a round that has a right-answer or control share."
            for way in SupervisionKind
            if way not in ways
        ),
        *notes,
        *(overlap_notes(rated.teacher, [problem.key for problem in evaluated]) if rated.teacher else []),
    ]
    finding.notes += size_notes(asked, shown, samples)
    finding.notes.append(
        "The intervals cover the choice of evaluated problems, not of training solutions. Each model compares a "
        "solution with all of its siblings, also where N is fewer. A larger model may rank the three ways otherwise."
    )
    return finding


def _divide(
    project: Project, rated: RatedProblems, options: EvaluationOptions
) -> tuple[list[KnownProblem], list[KnownProblem], list[str]]:
    """The problems to train on, those to evaluate on, and notes. No problem is in both."""
    training = [problem for problem in rated.problems if any(map(supervision.suits_every_way, problem.known))]
    notes = list(rated.notes)
    if ungraded := sum(bool(k.ratings) and k.outcome is Outcome.UNKNOWN for p in rated.problems for k in p.known):
        notes.append(f"Labelled solutions that no way learns from, because their outcome is unknown: {ungraded:,}.")
    if options.split is Split.TRAIN:
        held_out = {p.key for p, third in zip(training, deal(training, 3, options.seed), strict=True) if third == 0}
        notes.append("A third of the labelled train problems were kept out of training, to evaluate on.")
        return [p for p in training if p.key not in held_out], [p for p in training if p.key in held_out], notes
    graded = Q(outcome__in=(Outcome.CORRECT, Outcome.WRONG))
    answered = project.solutions.filter(graded, problem__split=Split.TEST).values("problem")
    ungradable = project.solutions.filter(problem__split=Split.TEST, outcome=Outcome.UNKNOWN).exclude(
        problem__in=answered
    )
    # As in best-of-N: a problem that no solution answers counts as failed, and one that cannot be graded is left out.
    solutions = project.solutions.filter(problem__split=Split.TEST).exclude(problem__in=ungradable.values("problem"))
    drawn = draw_problems(solutions, Q(step_count__gt=0), _EVALUATED, options.seed)
    return training, drawn.problems, notes + sample_notes(drawn, _EVALUATED, Split.TEST)


def _unanswered(project: Project, drawn: int) -> list[int]:
    """The samples of each test problem that has only empty ones. Of those, the same share is taken as of the others."""
    problems = project.problems.filter(split=Split.TEST)
    written = problems.filter(solutions__step_count__gt=0).distinct()
    counts = [len(ids) for _, ids in sorted(empty_samples(problems.exclude(pk__in=written)).items())]
    return counts[: round(len(counts) * drawn / written.count())]


def _learnable(training: Sequence[KnownProblem], rated: RatedProblems) -> list[SupervisionKind]:
    if (count := _counts(training)["solutions"]) < _MIN_SOLUTIONS:
        raise MissingData(
            f"Training needs {_MIN_SOLUTIONS} train solutions that have both a graded answer and {rated.whose}, and "
            f"has {count}. Have a round labelled, import labelled solutions, or name a PRM as the teacher."
        )
    ways = [way for way in SupervisionKind if supervision.can_learn(training, way)]
    if SupervisionKind.PROCESS not in ways or len(ways) < 2:
        remedy = "Choose another threshold, or import" if rated.teacher else "Label a random round, or import"
        raise MissingData(
            f"A comparison needs both sound and flawed solutions, and the {rated.whose} do not give both. "
            f"{remedy} more varied solutions."
        )
    return ways


def _counts(training: Sequence[KnownProblem]) -> dict[str, int]:
    used = [known for problem in training for known in problem.known if supervision.suits_every_way(known)]
    flawed = [known for known in used if NEGATIVE in known.ratings]
    return {
        "solutions": len(used),
        "step_labels": sum(len(known.ratings) for known in used),
        "with_error": len(flawed),
        "wrong_answers": sum(known.outcome is not Outcome.CORRECT for known in used),
        "right_answer_with_error": sum(known.outcome is Outcome.CORRECT for known in flawed),
    }


def _taught(counts: dict[str, int], ways: Sequence[SupervisionKind]) -> Table:
    given = {
        SupervisionKind.PROCESS: (counts["step_labels"], counts["with_error"]),
        SupervisionKind.VERDICT: (counts["solutions"], counts["with_error"]),
        SupervisionKind.FINAL_ANSWER: (counts["solutions"], counts["wrong_answers"]),
    }
    rows = [[_TITLES[way], *(f"{count:,}" for count in given[way])] for way in ways]
    return Table("What each model learnt from", ["Supervision", "Labels", "Negative ones"], rows)


def _present(
    accuracy: dict[str, Floats], sizes: list[int], asked: list[int], shown: list[int], samples: list[int], seed: int
) -> Finding:
    def by_size(rows: Floats) -> dict[int, Estimate]:
        return dict(zip(sizes, bootstrap.means(rows, seed), strict=True))

    curves = {name: by_size(rows) for name, rows in accuracy.items()}
    gaps = {(a, b): by_size(accuracy[a] - accuracy[b]) for a, b in _PAIRS if {a, b} <= set(accuracy)}
    figures = {
        "accuracy": {name: {str(n): curve[n].value for n in asked} for name, curve in curves.items()},
        "intervals": {name: {str(n): curve[n].interval for n in asked} for name, curve in curves.items()},
        "differences": {f"{a}_minus_{b}": {str(n): gap[n]._asdict() for n in asked} for (a, b), gap in gaps.items()},
        "largest_n": shown[-1],
    }
    title, problems = "Process against outcome supervision", counted(len(samples), "held-out problem")
    if not enough(len(samples)):
        return Finding(title=title, summary=f"{too_few(problems)} Import or hold out more.", figures=figures)
    series = [
        Series(
            _TITLES[name],
            [curve[n].value for n in shown],
            [curve[n].interval for n in shown],
            Tone.MUTED if name == _ORACLE else None,
        )
        for name, curve in curves.items()
    ]
    verdicts = [
        _compared(gap[shown[-1]], _TITLES[b].lower()) for (a, b), gap in gaps.items() if a is SupervisionKind.PROCESS
    ]
    return Finding(
        title=title,
        summary=f"{among(shown[-1], samples)}, the model trained on step labels picks a correct one for "
        f"{percent(*curves[SupervisionKind.PROCESS][shown[-1]])} of {problems}. It {', and '.join(verdicts)}.",
        plots=[
            Plot(
                title="Best of N by supervision",
                kind=Kind.LINES,
                x_label="N, solutions a problem",
                y_label="Problems solved",
                x=shown,
                series=series,
                log_x=True,
                shares=True,
            )
        ],
        tables=[
            Table(
                "Differences on the same problems, in points",
                ["N", *(f"{_TITLES[a]} minus {_TITLES[b].lower()}" for a, b in gaps)],
                [[f"{n:,}", *(_points(gap[n]) for gap in gaps.values())] for n in shown],
            )
        ],
        figures=figures,
    )


def _compared(gap: Estimate, other: str) -> str:
    low, high = (round(end, 9) for end in gap.interval or (0, 0))
    verb = "beats" if low > 0 else "loses to" if high < 0 else "cannot be told from"
    return f"{verb} the one trained on {other}: {_points(gap)} points"


def _points(gap: Estimate) -> str:
    value, *ends = (f"{100 * (number or 0):+z.1f}" for number in (gap.value, *(gap.interval or ())))
    return f"{value} ({' to '.join(ends)})" if ends else value
