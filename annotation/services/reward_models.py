from django.db.models import QuerySet

from annotation.core.errors import NotFound
from annotation.core.words import Role
from annotation.models import Project, RewardModel
from annotation.reports.progress import models_with_progress
from annotation.services.access import Actor
from annotation.services.projects import get_project


def list_models(*, actor: Actor, slug: str) -> QuerySet[RewardModel]:
    return models_with_progress(get_project(actor=actor, slug=slug, need=Role.ADMIN))


def make_current(*, actor: Actor, slug: str, name: str) -> RewardModel:
    """The next rounds come from this model."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    project.current_model = model = find_model(project, name)
    project.save(update_fields=["current_model"])
    return model


def find_model(project: Project, name: str) -> RewardModel:
    model = project.reward_models.filter(name=name).first()
    if model is None:
        known = ", ".join(project.reward_models.order_by("pk").values_list("name", flat=True))
        remedy = f"Choose one of: {known}." if known else "Train one, or import a file with scores."
        raise NotFound(f'The project "{project.slug}" has no model "{name}". {remedy}')
    return model


def adopt_if_first(model: RewardModel) -> bool:
    """Makes the model current if its project has no current one, and says whether it did."""
    return bool(Project.objects.filter(pk=model.project_id, current_model=None).update(current_model=model))
