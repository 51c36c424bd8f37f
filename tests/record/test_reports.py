"""A report is a record of its own."""

import pytest

from annotation.core.errors import InvalidInput
from tests.factories import export_lines, import_lines, line, make_project, make_round
from tests.record.people import P, Person

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann():
    """With a round of two solutions of one problem, and a third in the pool."""
    make_project()
    import_lines([line(1, says=says) for says in (5, 6, 7)])
    make_round(2)
    return Person("ann")


@pytest.fixture
def boss(ann):
    return Person("boss", "admin")


def listed(reviewer, **query):
    return [(report["report"], report["comment"]) for report in reviewer.get("reports/", **query)["results"]]


def test_a_report_arrives_once_though_its_solution_is_skipped(ann, boss, client):
    work = ann.take()
    made = [ann.send("post", work, "reports", report="bad_cuts", comment="Two in one.") for _ in range(2)]
    assert ann.take()["reports"] == made[:1] == made[1:]
    ann.send("post", work, "skip")
    assert listed(boss) == [("bad_cuts", "Two in one.")]
    client.force_login(boss.user)
    assert "1 open report</a>" in client.get("/p/p/").text
    assert "Two in one." in client.get("/p/p/reports/").text


def test_a_review_bears_its_report_but_a_give_up_keeps_its_own_reason(ann, boss):
    for ending in ({"ratings": [-1]}, {"ratings": [], "finish_reason": "give_up", "comment": "Too hard."}):
        work = ann.take()
        ann.send("post", work, "reports", report="wrong_reference", comment="It is 3.")
        for _ in range(2):
            ann.send("post", work, "submit", **ending)
    reviews = [review for record in export_lines() for review in record.get("reviews", [])]
    assert sorted((review["report"], review["comment"]) for review in reviews) == [
        ("wrong_reference", "It is 3."),
        ("wrong_reference", "Too hard."),
    ]
    assert listed(boss) == [("wrong_reference", "It is 3.")] * 2


@pytest.mark.parametrize("upheld", [False, True])
def test_a_bad_problem_is_neither_served_nor_picked_until_a_reviewer_decides(ann, boss, upheld):
    work = ann.take()
    report = ann.send("post", work, "reports", report="bad_problem", comment="Garbled.")
    ann.send("post", work, "submit", ratings=[], finish_reason="bad_problem", report="bad_problem", comment="Garbled.")
    assert (listed(boss), ann.take(), Person("bob").take()) == ([("bad_problem", "Garbled.")], None, None)
    assert (boss.round()["phase"], "Decide under Reports" in boss.round()["reason"]) == ("stuck", True)
    with pytest.raises(InvalidInput, match="no train solution left"):
        make_round(1)
    assert boss.api.put(f"{P}reports/{report['id']}/", {"upheld": upheld}).status_code == 204
    assert (boss.round()["phase"], ann.take() is None) == ("labelled" if upheld else "open", upheld)


def test_only_its_author_withdraws_a_report_and_it_stays_on_record(ann, boss):
    work = ann.take()
    address = f"/api/v1/assignments/{work['id']}/reports/"
    assert ann.api.post(address, {"report": "bad_problem", "comment": " "}).status_code == 400
    address += f"{ann.send('post', work, 'reports', report='bad_problem', comment='Garbled.')['id']}/"
    assert [person.api.delete(address).status_code for person in (boss, ann, ann)] == [404, 204, 204]
    assert (listed(boss), listed(boss, closed=True)) == ([], [("bad_problem", "Garbled.")])
    assert boss.take() is not None


def test_a_report_that_was_withdrawn_and_made_again_is_listed_once(ann, boss):
    work, report = ann.take(), {"report": "bad_cuts", "comment": "Two in one."}
    first = ann.send("post", work, "reports", **report)
    ann.send("delete", work, f"reports/{first['id']}")
    ann.send("post", work, "reports", **report)
    assert boss.api.put(f"{P}reports/{first['id']}/", {}).status_code == 409
    ann.send("post", work, "submit", ratings=[-1], **report)
    assert listed(boss) == [("bad_cuts", "Two in one.")]
