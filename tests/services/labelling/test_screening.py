from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.core.labels import plain_labels
from annotation.models import Assignment, AuditEvent, GoldItem, Membership, Project, Review, RoundItem
from annotation.models.rounds import WAITING
from annotation.queries.gold import gold_answers
from annotation.queries.records import Scope, labelled_records
from annotation.services.access import CONSOLE
from annotation.services.gold.items import save_gold
from annotation.services.labelling import leases
from annotation.services.labelling.queue import next_work, skip_work
from annotation.services.labelling.reviews import revise_review, save_draft, submit_review
from annotation.services.labelling.screening import Barred
from annotation.services.projects.members import update_member
from tests.concurrency import at_once
from tests.factories import (
    export_lines,
    import_lines,
    label_next,
    line,
    make_member,
    make_project,
    make_queue,
    make_round,
)
from tests.gold import RIGHT, WRONG, add_gold

pytestmark = pytest.mark.django_db


def take(user):
    return next_work(actor=user, slug="p")


def submit(user, work, ratings):
    return submit_review(actor=user, assignment_id=work.id, labels=plain_labels(ratings))


def purposes(user):
    return list(user.assignments.order_by("pk").values_list("purpose", flat=True))


def work_through(user, ratings=RIGHT):
    while work := take(user):
        submit(user, work, ratings)


def lapse_all():
    Assignment.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    leases.release_lapsed(Project.objects.get(), make_member("bystander"))


def screened(gold=4, **settings):
    make_queue(2, **{"screening": True, "screening_items": 4, "gold_rate": 0, **settings})
    add_gold(gold)
    return make_member()


def test_practice_then_screening_then_work():
    ann = screened(6)
    add_gold(2, first=2001, practice=True, explanation="The second step slips.")
    first = take(ann)
    assert "2001" in first.problem
    feedback = submit(ann, first, WRONG).feedback
    assert (feedback.right, feedback.accepted, feedback.explanation) == (False, [1], "The second step slips.")
    assert submit(ann, take(ann), RIGHT).feedback.right
    assert submit(ann, take(ann), WRONG).feedback is None
    work_through(ann)
    assert purposes(ann) == ["practice"] * 2 + ["screening"] * 4 + ["work"] * 2
    assert AuditEvent.objects.get(action="member.passed").detail == {"name": "ann", "right": 3, "answered": 4}


def test_screening_ends_as_soon_as_it_cannot_be_passed():
    ann = screened()
    label_next(ann, WRONG)
    label_next(ann, WRONG)
    with pytest.raises(Barred, match="did not pass"):
        take(ann)
    Project.objects.update(screening=False)
    assert take(ann).purpose == "work"


def test_a_screening_answer_cannot_be_skipped_lapsed_or_revised_away():
    ann = screened(8)
    work = take(ann)
    with pytest.raises(Conflict, match="cannot be skipped"):
        skip_work(actor=ann, assignment_id=work.id)
    lapse_all()
    assert take(ann).id == work.id
    submit(ann, work, WRONG)
    with pytest.raises(Conflict, match="stands"):
        revise_review(actor=ann, assignment_id=work.id, labels=plain_labels(RIGHT))


def test_a_failure_that_next_finds_is_recorded():
    ann = screened()
    label_next(ann, WRONG)
    Project.objects.update(pass_mark=1)
    with pytest.raises(Barred, match="did not pass"):
        take(ann)
    assert Membership.objects.get().standing == "failed"


def test_too_little_gold_screens_on_what_there_is():
    ann = screened(2)
    work_through(ann)
    assert purposes(ann) == ["screening"] * 2 + ["work"] * 2


def test_a_fresh_start_without_unseen_gold_says_so_until_there_is_some():
    ann = screened(1)
    label_next(ann, WRONG)
    Membership.objects.update(standing="new", measured_since=timezone.now())
    with pytest.raises(Barred, match="no gold item that you have not seen"):
        take(ann)
    add_gold(1, first=2001)
    label_next(ann, RIGHT)
    assert take(ann).purpose == "work"


@pytest.mark.parametrize(("role", "mode"), [("reviewer", "first_error"), ("annotator", "candidates")])
def test_reviewers_and_projects_that_rate_candidates_meet_no_gold(role, mode):
    screened(gold_rate=1, mode=mode)
    user = make_member("rev", role=role)
    take(user)
    assert purposes(user) == ["work"]


