"""An annotator's reports. Each is a record of its own, whatever becomes of the review."""

from django.db import transaction
from django.utils import timezone

from annotation.core.errors import InvalidInput, NotFound
from annotation.core.vocabulary import ReportKind, ReportState
from annotation.models import Assignment, Report, User
from annotation.services.labelling.assignments import lock_assignment


@transaction.atomic
def report_fault(*, actor: User, assignment_id: int, report: ReportKind, comment: str) -> tuple[Report, bool]:
    """The report, and False if the same was made before."""
    assignment = lock_assignment(actor, assignment_id).assignment
    require_reason(comment)
    return file_report(assignment, report, comment)


@transaction.atomic
def withdraw_report(*, actor: User, assignment_id: int, report_id: int) -> None:
    """One that a reviewer has decided on stays as it is."""
    own = lock_assignment(actor, assignment_id).assignment.reports.filter(pk=report_id)
    if not own.exists():
        raise NotFound(f"Assignment {assignment_id} has no report {report_id}. Load it again to see its reports.")
    own.filter(state=ReportState.OPEN).update(
        state=ReportState.WITHDRAWN, decided_at=timezone.now(), decided_by=actor.username
    )


def require_reason(comment: str) -> None:
    if not comment.strip():
        raise InvalidInput('The report has no reason. Say what is wrong in "comment".')


def file_report(assignment: Assignment, kind: ReportKind, comment: str) -> tuple[Report, bool]:
    """Call it holding the person's lock."""
    standing = assignment.reports.exclude(state=ReportState.WITHDRAWN)
    about = {name: getattr(assignment, name) for name in ("project_id", "problem_id", "solution_id")}
    defaults = about | {"annotator": assignment.annotator.username, "created_at": timezone.now()}
    return standing.get_or_create(assignment=assignment, kind=kind, comment=comment, defaults=defaults)
