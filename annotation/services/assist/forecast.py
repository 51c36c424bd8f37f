"""How much people would have to rate, against the maximum error, before a campaign starts."""

from dataclasses import replace

from annotation.core.assist import TOO_FEW_LABELS, Ask, Goal
from annotation.core.evaluation.finding import Finding
from annotation.core.nouns import counted
from annotation.core.plots import Kind, Plot, Series
from annotation.core.progress import Progress
from annotation.core.protocol import Mode
from annotation.core.vocabulary import Split
from annotation.ml.assist.campaign import Campaign, Queue
from annotation.ml.assist.losses import losses_of
from annotation.ml.assist.panel import Panel
from annotation.models import Project
from annotation.services.assist.queries.arrays import load_answers, load_pool, solution_rows

_ERRORS = (0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15)
_NAMES = {Ask.SOLUTIONS: "Whole solutions", Ask.STEPS: "Single steps"}


def forecast(project: Project, goal: Goal, progress: Progress) -> Finding:
    progress(0, "Reading votes and labels")
    rows = solution_rows(project.solutions.filter(problem__split=Split.TRAIN))
    pool = load_pool(project, rows, goal.models, stops_at_error=project.mode == Mode.FIRST_ERROR)
    panel, answers = Panel(pool), load_answers(project, rows, pool).answers
    fitted = panel.can_plan(answers)
    chances = panel.chances(answers) if fitted else panel.face_value()
    left = float(losses_of(pool, goal.ask, goal.max_error).cost(chances)[~answers.whole(pool)[pool.owner]].sum())
    errors, ratings = sorted({*_ERRORS, goal.max_error}), panel.ratings(chances)
    shares: dict[Ask, list[float]] = {ask: [] for ask in Ask}
    for done, error in enumerate(errors):
        progress(0.4 + 0.6 * done / len(errors), "Planning")
        for ask in Ask:
            campaign = Campaign(pool, replace(goal, ask=ask, max_error=error))
            campaign.relabel(ratings, answers)
            shares[ask].append(min(campaign.ratings_to_come(chances, answers, Queue.empty(pool)) / max(left, 1), 1))

    share = shares[goal.ask][errors.index(goal.max_error)]
    notes = []
    if not pool.members:
        notes.append("No model has scored or reviewed the pool. Add a judge or a PRM to save people work.")
    elif not fitted:
        notes.append(f"{TOO_FEW_LABELS} So this is rough: it takes the models' votes at face value.")
    return Finding(
        title="Expected work",
        summary=f"For an error of at most {goal.max_error * 100:g}%, people would rate about {share:.0%} of the "
        f"{counted(round(left), 'step')} that are left, the audit included.",
        basis=f"Going by a panel of {counted(len(pool.members), 'model')}, at {goal.confidence * 100:g}% confidence. "
        "A real campaign takes more where the panel is worse than it thinks. With single steps, people also read.",
        plots=[
            Plot(
                title="Expected work against error",
                kind=Kind.LINES,
                x_label="Maximum error, in per cent",
                y_label="Steps that people rate",
                x=[round(100 * error, 4) for error in errors],
                series=[Series(_NAMES[ask], shares[ask]) for ask in Ask],
                shares=True,
            )
        ],
        notes=notes,
        figures={
            "human_share": share,
            "steps": round(left),
            "max_errors": errors,
            "human_shares": shares,
            "fitted": fitted,
        },
    )
