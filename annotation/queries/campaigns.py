"""A project's latest campaign, and whether what it says still stands."""

from django.db import connection

from annotation.core.assist import CampaignState, Certificate
from annotation.core.protocol import Mode
from annotation.core.vocabulary import Split
from annotation.models import Project
from annotation.models.assist import Campaign

# A submitted review changes only by a new version, or by ceasing to count.
_LABELS = """
    SELECT concat_ws(' ', count(*), sum(hashtext(concat(id, ' ', extract(epoch FROM revised_at)))), (
        SELECT sum(hashtext(id::text)) FROM annotation_report WHERE project_id = %(project)s AND state = 'upheld'
    ), (SELECT sum(hashtext(id::text)) FROM annotation_problem WHERE project_id = %(project)s AND split = 'test'))
    FROM annotation_review WHERE project_id = %(project)s AND source = 'human' AND counts
"""


def latest_campaign(project: Project) -> Campaign | None:
    return project.campaigns.order_by("number").last()


def labels_digest(project: Project) -> str:
    """Changes whenever people's final labels may have, or a problem is held out or ruled bad."""
    with connection.cursor() as cursor:
        cursor.execute(_LABELS, {"project": project.pk})
        return str(cursor.fetchone()[0])


def is_outdated(campaign: Campaign) -> bool:
    return campaign.labels_seen != labels_digest(campaign.project)


def certificate_of(campaign: Campaign | None) -> Certificate | None:
    """None unless it is certified, and has been checked against people's labels as they are now."""
    if campaign is None or campaign.state != CampaignState.CERTIFIED or is_outdated(campaign):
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
    )
