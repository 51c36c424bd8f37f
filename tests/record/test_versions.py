"""A submitted review stays submitted."""

import pytest

from annotation.models import Project
from annotation.services.access import CONSOLE
from annotation.services.adjudication.queries.agreement import opinions
from annotation.services.projects.guidelines import change_guidelines, requeue_outdated
from tests.factories import export_bytes, export_lines, import_bytes, make_project, make_queue
from tests.record.people import P, Person, trained_on

pytestmark = pytest.mark.django_db


@pytest.fixture
def tie(clock):
    """Ann's work, on which bob disagrees with her."""
    make_queue(1, overlap=2)
    ann, bob, boss = Person("ann"), Person("bob"), Person("boss", "admin")
    work = ann.label([-1])
    bob.label([1, -1])
    return ann, boss, work


def causes(reviewer):
    return [case["causes"] for case in reviewer.get("adjudication/")["results"]]


def first_errors():
    return {opinion.annotator: opinion.first_error for opinion in opinions(Project.objects.get(slug="p"))}


@pytest.mark.parametrize("leaves", ["paused", "removed", "skipped"])
def test_a_review_that_was_sent_back_stays_with_its_report_when_its_author_leaves_it(clock, leaves):
    make_queue(1)
    ann, boss = Person("ann"), Person("boss", "admin")
    work = ann.take()
    clock.wait(minutes=1)
    ann.send("post", work, "submit", ratings=[1, -1], report="bad_cuts", comment="Two in one.")
    boss.send_back(work)
    ann.send("put", ann.take(), "draft", ratings=[1, 1])
    if leaves == "skipped":
        ann.send("post", work, "skip")
    elif leaves == "paused":
        boss.api.patch(P + "members/ann/", {"paused": True})
    else:
        boss.api.delete(P + "members/ann/")
    [review] = export_lines()[0]["reviews"]
    assert (review["ratings"], review["comment"], review["sent_back"]) == ([1, -1], "Two in one.", "Look again.")
    assert (trained_on(), boss.get("progress/")["reviews"]["human"], boss.seconds()[0]) == ([[True, False]], 1, 60)
    assert [report["comment"] for report in boss.get("reports/")["results"]] == ["Two in one."]
    assert causes(boss) == [["reported", "sent_back"]]
    assert Person("cy").take()["solution"] == work["solution"]


@pytest.mark.parametrize("skips", [False, True])
def test_a_tie_has_no_final_label_while_one_side_is_sent_back(tie, skips):
    ann, boss, work = tie
    boss.send_back(work)
    if skips:
        ann.send("post", ann.take(), "skip")
    assert (trained_on(), causes(boss)) == ([], [["disagreement", "sent_back"]])


@pytest.mark.parametrize("how", ["sent back", "revised", "ruled"])
def test_a_tie_that_is_settled_asks_for_no_third_review(tie, how):
    ann, boss, work = tie
    assert (boss.round()["done"], boss.round()["wanted"]) == (2, 3)
    if how == "revised":
        ann.send("put", work, "review", ratings=[1, -1])
    else:
        boss.send_back(work)
    if how == "sent back":
        ann.label([1, -1])
    elif how == "ruled":
        boss.api.put(f"{P}adjudication/{work['solution']}/ruling/", {"ratings": [1, -1]})
    assert [boss.round()[name] for name in ("done", "wanted", "phase")] == [2, 2, "labelled"]
    assert (trained_on(), causes(boss), ann.take()) == ([[True, False]], [], None)


@pytest.mark.parametrize("taken", [False, True])
def test_sent_back_work_lapses_and_a_correction_that_comes_later_still_counts(clock, taken):
    make_queue(1)
    ann, bob, boss = Person("ann"), Person("bob"), Person("boss", "admin")
    work = ann.label([-1])
    boss.send_back(work)
    clock.wait(minutes=59)
    assert (bob.take(), boss.round()["phase"]) == (None, "held")
    clock.wait(minutes=2)
    assert boss.round()["phase"] == "open"
    if taken:
        bob.label([1, -1])
        assert (trained_on(), ann.take()) == ([], None)
    else:
        bob.send("post", bob.take(), "skip")
        assert ann.take()["sent_back"] == "Look again."
    assert not ann.send("post", work, "submit", ratings=[1, -1])["late"]
    assert (trained_on(), boss.round()["phase"]) == ([[True, False]], "labelled")