def test_hidden_gold_comes_at_its_rate_and_in_each_persons_own_order():
    make_queue(60, overlap=2, gold_rate=0.25, secret="fixed")
    add_gold(60)
    met = []
    for user in (make_member(), make_member("bob")):
        work_through(user)
        assert purposes(user)[-1] == "work"
        met.append(list(user.assignments.filter(purpose="hidden_gold").order_by("pk").values_list("gold", flat=True)))
    # 40 are expected among 160, with a standard deviation of 7.
    assert 25 <= len(met[0] + met[1]) <= 55
    assert met[0][:5] != met[1][:5]


def test_hidden_gold_never_interrupts_a_problems_solutions():
    make_project(gold_rate=0.3, secret="fixed")
    import_lines([line(n, says=says) for n in range(1, 13) for says in (101, 102, 103)])
    make_round(36, per_problem=3)
    add_gold(30)
    ann = make_member()
    work_through(ann)
    served = "".join(purpose[0] for purpose in purposes(ann))
    assert served.count("h") >= 5
    assert set(served.replace("www", "")) == {"h"}


def test_no_gold_is_served_when_no_work_is_left():
    make_project(gold_rate=1)
    add_gold(2)
    assert take(make_member()) is None


@pytest.mark.parametrize("pauses", [True, False])
def test_low_accuracy_pauses_only_where_the_project_says_so(pauses):
    make_queue(1, gold_rate=1, pause_on_low_accuracy=pauses)
    add_gold(8)
    ann = make_member()
    for _ in range(4):
        label_next(ann, WRONG)
    assert Membership.objects.get().paused is pauses
    assert AuditEvent.objects.filter(action="member.paused").exists() is pauses


def test_someone_let_go_on_is_paused_again_only_by_a_miss():
    make_queue(1, gold_rate=1)
    add_gold(9)
    ann = make_member()
    for _ in range(6):
        label_next(ann, WRONG)
    Project.objects.update(pause_on_low_accuracy=True)
    label_next(ann, RIGHT)
    label_next(ann, WRONG)
    with pytest.raises(Barred, match="paused"):
        take(ann)


def test_gold_answers_stay_out_of_training_and_its_exports():
    ann = screened(6, gold_rate=1)
    add_gold(1, first=2001, practice=True)
    work_through(ann)
    assert set(purposes(ann)) == {"practice", "screening", "hidden_gold", "work"}
    real = {line(n)["problem"] for n in (1, 2)}
    assert {record.problem.text for record in labelled_records(Project.objects.get(), Scope())} == real
    assert {row["prompt"] for row in export_lines("trl")} == real
    for format in ("processbench", "math-shepherd", "rlhflow"):
        assert len(export_lines(format)) == 2
    flags = [
        (row["is_initial_screening_question"], row["is_quality_control_question"]) for row in export_lines("prm800k")
    ]
    assert sorted(flags) == [(False, False)] * 2 + [(False, True)] * 2 + [(True, False)] * 5


def test_a_lapsed_draft_takes_the_purpose_that_it_comes_back_for():
    ann = screened(1)
    work = take(ann)
    save_draft(actor=ann, assignment_id=work.id, labels=plain_labels([1]))
    lapse_all()
    Project.objects.update(screening=False, gold_rate=1)
    label_next(ann, RIGHT)
    assert Review.objects.values_list("screening", "quality_control").get() == (False, True)


def test_a_solution_met_as_work_is_not_met_as_gold_and_leaves_its_round():
    make_queue(3, overlap=2, gold_rate=1)
    ann, bob = make_member(), make_member("bob")
    first = label_next(ann, RIGHT)
    save_gold(actor=CONSOLE, slug="p", solution=first.solution)
    work_through(ann)
    work_through(bob)
    assert (purposes(ann), purposes(bob)) == (["work"] * 3, ["hidden_gold", "work", "work"])
    assert not RoundItem.objects.filter(WAITING).exists()


