"""Replays assisted labelling on solutions that people have labelled, hiding their labels."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from annotation.core.assist import MIN_SOLUTIONS, Ask, Goal
from annotation.core.evaluation.finding import Finding, Table, percent
from annotation.core.nouns import counted
from annotation.core.progress import Progress
from annotation.core.vocabulary import NEGATIVE, Split
from annotation.ml.assist.panel import Panel
from annotation.ml.assist.pool import Answers, Pool
from annotation.ml.assist.replay import best_single_member, replay, share_to_check
from annotation.models import Project
from annotation.queries.verdicts import reviewed_by_people
from annotation.services.assist.queries.arrays import load_answers, load_pool, solution_rows
from annotation.services.assist.queries.members import check_members
from annotation.services.evaluation.inputs import MissingData
from annotation.services.evaluation.options import EvaluationOptions

# The part of a step's time that goes into reading it. It is an assumption, which the result states.
_READING = 0.5


def run(project: Project, options: EvaluationOptions, progress: Progress) -> Finding:
    goal = Goal(max_error=options.max_error, confidence=options.confidence, ask=options.ask, models=options.models)
    check_members(project, goal.models)
    progress(0, "Reading votes and labels")
    pool, truth = labelled_pool(project, goal.models)
    panel, runs = Panel(pool), []
    for done in range(options.seeds):
        progress(done / options.seeds, f"Campaign {done + 1} of {options.seeds}")
        runs.append(replay(panel, truth, replace(goal, seed=(options.seed + done) % 2**31)))
    best, its_error = best_single_member(pool, truth) or (None, 1.0)
    figures = {
        "human_share": fmean(run.rated for run in runs),
        "read_share": fmean(run.read for run in runs),
        "time_share": fmean(_READING * run.read + (1 - _READING) * run.rated for run in runs),
        "true_error": fmean(run.true_error for run in runs),
        "bound_broken": fmean(run.broke_bound for run in runs),
        "baseline_share": share_to_check(its_error, goal.max_error),
    }
    rated = [run.rated for run in runs]
    rows = [
        ["Steps that people rate", f"{percent(figures['human_share'])}, from {min(rated):.1%} to {max(rated):.1%}"],
        ["Steps that people read", percent(figures["read_share"])],
        [f"People's time, if reading is {_READING:.0%} of a step's", percent(figures["time_share"])],
        ["Steps that are mislabelled in the end", percent(figures["true_error"])],
        ["Campaigns whose bound was broken", f"{round(figures['bound_broken'] * len(runs))} of {len(runs)}"],
        [
            f"Steps to check at random after {best or 'no model'}, with no certificate",
            percent(figures["baseline_share"]),
        ],
    ]
    asked = "whole solutions" if goal.ask is Ask.SOLUTIONS else "single steps"
    reach = "stop at the first error" if pool.stops_at_error else "cover every step"
    return Finding(
        title="Assisted labelling",
        summary=f"To certify an error of at most {goal.max_error * 100:g}% with {goal.confidence * 100:g}% confidence, "
        f"people rate {figures['human_share']:.0%} of the steps, the audit included.",
        basis=f"{counted(len(pool.sizes), 'train solution')} whose human labels {reach}; "
        f"{counted(len(pool.members), 'model')}; {asked}; {counted(len(runs), 'campaign')} from seed {options.seed}.",
        tables=[Table("Against labelling everything", ["Measure", "Mean"], rows)],
        has_intervals=False,
        notes=[] if pool.members else ["No model has voted on these solutions without having learnt from them."],
        figures=figures | {"baseline_model": best, "solutions": len(pool.sizes), "steps": int(truth.lengths.sum())},
    )


def labelled_pool(project: Project, members: Sequence[str]) -> tuple[Pool, Answers]:
    """Every step is rated if most labels that could go on past a negative do so, whatever the project's mode is now."""
    rows = solution_rows(reviewed_by_people(project.solutions.filter(problem__split=Split.TRAIN)))
    if len(rows) >= MIN_SOLUTIONS:
        pool = load_pool(project, rows, members, stops_at_error=False)
        answers = load_answers(project, rows, pool).answers
        labelled = answers.whole(pool) & (answers.lengths > 0)
        early = labelled & (pool.first(answers.by_person & (answers.ratings == NEGATIVE)) < pool.sizes - 1)
        complete = answers.lengths == pool.sizes
        pool = replace(pool, stops_at_error=bool((early & ~complete).sum() > (early & complete).sum()))
        lengths = pool.lengths(answers.ratings)
        kept = np.flatnonzero(labelled & (answers.lengths >= lengths))
        if len(kept) >= MIN_SOLUTIONS:
            pool, steps = pool.take(kept)
            return pool, Answers(answers.ratings[steps], pool.position < lengths[kept][pool.owner], lengths[kept])
    raise MissingData(
        f"A replay takes {MIN_SOLUTIONS} train solutions that people have labelled. Label a round, or import labels."
    )
