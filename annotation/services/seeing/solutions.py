from annotation.core.words import Role
from annotation.reports.solutions import Dossier, dossier
from annotation.services.access import Actor
from annotation.services.projects import get_project
from annotation.services.quality.cases import find_solution


def get_dossier(*, actor: Actor, slug: str, solution: str) -> Dossier:
    """`solution` is the native id."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    return dossier(project, find_solution(project, solution))
