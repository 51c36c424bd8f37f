from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from annotation.core.errors import Conflict, NotFound
from annotation.core.words import Role
from annotation.models import Project
from annotation.services.access import Actor, require_operator, require_role, visible_projects
from annotation.services.prefixes import resettle_project
from annotation.services.validation import check_fields

# What an admin may change. The grader is not among them, because changing it is a job: see `outcomes`.
SETTINGS = (
    "name",
    "mode",
    "lease_minutes",
    "label_source",
    "alternatives",
    "correction",
    "error_kind",
    "critique",
    "hide_answer",
    "reuse_prefixes",
    "error_kinds",
    "guidelines",
)


def list_projects(*, actor: Actor) -> QuerySet[Project]:
    return visible_projects(actor).select_related("current_model").order_by("name", "pk")


def get_project(*, actor: Actor, slug: str, need: Role = Role.ANNOTATOR) -> Project:
    project = visible_projects(actor).filter(slug=slug).first()
    if project is None:
        if actor.is_superuser:
            known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "none yet"
            raise NotFound(f'There is no project "{slug}". Importing a file into it creates it. Projects: {known}.')
        raise NotFound(f'You are no member of a project "{slug}". Check the name, or ask its admin to add you.')
    require_role(project, need)
    return project


def create_project(*, actor: Actor, slug: str, **settings: Any) -> Project:
    require_operator(actor, "create a project")
    project = Project(slug=slug, **{"name": slug, **settings})
    check_fields(project)
    try:
        with transaction.atomic():
            project.save()
    except IntegrityError as error:
        raise Conflict(f'The project "{slug}" exists already. Choose another short name.') from error
    project.role = Role.ADMIN
    return project


@transaction.atomic
def update_project(*, actor: Actor, slug: str, **settings: Any) -> Project:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    changed = [name for name in SETTINGS if name in settings and settings[name] != getattr(project, name)]
    for name in changed:
        setattr(project, name, settings[name])
    check_fields(project)
    project.save(update_fields=changed)
    if {"mode", "reuse_prefixes"} & set(changed):
        resettle_project(project)
    return project
