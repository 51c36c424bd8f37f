"""Who may do what."""

from django.db.models import OuterRef, QuerySet, Subquery, Value

from annotation.core.errors import Forbidden
from annotation.core.words import Role
from annotation.models import Membership, Project, User, prepared

_PROJECT = prepared.Columns(Project, "project")
_PROJECT_WITH_ROLE = f"""
    SELECT (SELECT role FROM annotation_membership WHERE project_id = project.id AND user_id = %(user)s), {_PROJECT}
    FROM annotation_project project WHERE slug = %(slug)s
"""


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
    role = Membership.objects.filter(project=OuterRef("pk"), user=actor).values("role")
    return Project.objects.annotate(role=Subquery(role)).filter(role__isnull=False)  # type: ignore[no-redef, misc]


def visible_project(actor: Actor, slug: str) -> Project | None:
    """One of `visible_projects`. Nearly every request asks this."""
    for role, *columns in prepared.run(_PROJECT_WITH_ROLE, slug=slug, user=actor.pk if isinstance(actor, User) else 0):
        if (project := _PROJECT.take(iter(columns))) and (role := Role.ADMIN if actor.is_superuser else role):
            project.role = Role(role)
            return project
    return None


def require_role(project: Project, need: Role) -> None:
    if not Role(project.role).covers(need):
        raise Forbidden(
            f'This takes the {need} role in the project "{project.slug}", and yours is {project.role}. '
            "Ask one of its admins."
        )


def require_operator(actor: Actor, deed: str) -> None:
    if not actor.is_superuser:
        raise Forbidden(f"Only an operator can {deed}. Ask the person who runs this site.")
