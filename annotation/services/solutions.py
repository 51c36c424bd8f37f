from annotation.core.errors import NotFound
from annotation.core.words import Role
from annotation.reports.solutions import Dossier, dossier
from annotation.services.access import Actor
from annotation.services.projects import get_project


def get_dossier(*, actor: Actor, slug: str, solution: str) -> Dossier:
    """`solution` is the native id."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    found = project.solutions.select_related("problem").filter(digest=solution).first()
    if found is None:
        raise NotFound(f'The project "{slug}" has no solution {solution[:64]}. Find it in the data browser.')
    return dossier(project, found)
