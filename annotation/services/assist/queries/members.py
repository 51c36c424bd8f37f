"""The models that can sit on a project's panel."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import ModelKind, Source
from annotation.models import Project, Review, RewardModel, Score
from annotation.queries.campaigns import BY_PANEL


def voting_models(project: Project) -> QuerySet[RewardModel]:
    step_scores = Score.objects.filter(model=OuterRef("pk"), steps__isnull=False)
    return project.reward_models.filter(Exists(step_scores), kind=ModelKind.PRM, is_panel=False)


def voting_reviews(project: Project) -> QuerySet[Review]:
    reviews = project.reviews.filter(source=Source.MODEL, counts=True, on_own_steps=True)
    return reviews.exclude(BY_PANEL)


def possible_members(project: Project) -> list[str]:
    """A model that has both scores and reviews is one member."""
    judges = voting_reviews(project).order_by().values_list("annotator", flat=True).distinct()
    return sorted({*voting_models(project).values_list("name", flat=True), *judges})


def check_members(project: Project, named: Sequence[str]) -> None:
    known = possible_members(project) if named else []
    if unknown := [name for name in named if name not in known]:
        remedy = f"Choose among: {', '.join(known)}." if known else "It has none yet, so leave the members out."
        raise InvalidInput(f'The project "{project.slug}" has no step scores or reviews by "{unknown[0]}". {remedy}')
