"""An annotator's reports. Each is a record of its own, whatever becomes of the review."""

from django.db import transaction
from django.utils import timezone

from annotation.core.errors import Conflict, InvalidInput, NotFound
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
    """Safe to send twice. A report that a reviewer has decided on cannot be withdrawn."""
    own = lock_assignment(actor, assignment_id).assignment.reports.filter(pk=report_id)
    state = own.select_for_update(no_key=True).values_list("state", flat=True).first()
    if state is None:
        raise NotFound(f"Assignment {assignment_id} has no report {report_id}. Load it again to see its reports.")
    if state not in (ReportState.OPEN, ReportState.WITHDRAWN):
        raise Conflict("A reviewer has already decided on this report. To withdraw it, ask a reviewer to reopen it.")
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
