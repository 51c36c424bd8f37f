"""One advance of a campaign: refit, pick, audit, certify.

It is worked out with no transaction open, and stored in one. So a kill loses nothing, and of two advances at once the
second finds the first one's work and begins again.
"""

import time
from dataclasses import dataclass, replace
from datetime import timedelta

import msgspec
import numpy as np
from django.db import transaction
from django.utils import timezone

from annotation.core.assist import MIN_SOLUTIONS, RUNNING, CampaignState, Figures, Work
from annotation.core.errors import InvalidInput
from annotation.core.progress import Progress, part
from annotation.core.protocol import Mode
from annotation.db.locks import Lock, lock_until_commit
from annotation.ml.assist import campaign as engine
from annotation.ml.assist.dataset import Dataset
from annotation.ml.assist.panel import Panel
from annotation.ml.assist.pool import Array
from annotation.ml.assist.record import Record
from annotation.models.assist import Campaign, CampaignRecord
from annotation.models.rounds import RoundState
from annotation.queries.campaigns import labels_digest
from annotation.services import audit
from annotation.services.access import Actor
from annotation.services.assist.ending import close_rounds, stop
from annotation.services.assist.panel import store_panel
from annotation.services.assist.queries import rounds
from annotation.services.assist.queries.arrays import Labelled, among_rows, load_answers, load_pool
from annotation.services.assist.work import serve, store_panel_reviews

# The next batch is picked when no more than this share of one is left in the queue.
_LOW_QUEUE = 0.25
_STALLED_NAMED = 20
_HISTORY = 60
# After an advance, beat waits this many times as long as it took.
_REST = 4


@dataclass(frozen=True, slots=True)
class _Situation:
    campaign: engine.Campaign
    labelled: Labelled
    queue: engine.Queue
    # Pending in the campaign's own rounds.
    own: int
    paused: bool
    awaits_overlap: bool
    second_try: Array


def advance(campaign: Campaign, actor: Actor, progress: Progress) -> None:
    while campaign.state != CampaignState.STOPPED and not _try_to_advance(campaign, actor, progress):
        campaign.refresh_from_db()


def _try_to_advance(campaign: Campaign, actor: Actor, progress: Progress) -> bool:
    began, project = time.monotonic(), campaign.project
    # Taken first, so that whatever changes from here on makes another advance due.
    labels_seen, queue_seen = labels_digest(project), rounds.queue_digest(project)
    rounds_seen = rounds.rounds_digest(project)
    progress(0, "Reading votes and labels")
    now = _situation(campaign)
    running, answers = now.campaign, now.labelled.answers
    progress(0.4, "Fitting the panel")
    panel = Panel(running.pool)
    chances = panel.chances(answers) if panel.can_plan(answers) else None
    fitted = bool(running.pool.members) and panel.can_fit(answers)
    ratings = panel.ratings(panel.face_value() if chances is None else chances)
    running.relabel(ratings, answers)
    batch = None if running.dataset(answers).meets_goal else _pick(now, chances)
    dataset = running.dataset(answers)
    certified = dataset.meets_goal and not now.labelled.disputed.any() and not now.awaits_overlap
    if batch:
        now.queue.pending[batch.solutions] = True
    figures = _figures(campaign, now, dataset, chances)

    progress(0.6, "Storing the panel's labels" if certified else "Storing the next round")
    with transaction.atomic():
        lock_until_commit(Lock.POOL, project.slug)
        stored = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        if project.campaigns.filter(number__gt=campaign.number).exists():
            return True
        if (stored.advances, stored.state, rounds.rounds_digest(project)) != (
            campaign.advances,
            campaign.state,
            rounds_seen,
        ):
            return False
        # Nothing is left to certify, or people would be asked in another mode than the audit's.
        if now.labelled.dropped.all() or (not certified and project.mode != campaign.mode):
            stop(campaign, actor)
            return True
        if certified:
            store_panel_reviews(campaign, running, answers)
            close_rounds(campaign, actor)
        elif batch and len(batch.solutions):
            serve(campaign, actor, running, batch, ratings if fitted else None)
        _set_state(campaign, actor, running.record, figures, certified=certified)
        campaign.progress, campaign.advances = msgspec.to_builtins(figures), campaign.advances + 1
        campaign.labels_seen, campaign.queue_seen = labels_seen, queue_seen
        campaign.rests_until = timezone.now() + timedelta(seconds=_REST * (time.monotonic() - began))
        campaign.save()
        CampaignRecord.objects.filter(pk=campaign.pk).update(arrays=running.record.to_bytes())
    if fitted:
        _refresh_panel(campaign, part(progress, 0.7, 1), ended=certified and stored.state in RUNNING)
    return True


