from annotation.core.words import Role
from annotation.reports.progress import ProjectProgress, project_progress
from annotation.services.access import Actor
from annotation.services.projects import get_project


def get_progress(*, actor: Actor, slug: str) -> ProjectProgress:
    return project_progress(get_project(actor=actor, slug=slug, need=Role.REVIEWER))
