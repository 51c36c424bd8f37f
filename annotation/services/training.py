from typing import Any, TypedDict

from django.db import IntegrityError, transaction
from django.db.models import Max

from annotation.core.errors import Conflict, InvalidInput
from annotation.core.progress import Progress, part, silent
from annotation.core.words import ModelKind, Role, Source, SourceFilter
from annotation.ml.backends import get_backend
from annotation.models import Project, RewardModel
from annotation.reports.attempts import training_examples
from annotation.services import reward_models
from annotation.services.access import Actor
from annotation.services.model_files import store_files
from annotation.services.projects import get_project
from annotation.services.scoring import score_pool
from annotation.services.validation import check_fields


class TrainedModel(TypedDict):
    model: str
    figures: dict[str, Any]


@transaction.atomic
def train_model(
    *,
    actor: Actor,
    slug: str,
    name: str,
    kind: ModelKind = ModelKind.PRM,
    backend: str = "builtin",
    source: SourceFilter | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> TrainedModel:
    """Trains on the train split. A PRM becomes current if the project has no current model."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    model = RewardModel(project=project, name=name, kind=kind, backend=backend)
    check_new_model(model)
    source = source or SourceFilter(project.label_source)
    if kind is ModelKind.PRM:
        _check_source(project, source)
    last = project.reviews.aggregate(id=Max("pk"))
    model.inputs = {"seed": seed, "source": source, "last_review": last["id"]}

    examples = training_examples(project, kind, source)
    trained = get_backend(backend).train(examples, kind=kind, seed=seed, progress=progress)
    model.figures = dict(trained.figures)
    model.files = store_files(trained.files)
    try:
        with transaction.atomic():
            model.save()
    except IntegrityError as error:
        raise _taken(name) from error
    if kind is ModelKind.PRM:
        reward_models.adopt_if_first(model)
    return {"model": name, "figures": model.figures}


@transaction.atomic
def train_and_score(
    *,
    actor: Actor,
    slug: str,
    name: str,
    kind: ModelKind = ModelKind.PRM,
    backend: str = "builtin",
    source: SourceFilter | None = None,
    seed: int = 0,
    make_current: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    trained = train_model(
        actor=actor,
        slug=slug,
        name=name,
        kind=kind,
        backend=backend,
        source=source,
        seed=seed,
        progress=part(progress, 0, 0.6),
    )
    scored = score_pool(actor=actor, slug=slug, name=name, progress=part(progress, 0.6, 1))
    if make_current:
        reward_models.make_current(actor=actor, slug=slug, name=name)
    return {**trained, **scored}


def check_new_model(model: RewardModel) -> None:
    check_fields(model)
    get_backend(model.backend)
    if model.project.reward_models.filter(name=model.name).exists():
        raise _taken(model.name)


def _taken(name: str) -> Conflict:
    return Conflict(f'A model named "{name}" exists, and a model\'s scores never change. Choose another name.')


def _check_source(project: Project, source: SourceFilter) -> None:
    present = set(project.reviews.filter(finish_reason__isnull=False).values_list("source", flat=True).distinct())
    if source is SourceFilter.HUMAN and present == {Source.MODEL}:
        raise InvalidInput(
            f'The project "{project.slug}" has only model-made labels, and training is set to use human ones. '
            'Choose the source "all", or have people label a round.'
        )
