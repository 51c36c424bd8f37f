"""What annotators reported about problems, reference answers and cuts."""

from django.db.models import QuerySet
from django.utils import timezone

from annotation.core.errors import NotFound
from annotation.core.words import Role
from annotation.models import Review
from annotation.services.access import Actor
from annotation.services.projects import get_project


def list_reports(*, actor: Actor, slug: str, closed: bool = False) -> QuerySet[Review]:
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    reported = project.reviews.filter(report__isnull=False, report_closed_at__isnull=not closed)
    return reported.select_related("solution__problem").order_by("-pk")


def close_report(*, actor: Actor, slug: str, review_id: int, closed: bool = True) -> None:
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    reported = project.reviews.filter(pk=review_id, report__isnull=False)
    if not reported.update(report_closed_at=timezone.now() if closed else None):
        raise NotFound(f'The project "{slug}" has no report {review_id}. Choose one from its list of reports.')