@pytest.mark.parametrize("lapsed", [True, False])
def test_a_solution_met_as_gold_is_not_met_as_work_once_retired(lapsed):
    make_queue(2, gold_rate=1)
    ann, digest = make_member(), RoundItem.objects.order_by("pk")[0].solution.digest
    save_gold(actor=CONSOLE, slug="p", solution=digest, accepted=[1])
    work = take(ann)
    lapse_all() if lapsed else submit(ann, work, RIGHT)
    save_gold(actor=CONSOLE, slug="p", solution=digest, retired=True)
    work_through(ann)
    assert purposes(ann) == ["hidden_gold", "work"]
    assert take(make_member("bob")).solution == digest


@pytest.mark.parametrize(
    ("answers", "settings", "overlap"),
    [
        ([RIGHT, WRONG], {}, 3),
        ([RIGHT], {}, 2),
        ([RIGHT, [0, -1]], {}, 2),
        ([RIGHT, WRONG], {"break_ties": False}, 2),
        ([RIGHT, WRONG, [1, 1, 1]], {}, 3),
    ],
)
def test_a_disagreement_asks_for_one_more_review_once(answers, settings, overlap):
    make_queue(1, overlap=2, **settings)
    for number, ratings in enumerate(answers):
        label_next(make_member(f"a{number}"), ratings)
    assert RoundItem.objects.values_list("overlap", "free_places").get() == (overlap, overlap - len(answers))


def test_a_tie_is_not_broken_while_a_review_is_still_to_come():
    make_queue(1, overlap=3)
    label_next(make_member(), RIGHT)
    label_next(make_member("bob"), WRONG)
    assert RoundItem.objects.get().overlap == 3


@pytest.mark.django_db(transaction=True)
def test_disagreeing_submits_at_once_ask_for_exactly_one_more():
    make_queue(5, overlap=2)
    ann, bob = make_member(), make_member("bob")
    for _ in range(5):
        at_once(lambda job: submit(*job), [(ann, take(ann), RIGHT), (bob, take(bob), WRONG)])
    assert list(RoundItem.objects.values_list("overlap", "free_places")) == [(3, 1)] * 5


@pytest.mark.django_db(transaction=True)
def test_many_tabs_get_one_screening_item_and_one_verdict():
    ann = screened(8)
    for _ in range(4):
        works = at_once(take, [ann] * 4)
        assert len({work.id for work in works}) == 1
        assert sum(at_once(lambda work: submit(ann, work, RIGHT).created, works)) == 1
    assert purposes(ann) == ["screening"] * 4
    assert AuditEvent.objects.filter(action="member.passed").count() == 1


@pytest.mark.django_db(transaction=True)
def test_nobody_meets_a_solution_twice_while_gold_is_made_under_them():
    make_queue(10, overlap=3, gold_rate=0.5)
    people = [make_member(f"a{number}") for number in range(4)]
    digests = list(RoundItem.objects.order_by("pk").values_list("solution__digest", flat=True))[::2]

    def act(user):
        if user:
            return work_through(user)
        return [save_gold(actor=CONSOLE, slug="p", solution=digest, accepted=[1]) for digest in digests]

    at_once(act, [*people, None, None])
    met = list(Assignment.objects.values_list("annotator", "solution"))
    assert len(met) == len(set(met)) >= 15
    assert GoldItem.objects.count() == AuditEvent.objects.filter(action="gold.added").count() == 5


def test_a_paused_person_revises_nothing_and_what_they_submit_is_kept_but_does_not_count():
    make_queue(2)
    done, open_ = label_next(ann := make_member(), [-1]), take(ann)
    update_member(actor=CONSOLE, slug="p", name="ann", paused=True)
    assert submit(ann, open_, RIGHT).review.late
    assert take(make_member("bob")).solution == open_.solution
    with pytest.raises(Barred):
        revise_review(actor=ann, assignment_id=done.id, labels=plain_labels(RIGHT))


@pytest.mark.parametrize(("days_ago", "right"), [(0, True), (2, False)])
def test_revising_hidden_gold_counts_only_until_the_answer_shows_in_ones_accuracy(days_ago, right):
    make_queue(2, gold_rate=1)
    add_gold(1)
    work = label_next(ann := make_member(), WRONG)
    Review.objects.update(finished_at=timezone.now() - timedelta(days=days_ago))
    for ratings in (RIGHT, [0, -1]):
        revise_review(actor=ann, assignment_id=work.id, labels=plain_labels(ratings))
        assert [answer.right for answer in gold_answers(Assignment.objects.all())] == [right]
