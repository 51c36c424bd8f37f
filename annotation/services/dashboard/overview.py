from annotation.core.vocabulary import Role
from annotation.queries.progress import ProjectProgress, project_progress
from annotation.services.access import Actor, get_project


def get_progress(*, actor: Actor, slug: str) -> ProjectProgress:
    return project_progress(get_project(actor=actor, slug=slug, need=Role.REVIEWER))
