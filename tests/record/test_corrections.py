"""One person's rating of one step is the same in every solution that shares it."""

import pytest

from annotation.models import Project, Review, Solution
from annotation.services.access import CONSOLE
from annotation.services.adjudication.queries.agreement import opinions
from annotation.services.gold.items import save_gold
from tests.factories import export_lines, import_lines, line, make_project, make_round
from tests.record.people import P, Person, trained_on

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


def test_a_paused_persons_late_submit_changes_no_review_that_counts():
    ann, boss = begin("abc", "abd"), Person("boss", "admin")
    ann.label([1, 1, 1])
    work = ann.take()
    boss.api.patch(P + "members/ann/", {"paused": True})
    assert ann.send("post", work, "submit", ratings=[-1])["late"]
    assert trained_on() == [[True, True, True]]


def test_taking_a_correction_back_finishes_the_sibling_again():
    ann = begin("abc", "abd")
    first, second = ann.label([1, -1]), ann.label([1, -1])
    ann.send("put", first, "review", ratings=[1, 1, -1])
    ann.send("put", first, "review", ratings=[1, -1])
    review = Review.objects.get(assignment=second["id"])
    assert (review.first_error, review.finish_reason, review.comment, review.sent_back) == (1, "found_error", "", "")


def test_a_corrected_copy_keeps_the_projects_required_critique():
    ann = begin("abc", "abd", critique="required")
    first = ann.label([1, 1, 1])
    labels = [{"position": 0, "rating": 1}, {"position": 1, "rating": -1, "critique": "Wrong sign."}]
    ann.send("post", ann.take(), "submit", labels=labels)
    label = Review.objects.get(assignment=first["id"]).labels.get(position=1)
    assert (label.rating, label.critique) == (-1, "Wrong sign.")


def test_what_a_reviewer_said_does_not_reach_agreement_through_a_sibling():
    ann, bob, boss = begin("abc", "abd"), Person("bob"), Person("boss", "admin")
    first, second = ann.label([1, 1, 1]), ann.label([1, 1, 1])
    bob.label([1, -1])
    bob.label([1, -1])
    boss.send_back(first, "Step 2 is wrong.")
    assert ann.take()["sent_back"]
    ann.send("put", second, "review", ratings=[1, -1])
    solution = Review.objects.get(assignment=first["id"]).solution_id
    said = {o.annotator: o.first_error for o in opinions(Project.objects.get()) if o.solution == solution}
    assert said == {"ann": None, "bob": 1}


def test_an_error_carried_from_a_review_that_was_sent_back_is_no_independent_opinion():
    ann, bob, boss = begin("abc", "abd"), Person("bob"), Person("boss", "admin")
    first = ann.label([1, 1, 1])
    bob.label([1, -1])
    bob.label([1, -1])
    boss.send_back(first, "Step 2 is wrong.")
    ann.label([1, -1])
    second = ann.take()
    assert second["ratings"] == [1, -1]
    ann.send("post", second, "submit")
    assert 1 not in [o.first_error for o in opinions(Project.objects.get()) if o.annotator == "ann"]


@pytest.mark.parametrize("gold", [False, True])
def test_a_hidden_gold_sibling_returns_with_steps_left_as_other_work_does(gold):
    make_project(gold_rate=0)
    import_lines([line(1, steps=list(steps)) for steps in ("abc", "abd")])
    ann, boss = Person("ann"), Person("boss", "admin")
    if gold:
        digest = Solution.objects.order_by("pk")[0].digest
        assert boss.api.put(f"{P}adjudication/{digest}/ruling/", {"ratings": [1, 1, -1]}).status_code == 201
        save_gold(actor=CONSOLE, slug="p", solution=digest)
        Project.objects.update(gold_rate=1)
    make_round(9, per_problem=9, overlap=2, seed=0)
    first, second = ann.label([1, -1]), ann.label([1, -1])
    assert Review.objects.get(assignment=first["id"]).quality_control == gold
    ann.send("put", second, "review", ratings=[1, 1, -1])
    shown = ann.api.get(f"/api/v1/assignments/{first['id']}/").json()
    assert (shown["state"], shown["finish_reason"]) == ("sent_back", None)
