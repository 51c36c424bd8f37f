"""Sets one person's labels aside, by the name on their reviews, so that imported annotators can be excluded too."""

from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotation.core.errors import Conflict, NotFound
from annotation.core.vocabulary import Role
from annotation.db.locks import Lock, lock_until_commit
from annotation.models import Membership, Project, Review
from annotation.services import audit
from annotation.services.access import Actor, get_project
from annotation.services.accounts.users import find_account
from annotation.services.labelling import leases
from annotation.services.labelling.prefixes import update_all_skipped_siblings
from annotation.services.labelling.requeueing import Requeued, requeue, take_places_back
from annotation.services.projects.members import lock_members


def list_annotators(*, actor: Actor, slug: str) -> QuerySet[Review, Any]:
    """A row for each `annotator` name, with its finished `reviews`, those `set_aside` and those `imported`."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    return (
        project.reviews.filter(finish_reason__isnull=False)
        .values("annotator")
        .annotate(
            reviews=Count("*"),
            set_aside=Count("pk", filter=Q(excluded=True)),
            imported=Count("pk", filter=Q(user=None)),
        )
        .order_by("annotator")
    )


@transaction.atomic
def exclude_labels(*, actor: Actor, slug: str, annotator: str) -> int:
    """The person's reviews stop counting, and they get no more work. Returns how many finished ones changed."""
    project, reviews, member = _held(actor, slug, annotator)
    changed = _mark(project, actor, annotator, reviews, member, excluded=True)
    if user := find_account(annotator):
        leases.release_all(project, user)
    update_all_skipped_siblings(project)
    return changed


@transaction.atomic
def include_labels(*, actor: Actor, slug: str, annotator: str) -> int:
    """Undoes `exclude_labels`, and any requeueing that nobody has taken up yet."""
    project, reviews, member = _held(actor, slug, annotator)
    changed = _mark(project, actor, annotator, reviews, member, excluded=False)
    take_places_back(project, reviews)
    return changed


@transaction.atomic
def requeue_excluded(*, actor: Actor, slug: str, annotator: str) -> Requeued:
    """Asks others for the reviews that the exclusion left the rounds short of."""
    project, reviews, member = _held(actor, slug, annotator)
    excluded = reviews.filter(excluded=True)
    if not (excluded.exists() or member.filter(excluded=True).exists()):
        raise Conflict(f'The labels of "{annotator}" count, so nothing is short. Exclude them first.')
    result = requeue(project, excluded)
    if result.requeued or result.returned:
        audit.record(
            project, actor, "labels.requeued", name=annotator, requeued=result.requeued, returned=result.returned
        )
    return result


def _held(actor: Actor, slug: str, annotator: str) -> tuple[Project, QuerySet[Review], QuerySet[Membership]]:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    lock_members(project)
    if user := find_account(annotator):
        # A save of theirs that is under way would write the old mark back.
        lock_until_commit(Lock.PERSON, user.pk)
    reviews = project.reviews.filter(annotator=annotator)
    member = project.memberships.filter(user__username=annotator)
    if not (member.exists() or reviews.exists()):
        raise NotFound(f'Nobody named "{annotator}" has labelled in "{slug}". Choose a name from its annotators.')
    return project, reviews, member


def _mark(
    project: Project,
    actor: Actor,
    annotator: str,
    reviews: QuerySet[Review],
    member: QuerySet[Membership],
    *,
    excluded: bool,
) -> int:
    others = reviews.exclude(excluded=excluded)
    finished = others.filter(finish_reason__isnull=False).count()
    if others.update(excluded=excluded) + member.exclude(excluded=excluded).update(excluded=excluded):
        action = "labels.excluded" if excluded else "labels.included"
        audit.record(project, actor, action, name=annotator, reviews=finished)
    return finished
