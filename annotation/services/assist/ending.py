"""Takes a campaign's work out of the queue."""

from annotation.models.assist import Campaign
from annotation.models.rounds import RoundState
from annotation.services import audit
from annotation.services.access import Actor
from annotation.services.assist.queries.rounds import live_items, own_rounds


def close_rounds(campaign: Campaign, actor: Actor) -> None:
    """Those that still have work. What people hold can be submitted, as in any closed round."""
    unfinished = own_rounds(campaign).filter(pk__in=live_items(campaign.project).values("round"))
    for round_ in unfinished.exclude(state=RoundState.CLOSED).order_by("number").select_for_update(no_key=True):
        round_.state = RoundState.CLOSED
        round_.save(update_fields=["state"])
        audit.record(campaign.project, actor, "round.closed", round=round_.number)
