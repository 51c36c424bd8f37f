"""For how long a person may change a review that they have submitted."""

from datetime import timedelta

from django.utils import timezone

from annotation.core.gold import Purpose
from annotation.models import Assignment, Review

REVISABLE_FOR = timedelta(days=7)


def stands_because(assignment: Assignment, review: Review) -> str | None:
    """Why its annotator may not revise a submitted review."""
    if assignment.purpose in (Purpose.PRACTICE, Purpose.SCREENING):
        return "was practice or screening, so its answer stands."
    was_sent_back = any(version["sent_back"] for version in review.versions or ())
    since = assignment.opened_at if was_sent_back else review.finished_at
    if since and timezone.now() - since > REVISABLE_FOR:
        return f"was submitted over {REVISABLE_FOR.days} days ago. Ask a reviewer to change it."
    return None
