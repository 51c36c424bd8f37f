"""The step by which a person can tell one of their solutions from the others of its problem."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from annotation.models import Assignment, Solution


class DistinguishingStep(NamedTuple):
    position: int
    text: str


def distinguishing_steps(assignments: Sequence[Assignment]) -> dict[int, DistinguishingStep]:
    """For each that has siblings among these: the first step that none shares, or the last that the person reached."""
    solutions = Solution.objects.filter(pk__in=[assignment.solution_id for assignment in assignments])
    by_problem: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for problem, pk, steps in solutions.values_list("problem", "pk", "steps"):
        by_problem[problem][pk] = steps
    found = {}
    for assignment in assignments:
        siblings = by_problem[assignment.problem_id]
        if len(siblings) > 1 and (steps := siblings[assignment.solution_id]):
            others = (other for pk, other in siblings.items() if pk != assignment.solution_id)
            position = min(_longest_shared(steps, others), _last_reached(assignment), len(steps) - 1)
            found[assignment.pk] = DistinguishingStep(position, steps[position])
    return found


def _longest_shared(steps: list[str], others: Iterable[list[str]]) -> int:
    return max(sum(takewhile(bool, map(eq, steps, other))) for other in others)


def _last_reached(assignment: Assignment) -> int:
    review = getattr(assignment, "review", None)
    if review is None or not review.on_own_steps:
        return 0
    if review.first_error is not None:
        return int(review.first_error)
    return max(int(review.positives + review.neutrals) - 1, 0)
