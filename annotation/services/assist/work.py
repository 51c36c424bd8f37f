"""What a campaign writes outside its own tables: rounds for people, and the panel's reviews."""

import numpy as np
from django.db.models import Exists, OuterRef

from annotation.core.assist import ASSIST, CAMPAIGN, PANEL
from annotation.core.selection import Pick, Plan
from annotation.ml.assist import campaign as engine
from annotation.ml.assist.pool import Answers, Array
from annotation.models import RoundItem
from annotation.models.assist import Campaign
from annotation.queries.campaigns import BY_PANEL, panel_reviews
from annotation.services.access import Actor
from annotation.services.assist.queries.arrays import among_rows
from annotation.services.labelling.model_reviews import store_model_reviews
from annotation.services.rounds.creation import create_round

_BATCH = 2000


def serve(
    campaign: Campaign, actor: Actor, running: engine.Campaign, batch: engine.Batch, suggestions: Array | None
) -> None:
    """One round. If it has any draw, none of its items has suggestions, or their absence would show the draws."""
    project, goal, pool, record = campaign.project, campaign.goal, running.pool, running.record
    picks = [Pick(pk, ASSIST) for pk in record.solutions[batch.solutions, 0].tolist()]
    size = len(picks)
    plan = Plan(size=size, per_problem=size, overlap=goal.overlap, right_share=0, control=0, seed=goal.seed)
    picked = create_round(project, actor, None, picks, plan, [], [], strategy=ASSIST, **{CAMPAIGN: campaign.number})
    items = list(RoundItem.objects.filter(project=project, round__number=picked["round"]).order_by("pk").only("pk"))
    drawn = pool.total(record.audit.drawn) > 0
    suggestions = None if drawn[batch.solutions].any() else suggestions
    for item, solution in zip(items, batch.solutions, strict=True):
        steps = pool.steps_of(solution)
        asked, labels = batch.asked[steps], record.labels[steps]
        item.preset = None if asked.all() else np.where(asked, None, labels).tolist()  # type: ignore[call-overload]
        item.blind = bool(drawn[solution])
        item.suggested = None if suggestions is None else suggestions[steps].tolist()
    RoundItem.objects.bulk_update(items, ["preset", "blind", "suggested"], batch_size=500)


def store_panel_reviews(campaign: Campaign, running: engine.Campaign, answers: Answers) -> None:
    """For each solution that people have left to the panel. Its labels are fixed from then on."""
    project, pool, record = campaign.project, running.pool, running.record
    # Of all panels' reviews of a solution the last one stands, so one that an import has overtaken is written again.
    later = project.reviews.filter(BY_PANEL, counts=True, solution=OuterRef("solution"), pk__gt=OuterRef("pk"))
    written = panel_reviews(campaign).filter(~Exists(later))
    left = ~answers.answered
    record.fixed |= left
    missing = np.flatnonzero(left & ~among_rows(record.solutions, written.values_list("solution", flat=True)))
    lengths, binary = pool.lengths(record.labels), not pool.neutral.any()
    for start in range(0, len(missing), _BATCH):
        rated = [
            (int(record.solutions[index, 0]), record.labels[pool.steps_of(index)][: lengths[index]].tolist(), binary)
            for index in missing[start : start + _BATCH]
        ]
        store_model_reviews(project, PANEL, {CAMPAIGN: campaign.number}, rated)
