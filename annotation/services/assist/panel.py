"""Fits the panel, and stores it as a reward model."""

from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.db.models import Max

from annotation.core.assist import CAMPAIGN, TOO_FEW_LABELS
from annotation.core.errors import InvalidInput
from annotation.core.progress import Progress
from annotation.core.scores import Score
from annotation.core.vocabulary import ModelKind
from annotation.db.locks import Lock, lock_until_commit
from annotation.ml.assist.agreement import panel_figures
from annotation.ml.assist.panel import Panel
from annotation.models import Project, RewardModel
from annotation.services.assist.queries.arrays import load_answers, load_pool, solution_rows
from annotation.services.reward_models.score_store import store_scores


def store_panel(
    project: Project, named: Sequence[str], progress: Progress, *, stops_at_error: bool, campaign: int | None = None
) -> RewardModel:
    """It learns from the train split, and scores every solution. A campaign's takes the place of its last one."""
    progress(0, "Reading the votes")
    last_review = project.reviews.aggregate(last=Max("pk"))["last"]
    rows = solution_rows(project.solutions.all())
    pool = load_pool(project, rows, named, stops_at_error=stops_at_error) if len(rows) else None
    if pool is None or not pool.members:
        raise InvalidInput(
            "No model has scored or reviewed this project's steps, so there is nothing to combine. "
            "Add a judge or a PRM and score the pool, or import models' scores or reviews."
        )
    panel, answers = Panel(pool), load_answers(project, rows, pool).answers
    if not panel.can_fit(answers):
        raise InvalidInput(f"{TOO_FEW_LABELS} Label a round, or start a campaign.")
    progress(0.4, "Fitting the panel")
    chances = panel.held_out_chances(answers)
    figures = msgspec.to_builtins(panel_figures(pool, chances, answers))
    progress(0.8, "Storing its scores")
    passing = (1 - chances).round(4)
    with transaction.atomic():
        lock_until_commit(Lock.POOL, project.slug)
        model = project.reward_models.create(
            name=_next_name(project),
            kind=ModelKind.PRM,
            is_panel=True,
            inputs={
                "members": pool.members,
                "last_review": last_review,
                "stops_at_error": stops_at_error,
                CAMPAIGN: campaign,
            },
            figures=figures,
        )
        scores = (Score.from_steps(passing[pool.steps_of(index)].tolist()) for index in range(len(rows)))
        store_scores(model, zip(rows[:, 0].tolist(), scores, strict=True))
        if campaign:
            _drop_earlier(model, campaign)
    return model


def _next_name(project: Project) -> str:
    """Never one that an earlier panel had, since a model's scores never change."""
    taken = set(project.reward_models.values_list("name", flat=True))
    numbers = [int(name[6:]) for name in taken if name.startswith("panel-") and name[6:].isdecimal()]
    return f"panel-{max(numbers, default=0) + 1}"


def _drop_earlier(model: RewardModel, campaign: int) -> None:
    """Unless someone has put it to use."""
    project = Project.objects.select_for_update(no_key=True).get(pk=model.project_id)
    earlier = project.reward_models.filter(is_panel=True, pk__lt=model.pk, **{f"inputs__{CAMPAIGN}": campaign})
    earlier.filter(rounds=None).exclude(pk=project.current_model_id or 0).delete()