def test_a_submit_that_is_resent_after_the_send_back_is_no_correction(tie):
    ann, boss, work = tie
    boss.send_back(work)
    assert ann.api.post(f"/api/v1/assignments/{work['id']}/submit/", {"ratings": [-1]}).status_code == 200
    assert ann.take()["sent_back"] == "Look again."


def test_agreement_takes_what_was_said_before_a_reviewer_had_a_say(tie):
    ann, boss, work = tie
    ann.send("put", work, "review", ratings=[1, 1, -1])
    assert first_errors() == {"ann": 2, "bob": 1}
    boss.send_back(work)
    ann.label([1, -1])
    ann.send("put", work, "review", ratings=[0, -1])
    assert first_errors() == {"ann": 2, "bob": 1}
    assert boss.get("agreement/")["project"]["exact"]["value"] == 0


def test_agreement_leaves_out_what_a_reviewer_changed_with_the_other_review_in_view():
    make_queue(1, overlap=2)
    rita = Person("rita", "reviewer")
    work = rita.label([-1])
    rita.send("put", work, "review", ratings=[1, 1, -1])
    Person("bob").label([1, -1])
    rita.send("put", work, "review", ratings=[1, -1])
    assert first_errors() == {"rita": 2, "bob": 1}


def test_versions_come_back_from_a_native_export_and_add_nothing_to_their_own_project(tie):
    ann, boss, work = tie
    ann.send("put", work, "review", ratings=[1], finish_reason="give_up", comment="Too hard.")
    early = export_bytes()
    boss.send_back(work)
    ann.label([1, -1])
    versions = export_lines()[0]["reviews"][0]["versions"]
    assert [(version["ratings"], version.get("comment"), version.get("sent_back")) for version in versions] == [
        ([-1], None, None),
        ([1], "Too hard.", "Look again."),
    ]
    make_project("q")
    import_bytes(export_bytes(), "q")
    assert export_bytes(slug="q") == export_bytes()
    assert [opinion.first_error for opinion in opinions(Project.objects.get(slug="q"))] == [1, None]
    assert (import_bytes(early).reviews, import_bytes(export_bytes()).reviews) == (0, 0)
    assert b'"ann"' not in export_bytes(pseudonyms=True)


def test_a_reviewer_cannot_rule_for_their_own_side_but_can_give_way():
    make_queue(1, overlap=2)
    rita = Person("rita", "reviewer")
    own, other = rita.label([-1]), Person("bob").label([1, -1])
    ruling = f"{P}adjudication/{own['solution']}/ruling/"
    assert [rita.api.put(ruling, body).status_code for body in ({"accept": own["review"]}, {"ratings": [-1]})] == [
        403
    ] * 2
    assert rita.api.put(ruling, {"accept": other["review"]}).status_code == 201


def test_a_sent_back_review_that_becomes_outdated_goes_to_someone_else():
    make_queue(1, guidelines="Old.")
    ann, boss = Person("ann"), Person("boss", "admin")
    ann.api.post(P + "guidelines/acknowledge/", {"version": 1})
    work = ann.label([-1])
    boss.send_back(work)
    number = change_guidelines(actor=CONSOLE, slug="p", text="New.").number
    requeue_outdated(actor=CONSOLE, slug="p", before=number)
    ann.api.post(P + "guidelines/acknowledge/", {"version": number})
    assert ann.take() is None
    Person("bob").label([1, -1])
    assert (boss.round()["phase"], trained_on()) == ("labelled", [[True, False]])


def test_withdrawing_a_ruling_asks_again_for_the_correction_that_it_called_off():
    make_queue(1)
    ann, boss = Person("ann"), Person("boss", "admin")
    work = ann.label([-1])
    boss.send_back(work)
    ruling = f"{P}adjudication/{work['solution']}/ruling/"
    boss.api.put(ruling, {"ratings": [1, -1]})
    boss.api.delete(ruling)
    assert ann.take()["sent_back"] == "Look again."
