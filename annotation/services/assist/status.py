"""How far a campaign is, and what it waits for."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from annotation.core.assist import RUNNING, TOO_FEW_LABELS, Ask, CampaignState, Certificate, Figures, Work, rounded_up
from annotation.core.errors import NotFound
from annotation.core.nouns import counted
from annotation.core.vocabulary import Role
from annotation.models import RewardModel
from annotation.models.assist import Campaign
from annotation.queries.campaigns import certificate_of, latest_campaign, stored_panels, why_no_certificate
from annotation.queries.round_status import round_statuses
from annotation.services.access import Actor, get_project
from annotation.services.assist.queries.rounds import live_items, own_rounds, seconds_spent


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """The figures are those of the last advance. See `annotation.core.assist.Figures`."""

    campaign: int
    state: CampaignState
    summary: str
    max_error: float
    confidence: float
    ask: Ask
    seed: int
    members: tuple[str, ...]
    error_bound: float
    expected_error: float | None
    people: Work
    panel: Work
    audit: Work
    # That people spent in its rounds, reading included.
    seconds: float
    steps_to_come: int | None
    pending: int
    stalled: int
    stalled_ids: tuple[str, ...]
    history: tuple[tuple[int, float, float | None], ...]
    notes: list[str]
    certificate: Certificate | None
    started_at: datetime

    @property
    def is_running(self) -> bool:
        return self.state in RUNNING


def no_campaign(slug: str) -> NotFound:
    return NotFound(f'The project "{slug}" has had no campaign. Start one with a maximum error, such as 0.05.')


def get_status(*, actor: Actor, slug: str) -> Status:
    status = find_status(actor=actor, slug=slug)
    if status is None:
        raise no_campaign(slug)
    return status


def find_status(*, actor: Actor, slug: str) -> Status | None:
    """Of the project's latest campaign."""
    campaign = latest_campaign(get_project(actor=actor, slug=slug, need=Role.ADMIN))
    if campaign is None:
        return None
    goal, figures, certificate = campaign.goal, campaign.figures, certificate_of(campaign)
    return Status(
        campaign=campaign.number,
        state=CampaignState(campaign.state),
        summary=certificate.claim if certificate else _summary(campaign, figures),
        max_error=goal.max_error,
        confidence=goal.confidence,
        ask=goal.ask,
        seed=goal.seed or 0,
        members=figures.members,
        error_bound=figures.error_bound,
        expected_error=figures.expected_error,
        people=figures.people,
        panel=figures.panel,
        audit=figures.audit,
        seconds=seconds_spent(campaign),
        steps_to_come=figures.steps_to_come if campaign.state in RUNNING else 0,
        pending=figures.pending if campaign.state in RUNNING else 0,
        stalled=figures.stalled,
        stalled_ids=figures.stalled_ids,
        history=figures.history,
        notes=list(_notes(campaign, figures)) if campaign.state in RUNNING and campaign.advances else [],
        certificate=certificate,
        started_at=campaign.started_at,
    )


def latest_panel(*, actor: Actor, slug: str) -> RewardModel | None:
    return stored_panels(get_project(actor=actor, slug=slug, need=Role.ADMIN)).first()


def _summary(campaign: Campaign, figures: Figures) -> str:
    name = f"Campaign {campaign.number}"
    if campaign.state not in RUNNING:
        return why_no_certificate(campaign)
    if not campaign.advances:
        return f"{name} has started, and is about to pick its first round."
    doing = "has people label" if campaign.state == CampaignState.LABELLING else "audits the panel's labels"
    so_far = f"The bound is {rounded_up(figures.error_bound)}" if figures.error_bound < 1 else "There is no bound"
    return f"{name} {doing} until the error is at most {campaign.goal.max_error * 100:g}%. {so_far} so far."


def _notes(campaign: Campaign, figures: Figures) -> Iterator[str]:
    if not figures.members:
        yield (
            "No model has scored or reviewed the pool, so the campaign starts from a random sample, and people may "
            "have to label nearly everything. A judge or PRM that scores the pool joins the panel at once."
        )
    elif figures.steps_to_come is None:
        yield f"{TOO_FEW_LABELS} Until then, people get a random sample."
    if figures.disputed:
        yield f"Disputed: {counted(figures.disputed, 'solution')}. It cannot end until those are settled or ruled on."
    if figures.stalled:
        yield (
            f"Skipped, given up, reported or disputed: {counted(figures.stalled, 'solution')}. They count as "
            "mislabelled until someone labels them or a reviewer rules, so people must label more of the others."
        )
    live = set(live_items(campaign.project).values_list("round__number", flat=True).distinct())
    own = live & set(own_rounds(campaign).values_list("number", flat=True))
    yield from filter(None, (status.reason for status in round_statuses(campaign.project, live)))
    if others := sorted(live - own):
        yield (
            f"It counts on people labelling what is left of round {', '.join(map(str, others))}. "
            "Close a round to leave its solutions to the campaign."
        )
