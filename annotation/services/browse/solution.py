from annotation.core.vocabulary import Role
from annotation.queries.solutions import find_solution
from annotation.services.access import Actor, get_project
from annotation.services.browse.queries.solution import SolutionDetail, detail


def get_solution_detail(*, actor: Actor, slug: str, solution: str) -> SolutionDetail:
    """`solution` is the native id."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    return detail(project, find_solution(project, solution))
