import pytest

from annotation.models import Project, Report, Solution
from annotation.services.access import CONSOLE
from annotation.services.adjudication.cases import get_queue, next_case
from annotation.services.adjudication.queries.queue import Cause
from annotation.services.adjudication.reports import close_report
from tests.cases import by, disputed, reviewed
from tests.factories import import_lines

pytestmark = pytest.mark.django_db

RIGHT = {"says": 2}


def causes():
    return [cause for found in get_queue(actor=CONSOLE, slug="p").causes.values() for cause in found]


@pytest.mark.parametrize(
    ("reviews", "fields", "expected"),
    [
        ([by("a", [-1]), by("b", [1, -1])], {}, ["disagreement"]),
        ([by("a", [-1]), by("b", [1, 1, 1])], RIGHT, ["disagreement"]),
        ([by("a", [-1]), by("b", [-1]), by("c", [1, -1])], {}, ["disagreement"]),
        ([by("a", [-1, 1, 1]), by("b", [-1, 0, -1])], {}, ["disagreement"]),
        ([by("a", [-1]), by("b", [-1, 0, -1])], {}, []),
        ([by("a", [0, -1]), by("b", [1, -1])], {}, []),
        ([by("a", [-1]), by("a", [1, -1])], {}, []),
        ([by("a", [-1]), by("b", [1], finish_reason="give_up")], {}, []),
        ([by("a", [-1]), by("b", [1, 1, 1], late=True)], {}, []),
        ([by("a", [-1]), by("m", [1, 1, 1], source="model")], {}, []),
        ([by("a", [1, -1], details=[{"unsure": True}, {}])], {}, ["unsure"]),
        ([by("a", [-1], report="bad_cuts", comment="Two in one.")], {}, ["reported"]),
        ([by("a", [1, 0, 1])], {}, ["missed_error"]),
        ([by("a", [1, 0, 1])], RIGHT, []),
        ([by("a", [1, -1])], {"step_scores": [0.05, 0.5, 0.5]}, ["prm_disagrees"]),
        ([by("a", [1, -1])], {"step_scores": [0.06, 0.01, 0.01]}, []),
        ([by("a", [1, 1, 1])], {"step_scores": [1, 1, 0.01], **RIGHT}, ["prm_disagrees"]),
        ([by("a", [1, -1])], {"step_scores": [1, 0.95, 1], **RIGHT}, ["prm_disagrees"]),
        ([by("a", [1, -1])], {"step_scores": [1, 0.94, 1], **RIGHT}, []),
        ([by("a", [1, -1])], {"step_scores": [1, 0.99, 1]}, []),
        ([by("a", [-1]), by("b", [1, 1, 1])], {}, ["disagreement", "missed_error"]),
    ],
)
def test_what_brings_a_solution_into_the_queue(reviews, fields, expected):
    import_lines([reviewed(1, *reviews, **fields)])
    assert causes() == expected


def test_model_made_reviews_raise_cases_where_the_project_trains_on_them():
    import_lines([reviewed(1, by("m", [1, 1, 1], source="model"))])
    Project.objects.update(label_source="all")
    assert causes() == ["missed_error"]


def test_closing_a_report_ends_its_case_and_another_project_has_its_own():
    import_lines([reviewed(1, by("a", [-1], report="bad_cuts", comment="Two in one."))])
    close_report(actor=CONSOLE, slug="p", report_id=Report.objects.get().pk)
    import_lines(disputed([1]), "other")
    assert causes() == []


def test_the_next_case_keeps_to_its_cause_and_goes_round():
    import_lines([*disputed([1]), reviewed(2, by("a", [1, 1, 1])), *disputed([3])])
    first, second, third = Solution.objects.order_by("position").values_list("digest", flat=True)

    def after(digest, cause=None):
        return next_case(actor=CONSOLE, slug="p", after=digest, cause=cause)

    assert [after(first), after(first, Cause.DISAGREEMENT), after(third)] == [second, third, first]
    assert after(second, Cause.MISSED_ERROR) is None
