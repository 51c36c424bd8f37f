"""The versions of a project's guidelines, and what becomes of the reviews made under earlier ones."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet

from annotation.core.errors import Conflict, InvalidInput, NotFound
from annotation.core.text_changes import Change, changes
from annotation.core.vocabulary import Role
from annotation.db.locks import Lock, lock_until_commit
from annotation.models import GuidelineVersion, Project, Review
from annotation.queries.progress import total
from annotation.services import audit
from annotation.services.access import Actor, get_project
from annotation.services.labelling.requeueing import requeue, take_places_back
from annotation.services.projects.members import lock_members
from annotation.services.projects.settings import update_project


@dataclass(frozen=True, slots=True)
class Outdated:
    outdated: int
    # As in `Requeued`.
    requeued: int
    returned: int


@transaction.atomic
def change_guidelines(*, actor: Actor, slug: str, text: str, based_on: int | None = None) -> GuidelineVersion:
    """Makes a new version, unless the text is the same. `based_on` is the version that was edited."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    latest = Project.objects.select_for_update(no_key=True).get(pk=project.pk).guidelines_version
    number = update_project(actor=actor, slug=slug, guidelines=text).guidelines_version
    if number != latest and based_on not in (None, latest):
        raise Conflict(
            f"Someone saved version {latest} while you edited version {based_on}. "
            "See what it changed, and work that into your text."
        )
    return get_version(actor=actor, slug=slug, number=number)


def list_versions(*, actor: Actor, slug: str) -> QuerySet[GuidelineVersion]:
    """Newest first, each with the `reviews` made under it, those `outdated`, and the members `acknowledged`."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    made = _work(project).filter(guidelines=OuterRef("number")).values("guidelines")
    seen = project.memberships.filter(guidelines_seen__gte=OuterRef("number")).values("project")
    return project.guideline_versions.annotate(
        reviews=total(made, Count("*")),
        outdated=total(made.filter(outdated=True), Count("*")),
        acknowledged=total(seen, Count("*")),
    ).order_by("-number")


def get_version(*, actor: Actor, slug: str, number: int) -> GuidelineVersion:
    version = list_versions(actor=actor, slug=slug).filter(number=number).first()
    if version is None:
        raise NotFound(f'The guidelines of "{slug}" have no version {number}. Choose one from their list of versions.')
    return version


def what_changed(version: GuidelineVersion) -> list[Change]:
    before = GuidelineVersion.objects.filter(project=version.project_id, number=version.number - 1).first()
    return changes(before.text if before else "", version.text)


@transaction.atomic
def requeue_outdated(*, actor: Actor, slug: str, before: int) -> Outdated:
    """The reviews made under versions before this one stop counting, and other people are asked instead."""
    project = _held(actor, slug)
    if not 2 <= before <= project.guidelines_version:
        raise InvalidInput(
            f"Reviews cannot be requeued from before version {before}. "
            f"Give a version after the first; the latest is {project.guidelines_version}."
        )
    earlier = _work(project).filter(guidelines__lt=before)
    outdated = earlier.filter(outdated=False).update(outdated=True)
    places = requeue(project, earlier)
    result = Outdated(outdated, places.requeued, places.returned)
    if outdated:
        audit.record(
            project, actor, "labels.outdated", before_version=before, reviews=outdated, requeued=result.requeued
        )
    return result


@transaction.atomic
def restore_outdated(*, actor: Actor, slug: str) -> int:
    """Undoes `requeue_outdated`. Returns the number of reviews."""
    project = _held(actor, slug)
    restored = _work(project).filter(outdated=True).update(outdated=False)
    if restored:
        take_places_back(project, _work(project))
        audit.record(project, actor, "labels.restored", reviews=restored)
    return restored


def _work(project: Project) -> QuerySet[Review]:
    """Finished here, and no answer to gold. An imported review's version is one of other guidelines."""
    return project.reviews.filter(
        user__isnull=False, finish_reason__isnull=False, quality_control=False, screening=False
    )


def _held(actor: Actor, slug: str) -> Project:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    lock_members(project)
    # A revision that is under way would write the old mark back.
    for user in _work(project).order_by("user").values_list("user", flat=True).distinct():
        lock_until_commit(Lock.PERSON, user)
    return project
