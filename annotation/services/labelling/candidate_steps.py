"""The steps on offer after a given path: those that generators proposed, and the next steps of whole solutions."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet

from annotation.core.errors import InvalidInput
from annotation.core.labels import Label, with_paths
from annotation.core.limits import MAX_STEP_BYTES
from annotation.core.prefixes import prefix_key
from annotation.core.protocol import check_correction
from annotation.core.vocabulary import Role
from annotation.ml.generators.texts import is_finished
from annotation.ml.sampling import MAX_OFFERED
from annotation.models import CandidateStep, Solution, User
from annotation.queries.solutions import find_solution
from annotation.services.access import Actor, get_project
from annotation.services.labelling.assignments import own_solution


def list_candidates(*, actor: User, assignment_id: int, path: Sequence[str]) -> list[str]:
    """What could come after `path`. The solution's own step comes first, where the path is the solution's own."""
    steps, problem_id = own_solution(actor, assignment_id)
    own = steps[len(path) : len(path) + 1] if steps[: len(path)] == list(path) else []
    return [*own, *shortlist(problem_id, path, without=own, room=MAX_OFFERED - len(own))]


def shortlist(problem_id: int, path: Sequence[str], *, without: Collection[str], room: int = MAX_OFFERED) -> list[str]:
    """As many of the steps on offer as there is room for. Dead ends are the first to be left out."""
    # Ordered by hash, so that the order says nothing of a score.
    texts = sorted(on_offer(problem_id, path).difference(without), key=lambda text: prefix_key([text]))
    if len(texts) <= room:
        return texts
    followed = _with_followers(problem_id, path, texts)
    best = sorted(texts, key=lambda text: (text not in followed, not is_finished([text])))[:room]
    return [text for text in texts if text in best]


def offer_steps(
    *, actor: Actor, slug: str, solution: str, path: Sequence[str], texts: Sequence[str], generator: str = ""
) -> None:
    """Adds candidates after `path`, for the problem of the solution with this native id."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    problem_id = find_solution(project, solution).problem_id
    for index, text in enumerate(texts):
        if not text.strip() or len(text.encode()) > MAX_STEP_BYTES:
            raise InvalidInput(f"Candidate {index} is empty or over {MAX_STEP_BYTES // 1024} KB. Leave it out.")
    store_candidates(problem_id, path, texts, generator)


def store_candidates(problem_id: int, path: Sequence[str], texts: Iterable[str], generator: str) -> None:
    rows = (
        CandidateStep(
            problem_id=problem_id,
            after=prefix_key(path),
            through=prefix_key([*path, text]),
            text=text,
            generator=generator,
        )
        for text in texts
    )
    CandidateStep.objects.bulk_create(rows, ignore_conflicts=True)


def check_candidates(solution: Solution, labels: Sequence[Label], *, owed: Collection[int]) -> None:
    """A person's text must not pass as a generator's, and at the `owed` positions there must be nothing to rate.

    Nor may a written step be one that the same review calls negative.
    """
    if not owed and all(label.text is None for label in labels):
        return
    for position, (path, candidates) in enumerate(with_paths(labels, solution.steps)):
        check_correction(candidates, solution.steps)
        shown = {label.text for label in candidates if label.text is not None and not label.written}
        if shown or position in owed:
            offered = on_offer(solution.problem_id, path)
            own = set(solution.steps[position : position + 1])
            if shown - offered - own:
                raise InvalidInput(
                    f"Step {position} has a candidate that is not on offer there. "
                    'Send the texts as they came, and mark a step of your own as "written".'
                )
            if position in owed and offered - own:
                raise InvalidInput(f"Step {position} is negative, so this project asks you to rate its alternatives.")


def on_offer(problem_id: int, path: Sequence[str]) -> set[str]:
    proposed = CandidateStep.objects.filter(problem=problem_id, after=prefix_key(path)).values_list("text", flat=True)
    return {text for text in (*proposed, *_next_steps(problem_id, path, ahead=1)) if text.strip()}


def _with_followers(problem_id: int, path: Sequence[str], texts: Iterable[str]) -> set[str]:
    """Those of the texts after which something is on offer."""
    by_key = {prefix_key([*path, text]): text for text in texts}
    proposed = CandidateStep.objects.filter(problem=problem_id, after__in=by_key).values_list("after", flat=True)
    return {*(by_key[key] for key in proposed.distinct()), *_next_steps(problem_id, path, ahead=2)}


def _next_steps(problem_id: int, path: Sequence[str], *, ahead: int) -> QuerySet[Solution, str]:
    """The step after `path` in each solution that begins with it, and has at least so many steps ahead."""
    siblings = Solution.objects.filter(problem=problem_id, step_count__gte=len(path) + ahead)
    if path:
        siblings = siblings.filter(**{f"steps__0_{len(path)}": list(path)})
    return siblings.values_list(f"steps__{len(path)}", flat=True).distinct()
