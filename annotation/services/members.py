from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotation.core.errors import Conflict
from annotation.core.words import Role
from annotation.models import Membership, User
from annotation.services.access import Actor
from annotation.services.accounts import create_account, find_account, issue_sign_in_path
from annotation.services.projects import get_project


@dataclass(frozen=True, slots=True)
class Added:
    user: User
    sign_in_path: str


@transaction.atomic
def add_member(*, actor: Actor, slug: str, name: str, role: Role) -> Added:
    """Creates the account if it is new, sets its role, and issues a sign-in link."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    user = find_account(name)
    # The link would let a project's admin into an account that may belong to other projects too.
    if user is not None and not actor.is_superuser:
        raise Conflict(f'The account "{name}" exists already. Choose another name, or ask an operator to add it.')
    user = user or create_account(name)
    Membership.objects.update_or_create(
        project=project,
        user=user,
        defaults={"role": role},
        create_defaults={"role": role, "guidelines_seen": project.guidelines_version},
    )
    return Added(user, issue_sign_in_path(user))


def list_members(*, actor: Actor, slug: str) -> QuerySet[Membership]:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    return project.memberships.select_related("user").order_by("user__username")
