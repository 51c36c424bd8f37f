import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TypedDict

from django.db import connection, transaction
from django.db.models import Max, QuerySet

from annotation.core.errors import InvalidInput, NotFound
from annotation.core.nouns import counted
from annotation.core.progress import Progress, part, silent
from annotation.core.selection import CHOSEN, FALLBACK, MAX_CHOSEN, MAX_SEED, Pick, Plan, overlaps, pick
from annotation.core.words import ModelKind, Role, Split
from annotation.models import Project, RewardModel, Round, RoundItem, Solution
from annotation.reports.candidates import CandidatePool, has_scoring_to_do, with_obstacles
from annotation.reports.planner import within
from annotation.reports.progress import items_with_progress
from annotation.reports.round_gain import Gain, round_gain
from annotation.reports.round_profile import Profile, profiles
from annotation.reports.round_status import round_statuses
from annotation.services.access import Actor, user_of
from annotation.services.labelling import leases
from annotation.services.modelling.reward_models import find_model
from annotation.services.modelling.scoring import score_missing
from annotation.services.picking.blank_solutions import add_blank_solutions
from annotation.services.projects import get_project
from annotation.services.storage.locks import Lock, take_turn

PREVIEW_SECONDS = 5
_MARKEDLY_SHORTER = 0.75

# A round may hold the whole pool, for which model instances would take a gigabyte.
_ADD_ITEMS = """
    INSERT INTO annotation_rounditem (
        project_id, round_id, solution_id, problem_id, reason, score, overlap, free_places, tie_broken, withdrawn
    )
    SELECT %(project)s, %(round)s, solution, (SELECT problem_id FROM annotation_solution WHERE id = solution), reason,
        (SELECT value FROM annotation_score WHERE model_id = %(model)s AND solution_id = solution),
        overlap, overlap, false, false
    FROM unnest(%(solutions)s::bigint[], %(reasons)s::text[], %(overlaps)s::int[])
        WITH ORDINALITY AS picked(solution, reason, overlap, place)
    ORDER BY place
"""
_ITEMS_A_STATEMENT = 10_000


class PickedItem(TypedDict):
    solution: str
    reason: str
    score: float | None


class PickedRound(TypedDict):
    round: int
    model: str | None
    seed: int
    items: list[PickedItem]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Preview:
    # Its seed and model are filled in: picking with it gives these picks while the pool stays as it is.
    plan: Plan
    reasons: dict[str, int]
    picks: Profile
    pool: Profile
    notes: list[str]


class NothingToPick(InvalidInput):
    pass


def pick_round(*, actor: Actor, slug: str, plan: Plan, progress: Progress = silent) -> PickedRound:
    plan, pool = _resolve(get_project(actor=actor, slug=slug, need=Role.ADMIN), plan)
    # Solutions imported since a model last scored would otherwise be passed over. Before the lock, as it can be slow.
    for model in _behind(pool):
        score_missing(model, part(progress, 0, 0.8))
    with transaction.atomic():
        # Two rounds picked at once would both take the top solutions.
        take_turn(Lock.POOL, slug)
        add_blank_solutions(pool.project, plan.split)
        progress(0.8, "Picking solutions")
        in_hand = leases.in_hand_after_closing(pool.project)
        picks = _pick(pool, plan)
        return _create_round(pool.project, actor, pool.model, picks, plan, _notes(picks, plan, pool.model), in_hand)


def preview_while_waiting(*, actor: Actor, slug: str, plan: Plan) -> Preview:
    """For a request, which must not hold a web worker for long."""
    try:
        with within(PREVIEW_SECONDS):
            return preview_round(actor=actor, slug=slug, plan=plan)
    except TimeoutError:
        raise InvalidInput(
            f"The preview took more than {PREVIEW_SECONDS} seconds, and was stopped. "
            "Pick the round without one, or run `labelapp select --preview`, which has no limit."
        ) from None


@transaction.atomic
def preview_round(*, actor: Actor, slug: str, plan: Plan) -> Preview:
    """What `pick_round` would take, going by the scores that exist. It changes nothing."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    plan, pool = _resolve(project, plan)
    picks = _pick(pool, plan)
    solutions = project.solutions.all()
    picked, pooled = profiles(solutions, solutions.filter(pk__in=[entry.solution for entry in picks]), pool.eligible())
    notes = _notes(picks, plan, pool.model)
    notes += [
        f'"{model}" has not scored everything yet. Picking does that first, so the round may differ.'
        for model in _behind(pool)
    ]
    if picked.mean_steps < _MARKEDLY_SHORTER * pooled.mean_steps:
        notes.append(
            f"The picks have {picked.mean_steps:.1f} steps on average, and the pool {pooled.mean_steps:.1f}. "
            "A product of step scores favours short solutions; a larger control share evens that out."
        )
    return Preview(plan, dict(Counter(entry.reason for entry in picks).most_common()), picked, pooled, notes)


def scorers_behind(project: Project, plan: Plan) -> list[RewardModel]:
    """The plan's models that have solutions to score before a round can be picked. Refuses a plan that cannot be."""
    return _behind(_resolve(project, plan)[1])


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
    if size is not None and not 1 <= size <= MAX_CHOSEN:
        raise InvalidInput(f"size is {size}. Give a number from 1 to {MAX_CHOSEN:,}.")
    plan = Plan(size=size or MAX_CHOSEN, overlap=overlap, split=split, right_share=0, control=0, seed=0)
    scorer = find_model(project, model) if model else project.current_model
    take_turn(Lock.POOL, slug)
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
    return _create_round(project, actor, scorer, picks, plan, notes, in_hand, strategy=CHOSEN)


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


