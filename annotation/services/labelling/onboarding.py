"""What a person may know of their own practice and screening. Nothing here looks at hidden gold."""

from dataclasses import dataclass

from annotation.core.gold import Purpose
from annotation.models import Assignment, Membership, User
from annotation.queries.gold import gold_answers, unseen_gold
from annotation.services.labelling.queue import Work
from annotation.services.labelling.screening import PracticeFeedback, practice_feedback


@dataclass(frozen=True, slots=True)
class ItemNumber:
    """Of an item among those of its purpose. Not how many were right, which would teach the answers."""

    number: int
    of: int


def place_of(*, actor: User, work: Work) -> ItemNumber | None:
    """For a practice or screening item that is being worked on."""
    if work.purpose is Purpose.WORK or work.finished_at:
        return None
    member = Membership.objects.filter(user=actor, project__slug=work.project).select_related("project").first()
    if member is None:
        return None
    project, is_practice = member.project, work.purpose is Purpose.PRACTICE
    earlier = Assignment.objects.filter(project=project, annotator=actor, purpose=work.purpose).exclude(pk=work.id)
    to_come = unseen_gold(project, actor.pk).filter(practice=is_practice).count()
    if is_practice:
        number = earlier.filter(review__finished_at__isnull=False).count() + 1
        return ItemNumber(number, number + to_come)
    number = len({answer.gold for answer in gold_answers(earlier) if answer.at >= member.measured_since}) + 1
    return ItemNumber(number, max(number, min(project.screening_items, number + to_come)))


def feedback_on(*, actor: User, work: Work) -> PracticeFeedback | None:
    """What the submit of a practice item answered."""
    if work.purpose is not Purpose.PRACTICE or not work.finished_at:
        return None
    assignment = actor.assignments.select_related("gold", "review").get(pk=work.id)
    return practice_feedback(assignment, assignment.review)
