"""Who may do what."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db.models import OuterRef, QuerySet, Subquery, Value

from annotation.core.errors import Forbidden, NotFound
from annotation.core.vocabulary import Role
from annotation.db import prepared
from annotation.models import Membership, Project, User

_PROJECT = prepared.Columns(Project, "project")
_PROJECT_WITH_ROLE = f"""
    SELECT member.role, member.paused, {_PROJECT} FROM annotation_project project
    LEFT JOIN annotation_membership member ON member.project_id = project.id AND member.user_id = %(user)s
    WHERE slug = %(slug)s
"""
_only_reading = ContextVar("only_reading", default=False)


class Console:
    """Whoever runs a command. They hold the database, so they may do all that an operator may."""

    is_superuser = True


CONSOLE = Console()
Actor = User | Console


def user_of(actor: Actor) -> User | None:
    return actor if isinstance(actor, User) else None


def name_of(actor: Actor) -> str:
    return actor.username if isinstance(actor, User) else "(command line)"


def visible_projects(actor: Actor) -> QuerySet[Project]:
    """Each with the actor's `role`. An operator is an admin of every project."""
    if isinstance(actor, Console) or actor.is_superuser:
        return Project.objects.annotate(role=Value(Role.ADMIN.value))  # type: ignore[no-redef]
    member = Membership.objects.filter(project=OuterRef("pk"), user=actor)
    own = {"role": Subquery(member.values("role")), "role_paused": Subquery(member.values("paused"))}
    return Project.objects.annotate(**own).filter(role__isnull=False)  # type: ignore[misc]


def visible_project(actor: Actor, slug: str) -> Project | None:
    """One of `visible_projects`. Nearly every request asks this."""
    user = actor.pk if isinstance(actor, User) else 0
    for role, paused, *columns in prepared.run(_PROJECT_WITH_ROLE, slug=slug, user=user):
        if (project := _PROJECT.take(iter(columns))) and (role := Role.ADMIN if actor.is_superuser else role):
            project.role, project.role_paused = Role(role), bool(paused) and not actor.is_superuser
            return project
    return None


@contextmanager
def only_reading() -> Iterator[None]:
    """Around work that changes nothing, such as a GET. Anything else is taken for a change."""
    outer = _only_reading.set(True)
    try:
        yield
    finally:
        _only_reading.reset(outer)


def require_role(project: Project, need: Role) -> None:
    """A paused member keeps their role for reading alone. What a pause does to labelling is up to the queue."""
    if not Role(project.role).covers(need):
        raise Forbidden(
            f'This takes the {need} role in the project "{project.slug}", and yours is {project.role}. '
            "Ask one of its admins."
        )
    if project.role_paused and need != Role.ANNOTATOR and not _only_reading.get():
        raise Forbidden(
            f'You are paused in the project "{project.slug}", so you can change nothing in it. '
            "Ask another of its admins, or the operator, to resume you."
        )


def require_operator(actor: Actor, action: str) -> None:
    if not actor.is_superuser:
        raise Forbidden(f"Only an operator can {action}. Ask the person who runs this site.")


def get_project(*, actor: Actor, slug: str, need: Role = Role.ANNOTATOR) -> Project:
    project = visible_project(actor, slug)
    if project is None:
        if actor.is_superuser:
            known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "none yet"
            raise NotFound(f'There is no project "{slug}". Importing a file into it creates it. Projects: {known}.')
        raise NotFound(f'You are no member of a project "{slug}". Check the name, or ask its admin to add you.')
    require_role(project, need)
    return project
