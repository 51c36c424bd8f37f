"""Has a model score the pool. Any number of workers may do so at once, and share the work."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from django.db import connection, transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from annotation.core.errors import InvalidInput
from annotation.core.formats.containers.rows import Source
from annotation.core.limits import MAX_UPLOAD_BYTES
from annotation.core.progress import Progress, silent
from annotation.core.scores import Score
from annotation.core.words import ModelKind, Role
from annotation.ml.backends import get_backend
from annotation.ml.interfaces import Backend, Scorer, Unscored
from annotation.models import RewardModel, Solution
from annotation.models.reward_models import UnscoredSolution
from annotation.reports.attempts import sibling_batches
from annotation.services.access import Actor
from annotation.services.model_files import open_scorer
from annotation.services.projects import get_project
from annotation.services.reward_models import find_model
from annotation.services.score_store import Scored, store_scores
from annotation.services.sent_scores import rows_of_file, take_scores
from annotation.services.uploads import get_upload, open_upload

# Problems are dealt into this many shares by id, and a worker holds one share at a time.
_SHARES = 32


def score_pool(
    *,
    actor: Actor,
    slug: str,
    name: str,
    upload_id: int | None = None,
    kind: ModelKind | None = None,
    progress: Progress = silent,
) -> Scored:
    """Scores what the model has not scored yet. Each batch is kept, so an interrupted run goes on where it stopped.

    With an upload, the scores are read from it instead; see `take_scores`.
    """
    if upload_id is not None:
        upload = get_upload(actor=actor, slug=slug, upload_id=upload_id)
        with open_upload(upload) as stream:
            rows = rows_of_file(Source(stream, upload.name, MAX_UPLOAD_BYTES), progress)
            return take_scores(actor=actor, slug=slug, name=name, kind=kind, rows=rows)
    model = find_scorer(actor=actor, slug=slug, name=name)
    return {"model": name, "scored": score_missing(model, progress), "unscored": model.unscored.count()}


def find_scorer(*, actor: Actor, slug: str, name: str) -> RewardModel:
    model = find_model(get_project(actor=actor, slug=slug, need=Role.ADMIN), name)
    if not model.backend:
        raise InvalidInput(
            f'"{name}" is a set of imported scores, so it cannot score anything new. '
            "Import further scores under that name, or train a model."
        )
    return model


def score_missing(model: RewardModel, progress: Progress, solutions: QuerySet[Solution] | None = None) -> int:
    """Of the whole pool, or of these solutions. Returns how many this call scored, once every one has been seen to."""
    missing = (Solution.objects.all() if solutions is None else solutions).filter(
        ~Exists(model.scores.filter(solution=OuterRef("pk"))),
        ~Exists(model.unscored.filter(solution=OuterRef("pk"))),
        project=model.project_id,
        step_count__gt=0,
    )
    counts = dict(missing.order_by("problem").values_list("problem").annotate(Count("pk")))
    if not counts:
        return 0
    shares = defaultdict(list)
    for problem in counts:
        shares[problem % _SHARES].append(problem)
    backend = get_backend(model.backend)
    total, seen, scored = sum(counts.values()), 0, 0
    with ExitStack() as stack:
        scorer = None
        # The second pass waits for the shares that others held, and finishes any that they left.
        for wait in (False, True):
            for share in list(shares):
                with _claim(model, share, wait=wait) as claimed:
                    if not claimed:
                        continue
                    for problems in _batches(shares.pop(share), counts, backend.batch_solutions):
                        progress(seen / total, f"Scoring with {model}")
                        seen += sum(counts[problem] for problem in problems)
                        if wanted := set(missing.filter(problem__in=problems).values_list("pk", flat=True)):
                            scorer = scorer or stack.enter_context(open_scorer(model))
                            scored += _score(model, backend, scorer, problems, wanted)
    return scored


@contextmanager
def _claim(model: RewardModel, share: int, *, wait: bool) -> Iterator[bool]:
    """An advisory lock, which goes when its process dies."""
    # Inside a transaction the scores show only when it ends, so the lock has to last as long.
    until_commit = connection.in_atomic_block
    function = f"pg_{'' if wait else 'try_'}advisory_{'xact_' if until_commit else ''}lock"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s::int, %s::int)", [model.pk, share])
        claimed = wait or cursor.fetchone()[0]
    try:
        yield claimed
    finally:
        if claimed and not until_commit:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s::int, %s::int)", [model.pk, share])


def _batches(problems: Sequence[int], counts: dict[int, int], size: int) -> Iterator[list[int]]:
    batch, filled = [], 0
    for problem in problems:
        batch.append(problem)
        filled += counts[problem]
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _score(model: RewardModel, backend: Backend, scorer: Scorer, problems: list[int], wanted: set[int]) -> int:
    shown = (
        Solution.objects.filter(problem__in=problems)
        if backend.needs_siblings
        else Solution.objects.filter(pk__in=wanted)
    )
    batch = [siblings for part in sibling_batches(shown) for siblings in part]
    results = scorer.score([attempts for attempts, _ in batch])
    if list(map(len, results)) != [len(ids) for _, ids in batch]:
        raise _misbehaved(model, "the wrong number of scores")
    scores, marks = [], []
    for (attempts, ids), own in zip(batch, results, strict=True):
        for pk, steps, result in zip(ids, attempts.solutions, own, strict=True):
            if pk not in wanted:
                continue
            if isinstance(result, Unscored):
                marks.append(UnscoredSolution(model=model, solution_id=pk, reason=result.reason))
            else:
                _check(model, result, len(steps))
                scores.append((pk, result))
    with transaction.atomic():
        UnscoredSolution.objects.bulk_create(marks, ignore_conflicts=True)
        return store_scores(model, scores)


def _check(model: RewardModel, score: Score, step_count: int) -> None:
    if score.kind != model.kind:
        raise _misbehaved(model, f"scores of the kind {score.kind}")
    if any(given is not None and len(given) != step_count for given in (score.steps, score.classes)):
        raise _misbehaved(model, f"step scores that do not fit a solution of {step_count} steps")
    chances = [score.solution, *(score.steps or ())] if score.kind is ModelKind.PRM else ()
    if not math.isfinite(score.solution) or not all(0 <= chance <= 1 for chance in chances):
        raise _misbehaved(model, "a score that is out of range or not a number")


def _misbehaved(model: RewardModel, gave: str) -> InvalidInput:
    return InvalidInput(f'The model "{model}" gave {gave}. Ask the operator to check its back end, "{model.backend}".')
