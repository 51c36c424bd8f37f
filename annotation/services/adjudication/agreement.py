from annotation.core.agreement import Agreement, measure_agreement
from annotation.core.errors import InvalidInput
from annotation.core.selection import MAX_SEED
from annotation.core.suggestions import Sway
from annotation.core.vocabulary import Role
from annotation.services.access import Actor, get_project
from annotation.services.adjudication.queries.agreement import opinions
from annotation.services.adjudication.queries.sway import sway


def get_agreement(*, actor: Actor, slug: str, seed: int = 0) -> Agreement:
    """The seed only moves the intervals."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    if not 0 <= seed <= MAX_SEED:
        raise InvalidInput(f"seed is {seed}. Give a number from 0 to {MAX_SEED:,}.")
    return measure_agreement(opinions(project), seed=seed)


def get_sway(*, actor: Actor, slug: str) -> Sway:
    return sway(get_project(actor=actor, slug=slug, need=Role.REVIEWER))
