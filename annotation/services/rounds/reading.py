"""What admins read about the rounds that have been picked."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.core.errors import NotFound
from annotation.core.vocabulary import Role
from annotation.models import Round, RoundItem
from annotation.queries.progress import items_with_progress
from annotation.queries.round_status import round_statuses
from annotation.services.access import Actor, get_project
from annotation.services.rounds.queries.gain import Gain, round_gain
from annotation.services.rounds.queries.profile import Profile, profiles


def list_rounds(*, actor: Actor, slug: str) -> QuerySet[Round]:
    """Newest first."""
    return get_project(actor=actor, slug=slug, need=Role.ADMIN).rounds.select_related("model").order_by("-number")


def with_statuses(rounds: Iterable[Round]) -> list[Round]:
    """Gives each of one project's rounds its `status`."""
    found = {round_.number: round_ for round_ in rounds}
    for status in round_statuses(next(iter(found.values())).project, found) if found else ():
        found[status.number].status = status
    return list(found.values())


def get_round(*, actor: Actor, slug: str, number: int) -> Round:
    round_ = list_rounds(actor=actor, slug=slug).filter(number=number).first()
    if round_ is None:
        raise NotFound(f'The project "{slug}" has no round {number}. Choose one from its list of rounds.')
    return round_


def list_items(*, actor: Actor, slug: str, number: int) -> QuerySet[RoundItem]:
    return items_with_progress(get_round(actor=actor, slug=slug, number=number))


def get_gain(*, actor: Actor, slug: str, number: int) -> Gain:
    return round_gain(get_round(actor=actor, slug=slug, number=number))


def get_profiles(*, actor: Actor, slug: str, number: int) -> list[Profile]:
    """The round's and its split's, for whoever has to approve it."""
    round_ = get_round(actor=actor, slug=slug, number=number)
    solutions = round_.project.solutions.all()
    return profiles(
        solutions, solutions.filter(item__round=round_), solutions.filter(problem__split=round_.plan["split"])
    )
