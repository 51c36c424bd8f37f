"""A project's latest campaign, and whether what it says still stands."""

from django.db import connection
from django.db.models import Q, QuerySet

from annotation.core.assist import CAMPAIGN, PANEL, RUNNING, CampaignState, Certificate
from annotation.core.protocol import Mode
from annotation.core.vocabulary import Source, Split
from annotation.models import Project, Review, RewardModel
from annotation.models.assist import Campaign

BY_PANEL = Q(source=Source.MODEL, annotator=PANEL, meta__has_key=CAMPAIGN)

# A submitted review changes only by a new version, or by ceasing to count. Those of another project's panel would take
# the place of this one's.
_LABELS = f"""
    SELECT concat_ws(' ', count(*), sum(hashtext(concat(id, ' ', extract(epoch FROM revised_at)))), (
        SELECT sum(hashtext(id::text)) FROM annotation_report WHERE project_id = %(project)s AND state = 'upheld'
    ), (SELECT sum(hashtext(id::text)) FROM annotation_problem WHERE project_id = %(project)s AND split = 'test'))
    FROM annotation_review WHERE project_id = %(project)s AND counts
        AND (source = 'human' OR annotator = '{PANEL}' AND import_key IS NOT NULL)
"""


def latest_campaign(project: Project) -> Campaign | None:
    return project.campaigns.order_by("number").last()


def running_campaign(project: Project) -> Campaign | None:
    return project.campaigns.filter(state__in=RUNNING).first()


def stored_panels(project: Project) -> QuerySet[RewardModel]:
    """The newest first. That is the one that suggestions and suspect labels go by."""
    return project.reward_models.filter(is_panel=True).order_by("-pk")


def labels_digest(project: Project) -> str:
    """Changes whenever people's final labels may have, or a problem is held out or ruled bad."""
    with connection.cursor() as cursor:
        cursor.execute(_LABELS, {"project": project.pk})
        return str(cursor.fetchone()[0])


def is_outdated(campaign: Campaign) -> bool:
    return campaign.labels_seen != labels_digest(campaign.project)


def panel_reviews(campaign: Campaign) -> QuerySet[Review]:
    return campaign.project.reviews.filter(BY_PANEL, import_key=None, **{f"meta__{CAMPAIGN}": campaign.number})


def is_panel_set_aside(campaign: Campaign) -> bool:
    return panel_reviews(campaign).filter(counts=False).exists()


def certificate_of(campaign: Campaign | None) -> Certificate | None:
    """None unless it is certified, and has been checked against people's labels as they are now."""
    if campaign is None or campaign.state != CampaignState.CERTIFIED or is_outdated(campaign):
        return None
    if is_panel_set_aside(campaign):
        return None
    assert campaign.ended_at
    goal, figures = campaign.goal, campaign.figures
    train = campaign.project.solutions.filter(problem__split=Split.TRAIN, step_count__gt=0)
    return Certificate(
        campaign=campaign.number,
        max_error=goal.max_error,
        confidence=goal.confidence,
        error_bound=figures.error_bound,
        people=figures.people,
        panel=figures.panel,
        audit=figures.audit,
        members=figures.members,
        stops_at_error=campaign.mode == Mode.FIRST_ERROR,
        seed=goal.seed or 0,
        certified_on=campaign.ended_at.date(),
        assisted=campaign.project.reviews.filter(counts=True, assisted=True).count(),
        not_covered=train.filter(position__gt=campaign.last_position).count(),
        dropped=figures.dropped,
        unlabelled=figures.unlabelled,
    )


def why_no_certificate(campaign: Campaign) -> str:
    """For one that has ended."""
    name = f"Campaign {campaign.number}"
    if campaign.state == CampaignState.STOPPED:
        return f"{name} was stopped, and certifies nothing. People's labels are kept."
    if is_panel_set_aside(campaign):
        return f'{name} was certified, but the labels of "{PANEL}" are set aside. Let them count again to have it back.'
    return f"{name} was certified, but labels have changed since. Its next advance checks it again."
