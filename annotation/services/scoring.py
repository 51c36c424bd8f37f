from typing import TypedDict

from django.db.models import Exists, OuterRef

from annotation.core.errors import InvalidInput
from annotation.core.progress import Progress, silent
from annotation.core.words import Role
from annotation.models import Problem, RewardModel, Score, Solution
from annotation.reports.attempts import sibling_batches
from annotation.services.access import Actor
from annotation.services.model_files import load_scorer
from annotation.services.projects import get_project
from annotation.services.reward_models import find_model


class Scored(TypedDict):
    model: str
    scored: int


def score_pool(*, actor: Actor, slug: str, name: str, progress: Progress = silent) -> Scored:
    """Scores what the model has not scored yet. Each batch is kept, so an interrupted run goes on where it stopped."""
    model = find_scorer(actor=actor, slug=slug, name=name)
    return {"model": name, "scored": score_missing(model, progress)}


def find_scorer(*, actor: Actor, slug: str, name: str) -> RewardModel:
    model = find_model(get_project(actor=actor, slug=slug, need=Role.ADMIN), name)
    if not model.backend:
        raise InvalidInput(
            f'"{name}" is a set of imported scores, so it cannot score anything new. '
            "Import further scores under that name, or train a model."
        )
    return model


def score_missing(model: RewardModel, progress: Progress) -> int:
    scored = Score.objects.filter(model=model, solution=OuterRef("pk"))
    unscored = Solution.objects.filter(~Exists(scored), project=model.project_id, step_count__gt=0)
    total = unscored.count()
    if not total:
        return 0
    scorer = load_scorer(model)
    done = 0
    for batch in sibling_batches(Problem.objects.filter(pk__in=unscored.values("problem"))):
        progress(min(done / total, 1), f"Scoring with {model}")
        ids = [pk for _, siblings in batch for pk in siblings]
        wanted = set(unscored.filter(pk__in=ids).values_list("pk", flat=True))
        scores = [score for siblings in scorer.score([attempts for attempts, _ in batch]) for score in siblings]
        rows = [
            Score(
                model=model,
                solution_id=pk,
                value=score.solution,
                sort_key=score.sort_key,
                steps=score.steps,
                classes=score.classes,
            )
            for pk, score in zip(ids, scores, strict=True)
            if pk in wanted
        ]
        # Another run may be scoring the same solutions. Its scores are the same.
        Score.objects.bulk_create(rows, ignore_conflicts=True)
        done += len(rows)
    return done