def _resolve(project: Project, plan: Plan) -> tuple[Plan, CandidatePool]:
    model = find_model(project, plan.model) if plan.model else project.current_model
    rival = find_model(project, plan.rival) if plan.rival else None
    if rival and model in (None, rival):
        raise InvalidInput(
            f'"{rival}" needs another model to disagree with. Name one as the model, or leave the rival out.'
        )
    if model and model.kind == ModelKind.ORM and plan.needs_probabilities:
        raise InvalidInput(
            f'"{model}" is an ORM, whose scores are no probabilities, and {plan.strategy} needs those. '
            "Choose a PRM, or disagreement with a rival."
        )
    seed = secrets.randbelow(MAX_SEED) if plan.seed is None else plan.seed
    return replace(plan, seed=seed, model=model.name if model else None), CandidatePool(
        project, model, plan.split, seed, rival
    )


def _behind(pool: CandidatePool) -> list[RewardModel]:
    return [model for model in (pool.model, pool.rival) if model and has_scoring_to_do(model)]


def _pick(pool: CandidatePool, plan: Plan) -> list[Pick]:
    if picks := pick(pool, plan):
        return picks
    raise NothingToPick(
        f'The project "{pool.project.slug}" has no {plan.split} solution left to pick: there are none, or each is in '
        "a round or has a person's review or a known first error. Import more solutions."
    )


def _by_id(project: Project, ids: Sequence[str]) -> QuerySet[Solution]:
    solutions = project.solutions.filter(digest__in=ids)
    known = set(solutions.values_list("digest", flat=True))
    if unknown := [native_id for native_id in ids if native_id not in known]:
        raise InvalidInput(f'The project "{project.slug}" has no solution {unknown[0][:64]!a}. Give native ids.')
    return solutions.order_by("position")


def _create_round(
    project: Project,
    actor: Actor,
    model: RewardModel | None,
    picks: list[Pick],
    plan: Plan,
    notes: list[str],
    in_hand: list[int],
    **recorded: str,
) -> PickedRound:
    round_ = Round.objects.create(
        project=project,
        number=project.rounds.aggregate(last=Max("number", default=0))["last"] + 1,
        model=model,
        plan=asdict(plan) | recorded,
        notes=notes,
        created_by=user_of(actor),
    )
    _add_items(round_, picks, plan)
    items = round_.items.order_by("pk").values_list("solution__digest", "reason", "score")
    picked: PickedRound = {
        "round": round_.number,
        "model": plan.model,
        "seed": plan.seed or 0,
        "items": [{"solution": digest, "reason": reason, "score": score} for digest, reason, score in items],
        "notes": notes,
    }
    # Last, because it locks rows that annotators need.
    leases.move_to_round(round_, in_hand)
    return picked


def _add_items(round_: Round, picks: list[Pick], plan: Plan) -> None:
    places = overlaps(len(picks), plan)
    fixed = {"project": round_.project_id, "round": round_.pk, "model": round_.model_id}
    with connection.cursor() as cursor:
        for start in range(0, len(picks), _ITEMS_A_STATEMENT):
            batch = slice(start, start + _ITEMS_A_STATEMENT)
            solutions, reasons = zip(*((entry.solution, entry.reason) for entry in picks[batch]), strict=True)
            columns = {"solutions": list(solutions), "reasons": list(reasons), "overlaps": places[batch]}
            cursor.execute(_ADD_ITEMS, fixed | columns)


def _notes(picks: list[Pick], plan: Plan, model: RewardModel | None) -> list[str]:
    notes = []
    if filled := Counter(entry.reason for entry in picks)[FALLBACK]:
        notes.append(
            f"{filled} of {counted(len(picks), 'solution')} {'was' if filled == 1 else 'were'} picked at random, "
            f'because "{model}" has scored too few that '
            f"suit {plan.strategy}."
            if model
            else "The solutions were picked at random, because the project has no PRM yet."
        )
    if len(picks) < plan.size:
        notes.append(
            f"The round holds {counted(len(picks), 'solution')}, not {plan.size}: no more are left with at most "
            f"{plan.per_problem} a problem. Allow more a problem, or import more solutions."
        )
    return notes