def _situation(campaign: Campaign) -> _Situation:
    project, goal = campaign.project, campaign.goal
    record = Record.from_bytes(bytes(CampaignRecord.objects.get(pk=campaign.pk).arrays))
    rows, live = record.solutions, rounds.live_items(project)
    # The queue is read before the labels, so that work which is submitted meanwhile is not missed by both.
    own_items = live.filter(round__in=rounds.own_rounds(campaign))
    queued, own, passed_over, half_done = (
        among_rows(rows, items.values_list("solution", flat=True))
        for items in (live, own_items, rounds.passed_over(live), rounds.half_done(own_items))
    )
    reported, second_try = (
        among_rows(rows, solutions.values_list("pk", flat=True))
        for solutions in (rounds.reported(project), rounds.worth_a_second_try(project))
    )
    pool = load_pool(project, rows, goal.models, stops_at_error=campaign.mode == Mode.FIRST_ERROR)
    labelled = load_answers(project, rows, pool)
    whole = labelled.answers.whole(pool)
    # A tie that a further review is to break is only pending.
    stalled = (labelled.unsettled & ~(queued & labelled.disputed)) | ((passed_over | reported) & ~whole)
    pending = queued & ~stalled & ~passed_over & ~reported
    return _Situation(
        engine.Campaign(pool, goal, record, campaign.number),
        labelled,
        engine.Queue(pending, stalled, least_batch=2 * rounds.people_at_work(project)),
        own=int((own & pending).sum()),
        paused=own_items.filter(round__state=RoundState.PAUSED).exists(),
        awaits_overlap=bool((half_done & pending).any()),
        second_try=second_try & labelled.unsettled & ~queued & ~reported,
    )


def _pick(now: _Situation, chances: Array | None) -> engine.Batch | None:
    running, answers = now.campaign, now.labelled.answers
    if now.paused or now.own > _LOW_QUEUE * running.batch_size(answers, now.queue):
        return None
    if chances is None and 0 < MIN_SOLUTIONS - np.count_nonzero(answers.lengths > 0) <= now.own:
        return None
    batch = (
        running.random_batch(answers, now.queue) if chances is None else running.next_batch(chances, answers, now.queue)
    )
    again = np.flatnonzero(now.second_try)
    return engine.Batch(np.concatenate([again, batch.solutions]), batch.asked | now.second_try[running.pool.owner])


def _figures(campaign: Campaign, now: _Situation, dataset: Dataset, chances: Array | None) -> Figures:
    running, answers, before = now.campaign, now.labelled.answers, campaign.figures
    pool, drawn = running.pool, running.record.audit.drawn
    people = Work(int(np.count_nonzero(pool.total(answers.by_person))), int(answers.by_person.sum()))
    named = running.record.solutions[now.queue.stalled, 0][:_STALLED_NAMED].tolist()
    expected = None if chances is None else dataset.expected_error(chances)
    history = [*(point for point in before.history if point[0] < people.steps), (people.steps, dataset.bound, expected)]
    return Figures(
        error_bound=dataset.bound,
        expected_error=expected,
        people=people,
        panel=Work(
            int(np.count_nonzero(dataset.lengths)) - people.solutions, int(dataset.lengths.sum()) - people.steps
        ),
        audit=Work(int(np.count_nonzero(pool.total(drawn))), int((drawn & answers.by_person).sum())),
        steps_to_come=None if chances is None else round(running.ratings_to_come(chances, answers, now.queue)),
        pending=int(now.queue.pending.sum()),
        stalled=int(now.queue.stalled.sum()),
        disputed=int(now.labelled.disputed.sum()),
        stalled_ids=tuple(
            campaign.project.solutions.filter(pk__in=named).order_by("pk").values_list("digest", flat=True)
        ),
        dropped=int(now.labelled.dropped.sum()),
        unlabelled=0 if pool.stops_at_error else int((pool.sizes - dataset.lengths)[~now.labelled.dropped].sum()),
        members=tuple(pool.members),
        stored_at=before.stored_at,
        history=tuple(history if len(history) <= _HISTORY else [*history[:-1:2], history[-1]]),
    )


def _set_state(campaign: Campaign, actor: Actor, record: Record, figures: Figures, *, certified: bool) -> None:
    was_certified = campaign.state == CampaignState.CERTIFIED
    if certified:
        campaign.state = CampaignState.CERTIFIED
    else:
        auditing = was_certified or record.audit.levels.any() or len(record.audit.draws)
        campaign.state = CampaignState.AUDITING if auditing else CampaignState.LABELLING
    if certified != was_certified:
        campaign.ended_at = timezone.now() if certified else None
        action = "campaign.certified" if certified else "campaign.reopened"
        audit.record(
            campaign.project, actor, action, campaign=campaign.number, error_bound=round(figures.error_bound, 4)
        )


def _refresh_panel(campaign: Campaign, progress: Progress, *, ended: bool) -> None:
    """The stored panel, which suspect labels and the panel's page go by, each time that the labels have doubled."""
    figures = campaign.figures
    if figures.people.solutions < (figures.stored_at + 1 if ended else 2 * figures.stored_at):
        return
    stops_at_error = campaign.mode == Mode.FIRST_ERROR
    try:
        store_panel(
            campaign.project, campaign.goal.models, progress, stops_at_error=stops_at_error, campaign=campaign.number
        )
    except InvalidInput:
        # The labels that it needs have been taken back meanwhile.
        return
    campaign.progress = msgspec.to_builtins(replace(figures, stored_at=figures.people.solutions))
    Campaign.objects.filter(pk=campaign.pk, advances=campaign.advances).update(progress=campaign.progress)
