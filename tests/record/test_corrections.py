"""One person's rating of one step is the same in every solution that shares it."""

import pytest

from tests.factories import export_lines, import_lines, line, make_project, make_round
from tests.record.people import Person

pytestmark = pytest.mark.django_db


def begin(*solutions, **settings):
    """Each solution is a text of which each letter is a step."""
    make_project(**settings)
    import_lines([line(1, steps=list(steps)) for steps in solutions])
    make_round(9, per_problem=9, overlap=2, seed=0)
    return Person("ann")


def ratings():
    return sorted(review["ratings"] for record in export_lines() for review in record.get("reviews", []))


def test_a_rating_that_turns_negative_ends_the_siblings_there():
    ann = begin("abc", "abd")
    first = ann.label([1, 1, 1])
    ann.label([1, 1, -1])
    assert ann.send("put", first, "review", ratings=[1, -1])["corrected"] == 1
    assert [row["labels"] for row in export_lines("trl")] == [[True, False]] * 2
    assert sorted(record["reviews"][0]["versions"][0]["ratings"] for record in export_lines()) == [
        [1, 1, -1],
        [1, 1, 1],
    ]


def test_a_sibling_whose_error_is_taken_back_returns_to_its_author_with_steps_left():
    ann = begin("abc", "abd")
    first, second = ann.label([1, -1]), ann.label([1, -1])
    ann.send("put", first, "review", ratings=[1, 1, -1])
    assert sorted(row["labels"] for row in export_lines("trl")) == [[True, True], [True, True, False]]
    work = ann.take()
    assert (work["id"], work["ratings"], "Rate the steps after it" in work["sent_back"]) == (second["id"], [1, 1], True)
    ann.send("post", work, "submit", ratings=[1, 1, 1])
    assert ratings() == [[1, 1, -1], [1, 1, 1]]
    assert not any(review.get("influenced") for record in export_lines() for review in record["reviews"])


@pytest.mark.parametrize("drafted", [False, True])
def test_the_sibling_in_hand_is_corrected_and_a_stale_tab_cannot_bring_the_old_rating_back(drafted):
    ann = begin("abc", "abd")
    first, work = ann.label([1, 1, 1]), ann.take()
    if drafted:
        work |= ann.send("put", work, "draft", ratings=[1, 1, 0])
    ann.send("put", first, "review", ratings=[1, 0, 1])
    now = ann.take()
    assert (now["ratings"][:2], [label["carried"] for label in now["labels"]][:2]) == ([1, 0], [True, True])
    stale = {"ratings": [1, 1, 1], "writer": "tab", "base": work["version"], "version": 9}
    assert ann.api.post(f"/api/v1/assignments/{work['id']}/submit/", stale).status_code == 409


def test_changing_a_carried_rating_corrects_the_one_that_it_came_from():
    ann = begin("abc", "abd")
    ann.label([1, 1, 1])
    assert ann.label([1, -1])["corrected"] == 1
    assert ratings() == [[1, -1], [1, -1]]


def test_without_reuse_each_rating_stands_by_itself():
    ann = begin("abc", "abd", reuse_prefixes=False)
    first = ann.label([1, 1, 1])
    ann.label([1, 1, 1])
    Person("bob").label([1, 1, 1])
    assert ann.send("put", first, "review", ratings=[-1])["corrected"] == 0
    assert ratings() == [[-1], [1, 1, 1], [1, 1, 1]]
