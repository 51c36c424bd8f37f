"""Looks a solution up by its native id."""

from annotation.core.errors import NotFound
from annotation.models import Project, Solution


def find_solution(project: Project, digest: str, *, lock: bool = False) -> Solution:
    solutions = project.solutions.select_for_update(of=("self",), no_key=True) if lock else project.solutions.all()
    solution = solutions.select_related("problem").filter(digest=digest).first()
    if solution is None:
        raise NotFound(f'The project "{project.slug}" has no solution {digest!a}. Give its native id.')
    return solution
