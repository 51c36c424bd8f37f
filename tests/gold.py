"""Builders for projects with gold. Gold solutions are problems 1001 and up, and their first error is step 1."""

from annotation.models import GoldItem, Project, Solution
from tests.factories import import_lines, line

RIGHT, WRONG = [1, -1], [-1]


def add_gold(count, slug="p", *, first=1001, **fields):
    records = [line(n) for n in range(first, first + count)]
    import_lines(records, slug)
    project = Project.objects.get(slug=slug)
    solutions = Solution.objects.filter(project=project, problem__text__in=[record["problem"] for record in records])
    return GoldItem.objects.bulk_create(
        GoldItem(project=project, solution=solution, accepted=[1], **fields) for solution in solutions.order_by("pk")
    )
