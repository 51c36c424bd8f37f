"""What an admin, or beat, does with a campaign or the panel.

The numerical libraries are imported inside the functions, so that pages and other commands do not wait for them.
"""

import secrets
from dataclasses import replace
from datetime import timedelta
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

from annotation.core.assist import RUNNING, CampaignState, Goal
from annotation.core.errors import Conflict, InvalidInput
from annotation.core.progress import Progress, silent
from annotation.core.protocol import Mode
from annotation.core.selection import MAX_SEED
from annotation.core.vocabulary import Role, Split
from annotation.db.locks import Lock, lock_until_commit
from annotation.models import Job, Project, User
from annotation.models.assist import Campaign, CampaignRecord
from annotation.queries.campaigns import is_outdated, latest_campaign
from annotation.services import audit
from annotation.services.access import CONSOLE, Actor, get_project
from annotation.services.assist.ending import stop
from annotation.services.assist.queries.members import check_members
from annotation.services.assist.queries.rounds import queue_digest
from annotation.services.assist.status import Status, get_status, no_campaign
from annotation.services.jobs.queue import enqueue
from annotation.services.reward_models.catalogue import adopt_if_first

_NEXT_LOOK = timedelta(minutes=1)


def start_campaign(*, actor: Actor, slug: str, goal: Goal, progress: Progress = silent) -> Status:
    """Makes its first advance too."""
    begin_campaign(actor=actor, slug=slug, goal=goal)
    return advance_campaign(actor=actor, slug=slug, progress=progress)


@transaction.atomic
def queue_campaign(*, actor: User, slug: str, goal: Goal) -> Job:
    """Starts it, and leaves its first advance to a job."""
    begin_campaign(actor=actor, slug=slug, goal=goal)
    return queue_advance(actor=actor, slug=slug)


@transaction.atomic
def begin_campaign(*, actor: Actor, slug: str, goal: Goal) -> None:
    from annotation.ml.assist.record import Record
    from annotation.services.assist.queries.arrays import solution_rows

    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    lock_until_commit(Lock.POOL, slug)
    # So that the mode cannot change meanwhile.
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
    check_goal(project, goal)
    last = latest_campaign(project)
    if last and last.state in RUNNING:
        raise Conflict(f'Campaign {last.number} is running in the project "{slug}". Let it end, or stop it first.')
    pool = project.solutions.filter(problem__split=Split.TRAIN)
    goal = replace(goal, seed=secrets.randbelow(MAX_SEED) if goal.seed is None else goal.seed)
    campaign = project.campaigns.create(
        number=last.number + 1 if last else 1,
        settings=msgspec.to_builtins(goal),
        mode=project.mode,
        last_position=pool.aggregate(last=Max("position"))["last"],
    )
    CampaignRecord.objects.create(campaign=campaign, arrays=Record.begin(solution_rows(pool)).to_bytes())
    audit.record(project, actor, "campaign.started", campaign=campaign.number, **campaign.settings)


def check_goal(project: Project, goal: Goal) -> None:
    if project.mode == Mode.CANDIDATES:
        raise InvalidInput(
            "In the mode candidates, people choose among steps that no model has voted on. "
            "Choose first error or every step in the project's settings."
        )
    if not project.solutions.filter(problem__split=Split.TRAIN, step_count__gt=0).exists():
        raise InvalidInput(f'The project "{project.slug}" has no train solution to label. Import a pool first.')
    check_members(project, goal.models)


def queue_advance(*, actor: User, slug: str) -> Job:
    return enqueue(_find(actor, slug).project, actor, "assist")


def advance_campaign(*, actor: Actor, slug: str, progress: Progress = silent) -> Status:
    """A certified campaign is checked against people's labels as they are now, and goes on if it falls short."""
    from annotation.services.assist.advance import advance

    advance(_find(actor, slug), actor, progress)
    return get_status(actor=actor, slug=slug)


@transaction.atomic
def stop_campaign(*, actor: Actor, slug: str) -> Status:
    """People's labels stay, and the panel labels nothing more. One that has ended stays as it is."""
    campaign = _find(actor, slug)
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    if campaign.state in RUNNING:
        stop(campaign, actor)
    return get_status(actor=actor, slug=slug)


def due_campaigns() -> list[int]:
    """Each project's latest, unless it is stopped or nothing has changed for it. They rest a while from now on."""
    later = Campaign.objects.filter(project=OuterRef("project"), number__gt=OuterRef("number"))
    rested = Campaign.objects.filter(~Exists(later), rests_until__lte=timezone.now())
    due = []
    for campaign in rested.exclude(state=CampaignState.STOPPED).select_related("project"):
        running = campaign.state in RUNNING
        if is_outdated(campaign) or (running and campaign.queue_seen != queue_digest(campaign.project)):
            due.append(campaign.pk)
        elif running:
            continue
        # The advance sets an earlier time, unless it fails or its message is lost.
        rested.filter(pk=campaign.pk).update(rests_until=timezone.now() + _NEXT_LOOK)
    return due


def advance_by_id(campaign_id: int) -> None:
    from annotation.services.assist.advance import advance

    advance(Campaign.objects.get(pk=campaign_id), CONSOLE, silent)


def fit_panel(*, actor: Actor, slug: str, models: tuple[str, ...] = (), progress: Progress = silent) -> dict[str, Any]:
    """Stores the panel as a new PRM, which becomes current if the project has no current model."""
    from annotation.services.assist.panel import store_panel

    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_members(project, models)
    model = store_panel(project, models, progress, stops_at_error=project.mode != Mode.EVERY_STEP)
    audit.record(project, actor, "model.added", model=model.name)
    adopt_if_first(model, actor)
    return {"model": model.name, "figures": model.figures}


def queue_panel(*, actor: User, slug: str, models: tuple[str, ...] = ()) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_members(project, models)
    return enqueue(project, actor, "panel", models=models)


def forecast_work(*, actor: Actor, slug: str, goal: Goal, progress: Progress = silent) -> dict[str, Any]:
    """`Finding.to_json` of how much people would rate, against the maximum error."""
    from annotation.services.assist.forecast import forecast

    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_goal(project, goal)
    return forecast(project, goal, progress).to_json()


def queue_forecast(*, actor: User, slug: str, goal: Goal) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_goal(project, goal)
    return enqueue(project, actor, "forecast", goal=goal)


def _find(actor: Actor, slug: str) -> Campaign:
    campaign = latest_campaign(get_project(actor=actor, slug=slug, need=Role.ADMIN))
    if campaign is None:
        raise no_campaign(slug)
    return campaign
