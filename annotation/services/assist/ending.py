"""Takes a campaign's work out of the queue."""

from django.utils import timezone

from annotation.core.assist import CampaignState
from annotation.models.assist import Campaign
from annotation.models.rounds import RoundState
from annotation.services import audit
from annotation.services.access import Actor
from annotation.services.assist.queries.rounds import live_items, own_rounds


def stop(campaign: Campaign, actor: Actor) -> None:
    campaign.state, campaign.ended_at = CampaignState.STOPPED, timezone.now()
    campaign.save(update_fields=["state", "ended_at"])
    close_rounds(campaign, actor)
    audit.record(campaign.project, actor, "campaign.stopped", campaign=campaign.number)


def close_rounds(campaign: Campaign, actor: Actor) -> None:
    """Those that still have work. What people hold can be submitted, as in any closed round."""
    unfinished = own_rounds(campaign).filter(pk__in=live_items(campaign.project).values("round"))
    for round_ in unfinished.exclude(state=RoundState.CLOSED).order_by("number").select_for_update(no_key=True):
        round_.state = RoundState.CLOSED
        round_.save(update_fields=["state"])
        audit.record(campaign.project, actor, "round.closed", round=round_.number)
