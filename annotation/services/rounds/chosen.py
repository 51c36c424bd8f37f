"""Makes a round of solutions that an admin has chosen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from annotation.core.errors import InvalidInput
from annotation.core.selection import CHOSEN, MAX_CHOSEN, Choice, Pick, Plan
from annotation.core.vocabulary import Role, Split
from annotation.db.locks import Lock, lock_until_commit
from annotation.models import Project, Solution
from annotation.services.access import Actor, get_project
from annotation.services.labelling import leases
from annotation.services.reward_models.catalogue import find_model
from annotation.services.rounds.creation import PickedRound, create_round
from annotation.services.rounds.queries.candidates import with_obstacles


@transaction.atomic
def choose_round(
    *,
    actor: Actor,
    slug: str,
    solutions: QuerySet[Solution] | Sequence[str],
    size: int | None = None,
    overlap: int = 1,
    split: Split = Split.TRAIN,
    model: str | None = None,
) -> PickedRound:
    """A round of the first `size` of these solutions or native ids that can be served.

    A query keeps its order, and ids run in import order.
    Reviewed solutions are taken, for a second opinion. The round's notes say what was left out.
    """
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    Choice(size=size, overlap=overlap)
    plan = Plan(size=size or MAX_CHOSEN, overlap=overlap, split=split, right_share=0, control=0, seed=0)
    scorer = find_model(project, model) if model else project.current_model
    lock_until_commit(Lock.POOL, slug)
    in_hand = leases.in_hand_after_closing(project)
    picks: list[Pick] = []
    left_out: Counter[str] = Counter()
    named = solutions if isinstance(solutions, QuerySet) else _by_id(project, solutions)
    for pk, obstacle in with_obstacles(project, named, split):
        if obstacle or len(picks) == plan.size:
            left_out[obstacle or f"beyond the first {plan.size:,}"] += 1
        else:
            picks.append(Pick(pk, CHOSEN))
    reasons = ", ".join(f"{count:,} {obstacle}" for obstacle, count in left_out.items())
    if not picks:
        raise InvalidInput(
            f"No solution can go into a round: {reasons or 'none was chosen'}. "
            "Choose others. Held-out ones go only into a round that asks for the test split."
        )
    plan = replace(plan, size=len(picks), per_problem=len(picks), model=scorer.name if scorer else None)
    notes = [f"Left out: {reasons}."] if reasons else []
    return create_round(project, actor, scorer, picks, plan, notes, in_hand, strategy=CHOSEN)


def _by_id(project: Project, ids: Sequence[str]) -> QuerySet[Solution]:
    solutions = project.solutions.filter(digest__in=ids)
    known = set(solutions.values_list("digest", flat=True))
    if unknown := [native_id for native_id in ids if native_id not in known]:
        raise InvalidInput(f'The project "{project.slug}" has no solution {unknown[0][:64]!a}. Give native ids.')
    return solutions.order_by("position")
