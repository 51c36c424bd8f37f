"""Who may take work, when they get a gold item instead, and what their answers lead to."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField, Exists, Func, OuterRef, QuerySet, Value

from annotation.core.errors import Conflict, Forbidden
from annotation.core.gold import Purpose, Standing, below_the_bar, judge, screening_result
from annotation.core.protocol import Mode
from annotation.core.words import Role
from annotation.models import Assignment, GoldItem, Membership, Project, Review, User
from annotation.reports.gold import gold_answers
from annotation.services import audit, leases


class Barred(Forbidden):
    """The person gets no work until an admin acts."""


class GuidelinesChanged(Conflict):
    """The person gets no new work until they acknowledge the guidelines."""


@dataclass(frozen=True, slots=True)
class PracticeFeedback:
    right: bool
    accepted: list[int]
    explanation: str


def check_may_work(project: Project, member: Membership | None) -> None:
    if member is None:
        return
    if member.paused:
        raise Barred(f'Your work in "{project.name}" is paused. Your labels are kept. Ask one of its admins.')
    if _is_screened(project, member) and member.standing == Standing.FAILED:
        raise Barred(f'You did not pass the screening for "{project.name}". Ask one of its admins how to go on.')


def check_guidelines_seen(project: Project, member: Membership | None) -> None:
    if member and member.guidelines_seen < project.guidelines_version:
        raise GuidelinesChanged(
            f"The guidelines have changed, to version {project.guidelines_version}. Read and acknowledge them to go on: "
            f"on the labelling page, or with POST projects/{project.slug}/guidelines/acknowledge/."
        )


def claim_entry_item(project: Project, user: User, member: Membership | None) -> int | None:
    """A practice or screening assignment for an annotator who is new. None once they may do real work."""
    if member is None or member.role != Role.ANNOTATOR or member.standing != Standing.NEW:
        return None
    if project.mode == Mode.CANDIDATES:
        # Gold names a first error among a solution's own steps, and this mode does not follow those.
        return None
    if gold := _unseen(project, user, practice=True).order_by("pk").first():
        return leases.open_gold(project, user, gold, Purpose.PRACTICE)
    if not project.screening:
        return None
    # Gold may have been retired, or the settings changed, since their last answer.
    _review_screening(project, member)
    check_may_work(project, member)
    if member.standing == Standing.PASSED:
        return None
    if gold := _drawn(project, user):
        return leases.open_gold(project, user, gold, Purpose.SCREENING)
    raise Barred(f'"{project.name}" screens new annotators, but has no gold items for you yet. Ask one of its admins.')


def claim_hidden_gold(project: Project, user: User, after: str) -> int | None:
    """Now and then, a gold item that looks like work. `after` names the person's last assignment."""
    # Drawn from a secret, so that nobody can foresee it and a simulation can repeat it.
    draw = hashlib.blake2b(f"{project.secret} {user.username} {after}".encode(), digest_size=4).digest()
    if int.from_bytes(draw) >= project.gold_rate * 2**32 or project.mode == Mode.CANDIDATES:
        return None
    # With no real work left, whatever came would be known for gold.
    gold = _drawn(project, user, Exists(leases.waiting_for(project, user)))
    return leases.open_gold(project, user, gold, Purpose.HIDDEN_GOLD) if gold else None


def after_gold_answer(assignment: Assignment) -> None:
    project = assignment.project
    member = Membership.objects.filter(project=project, user=assignment.annotator_id, role=Role.ANNOTATOR).first()
    if member is None:
        return
    if assignment.purpose == Purpose.SCREENING and member.standing == Standing.NEW:
        _review_screening(project, member)
    elif assignment.purpose == Purpose.HIDDEN_GOLD and project.pause_on_low_accuracy and not member.paused:
        right, answered = _record(member, Purpose.HIDDEN_GOLD)
        if below_the_bar(right, answered, project.pass_mark):
            Membership.objects.filter(pk=member.pk).update(paused=True)
            leases.release_all(project, member.user)
            audit.record(project, None, "member.paused", name=member.user.username, right=right, answered=answered)


def practice_feedback(assignment: Assignment, review: Review) -> PracticeFeedback | None:
    if assignment.purpose != Purpose.PRACTICE or not assignment.gold or not review.finish_reason:
        return None
    gold = assignment.gold
    right = judge(gold.accepted, review.first_error, review.finish_reason, carried=0)
    return PracticeFeedback(bool(right), gold.accepted, gold.explanation)


def unseen_gold(project: Project, user: User) -> QuerySet[GoldItem]:
    """The items that could still measure this person."""
    return _unseen(project, user, practice=False)


def _is_screened(project: Project, member: Membership) -> bool:
    return project.screening and member.role == Role.ANNOTATOR


def _review_screening(project: Project, member: Membership) -> None:
    right, answered = _record(member, Purpose.SCREENING)
    # A project with fewer gold items than it asks for screens on those that it has.
    items = min(project.screening_items, answered + unseen_gold(project, member.user).count())
    standing = screening_result(right, answered, items=items, pass_mark=project.pass_mark) if items else Standing.NEW
    if standing != member.standing:
        member.standing = standing
        member.save(update_fields=["standing"])
        audit.record(project, None, f"member.{standing}", name=member.user.username, right=right, answered=answered)


def _record(member: Membership, purpose: Purpose) -> tuple[int, int]:
    own = Assignment.objects.filter(project=member.project_id, annotator=member.user_id, purpose=purpose)
    answers = [answer.right for answer in gold_answers(own.filter(created_at__gte=member.measured_since))]
    return sum(answers), len(answers)


def _unseen(project: Project, user: User, *, practice: bool) -> QuerySet[GoldItem]:
    # A lapsed gold assignment is offered again, so that letting it lapse dodges nothing.
    had = Assignment.objects.filter(
        annotator=user, problem=OuterRef("solution__problem"), solution=OuterRef("solution")
    )
    reviewed = Review.objects.filter(solution=OuterRef("solution"), user=user, finish_reason__isnull=False)
    return project.gold_items.filter(
        ~Exists(had.exclude(state="expired", gold__isnull=False)), ~Exists(reviewed), practice=practice, retired=False
    ).exclude(created_by=user)


def _drawn(project: Project, user: User, *conditions: Any) -> GoldItem | None:
    """Each person meets the items in an order of their own."""
    seed = int.from_bytes(hashlib.blake2b(f"{project.secret} {user.username}".encode(), digest_size=7).digest())
    order = Func("solution__digest", Value(seed), function="hashtextextended", output_field=BigIntegerField())
    return unseen_gold(project, user).filter(*conditions).order_by(order).first()
