"""What annotators reported about problems, reference answers and cuts, and what reviewers decide about it."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.core.errors import Conflict, InvalidInput, NotFound
from annotation.core.vocabulary import ReportKind, ReportState, Role
from annotation.models import Report
from annotation.services import audit
from annotation.services.access import Actor, get_project, name_of


def list_reports(*, actor: Actor, slug: str, closed: bool = False) -> QuerySet[Report]:
    reports = get_project(actor=actor, slug=slug, need=Role.REVIEWER).reports
    wanted = reports.exclude(state=ReportState.OPEN) if closed else reports.filter(state=ReportState.OPEN)
    return wanted.select_related("solution__problem").order_by("-pk")


@transaction.atomic
def close_report(*, actor: Actor, slug: str, report_id: int, closed: bool = True, upheld: bool = False) -> None:
    """A problem reported as bad is served again once no such report is open, unless one is `upheld`."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    report = project.reports.select_for_update(no_key=True).filter(pk=report_id).first()
    if report is None:
        raise NotFound(f'The project "{slug}" has no report {report_id}. Choose one from its list of reports.')
    if report.state == ReportState.WITHDRAWN:
        raise Conflict(f"{report.annotator} has withdrawn report {report_id}, so there is nothing to decide.")
    if upheld and not (closed and report.kind == ReportKind.BAD_PROBLEM):
        raise InvalidInput('Only a report of a bad problem can be upheld, as it is closed. Leave "upheld" out.')
    state = ReportState.UPHELD if upheld else ReportState.CLOSED if closed else ReportState.OPEN
    if state != report.state:
        report.state = state
        report.decided_at, report.decided_by = (timezone.now(), name_of(actor)) if closed else (None, "")
        report.save(update_fields=["state", "decided_at", "decided_by"])
        audit.record(project, actor, f"report.{state if closed else 'reopened'}", report=report.pk)
