from itertools import product
from unittest.mock import patch

import pytest

from annotation.core.assist import Ask
from annotation.core.errors import Conflict, InvalidInput
from annotation.core.labels import plain_labels
from annotation.core.vocabulary import FinishReason, SourceFilter
from annotation.models import Review, RewardModel, Round, RoundItem
from annotation.models.assist import Campaign
from annotation.models.rounds import RoundState
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import rule
from annotation.services.assist import control
from annotation.services.assist.status import get_status
from annotation.services.demo import CAMPAIGN_SLUG, ensure_demo
from annotation.services.labelling.no_work import why_no_work
from annotation.services.labelling.queue import next_work, skip_work
from annotation.services.labelling.reviews import submit_review
from annotation.services.projects.settings import update_project
from annotation.services.rounds.control import update_round
from tests.campaigns import advance, beat, exported_error, label_all, make_pool, rate_truly, run_to_the_end, start
from tests.concurrency import at_once
from tests.factories import export_lines, import_lines, line, make_member, make_project, make_round

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("ask", "mode"), list(product(Ask, ("every_step", "first_error"))))
def test_a_campaign_ends_with_every_solution_labelled_within_its_bound(ask, mode):
    true = make_pool(mode=mode)
    assert start(ask=ask).state in ("labelling", "auditing")

    status = run_to_the_end([make_member()], true)

    assert status.state == "certified"
    assert exported_error(true, stops_at_error=mode == "first_error") <= status.error_bound <= 0.15
    assert status.people.solutions + status.panel.solutions == 80
    assert status.people.steps < 0.7 * (status.people.steps + status.panel.steps)
    rows = export_lines("trl", source=SourceFilter.ALL)
    assert sum(len(row["labels"]) for row in rows) == status.people.steps + status.panel.steps
    by_panel = Review.objects.filter(annotator="panel")
    assert list(by_panel.values_list("source", flat=True)) == ["model"] * status.panel.solutions
    assert RoundItem.objects.filter(preset__isnull=False).exists() == (ask is Ask.STEPS)
    assert (
        RoundItem.objects.filter(blind=True, suggested=None).count() == RoundItem.objects.filter(blind=True).count() > 0
    )
    assert advance() == status


@pytest.mark.parametrize("how", ["skip", "give up"])
def test_work_that_people_leave_counts_as_wrong_until_a_reviewer_rules(how):
    true, ann = make_pool(40), make_member()
    status, left = start(), []
    while work := next_work(actor=ann, slug="p") or (advance() and next_work(actor=ann, slug="p")):
        left.append(work)
        if how == "skip":
            skip_work(actor=ann, assignment_id=work.id)
        else:
            submit_review(actor=ann, assignment_id=work.id, labels=[], finish_reason=FinishReason.GIVE_UP)
    status, steps = advance(), sum(len(ratings) for ratings in true.values())

    assert (status.is_running, status.stalled) == (True, len(left))
    assert status.error_bound >= sum(len(work.steps) for work in left) / steps
    assert "count as mislabelled" in " ".join(status.notes)
    boss = make_member("boss", role="reviewer")
    for work in left:
        rule(actor=boss, slug="p", solution=work.solution, labels=plain_labels(true[work.steps[0]]))
    assert run_to_the_end([ann], true).state == "certified"


def test_one_give_up_is_made_up_for_and_offered_to_someone_else():
    true, ann, _ = make_pool(), make_member(), make_member("bob")
    start()
    hard = next_work(actor=ann, slug="p")
    submit_review(actor=ann, assignment_id=hard.id, labels=[], finish_reason=FinishReason.GIVE_UP)

    status = run_to_the_end([ann], true)

    assert (status.state, status.stalled_ids) == ("certified", (hard.solution,))
    assert RoundItem.objects.filter(solution__digest=hard.solution).count() == 2
    assert exported_error(true) <= status.error_bound


def test_give_ups_from_before_it_began_go_to_an_annotator_who_joins_later():
    true, ann = make_pool(), make_member()
    make_round(8, strategy="random")
    while work := next_work(actor=ann, slug="p"):
        submit_review(actor=ann, assignment_id=work.id, labels=[], finish_reason=FinishReason.GIVE_UP)
    start(max_error=0.05)
    while beat():
        label_all(ann, true)
    assert get_status(actor=CONSOLE, slug="p").stalled == 8

    bob = make_member("bob")
    while beat():
        label_all(bob, true)

    assert get_status(actor=CONSOLE, slug="p").state == "certified"


def test_skipped_work_stays_stalled_when_its_round_is_closed():
    true, ann = make_pool(), make_member()
    start()
    for _ in range(3):
        skip_work(actor=ann, assignment_id=next_work(actor=ann, slug="p").id)
    update_round(actor=CONSOLE, slug="p", number=1, state=RoundState.CLOSED)

    while beat():
        label_all(ann, true)

    status = get_status(actor=CONSOLE, slug="p")
    assert (status.state, status.stalled) == ("certified", 3)


def test_pausing_a_finished_round_holds_nothing_up():
    true, ann = make_pool(), make_member()
    start(max_error=0.05)
    label_all(ann, true)

    update_round(actor=CONSOLE, slug="p", number=1, state=RoundState.PAUSED)

    assert run_to_the_end([ann], true).state == "certified"


def test_it_waits_for_an_overlap_and_for_a_dispute_to_be_ruled_on():
    true, ann, bob = make_pool(40, break_ties=False), make_member(), make_member("bob")
    start(overlap=2, max_error=0.3)
    disputed = next_work(actor=bob, slug="p")
    rate_truly(bob, disputed, {disputed.steps[0]: [-rating for rating in true[disputed.steps[0]]]})

    assert run_to_the_end([ann], true).is_running
    status = run_to_the_end([ann, bob], true)
    assert status.is_running
    assert "Disputed: 1 solution" in " ".join(status.notes)
    labels = plain_labels(true[disputed.steps[0]])
    rule(actor=make_member("boss", role="reviewer"), slug="p", solution=disputed.solution, labels=labels)
    assert run_to_the_end([ann, bob], true).state == "certified"


def test_a_paused_round_pauses_it_and_a_closed_rounds_draws_are_asked_again():
    true = make_pool()
    start()
    drawn = set(RoundItem.objects.filter(blind=True).values_list("solution", flat=True))
    update_round(actor=CONSOLE, slug="p", number=1, state=RoundState.PAUSED)
    assert "Round 1 is paused" in " ".join(advance().notes)
    assert Round.objects.count() == 1

    update_round(actor=CONSOLE, slug="p", number=1, state=RoundState.CLOSED)
    advance()

    assert set(RoundItem.objects.filter(round__number=2).values_list("solution", flat=True)) == drawn != set()
    assert run_to_the_end([make_member()], true).state == "certified"


def test_a_solution_that_waits_in_another_round_is_not_queued_twice():
    true = make_pool()
    make_round(20, strategy="random")

    assert "what is left of round 1" in " ".join(start().notes)
    assert run_to_the_end([make_member()], true).state == "certified"
    assert RoundItem.objects.values("solution").distinct().count() == RoundItem.objects.count()


def test_a_kill_before_the_commit_changes_nothing_and_the_same_round_follows():
    make_pool()
    picked = []

    def die(*_, **__):
        picked.extend(RoundItem.objects.order_by("pk").values("solution"))
        raise KeyboardInterrupt

    with patch("annotation.services.assist.advance._set_state", die), pytest.raises(KeyboardInterrupt):
        start()
    assert not Round.objects.exists()

    advance()

    assert list(RoundItem.objects.order_by("pk").values("solution")) == picked != []


@pytest.mark.django_db(transaction=True)
def test_two_advances_at_once_pick_one_round():
    true = make_pool()
    start(max_error=0.05)
    label_all(make_member(), true)

    at_once(lambda _: advance(), range(2))

    assert Round.objects.count() == 2


def test_beat_advances_a_campaign_only_when_something_has_changed():
    true, ann = make_pool(), make_member()
    start()
    beat()
    assert beat() == 0
    label_all(ann, true)
    assert why_no_work(actor=ann, slug="p").title == "More may be on its way"
    while beat():
        label_all(ann, true)
    assert get_status(actor=CONSOLE, slug="p").state == "certified"


def test_without_labels_or_models_it_says_so_and_starts_from_a_random_sample():
    make_pool(labelled=0)
    status = start()
    assert "too few labels" in status.notes[0]
    assert (status.pending, status.error_bound, status.steps_to_come) == (10, 1, None)
    assert not RewardModel.objects.exists()

    make_project("bare")
    records = [line(n) for n in range(30)]
    import_lines(records, "bare")
    bare = control.start_campaign(actor=CONSOLE, slug="bare", goal=Campaign.objects.get().goal)
    assert "No model has scored" in bare.notes[0]
    true = {record["steps"][0]: [1, 1, -1] for record in records}
    assert run_to_the_end([make_member(slug="bare")], true, "bare").state == "certified"


def test_stopping_keeps_labels_and_the_next_campaign_builds_on_mixed_ones():
    true, ann = make_pool(), make_member()
    start(ask=Ask.STEPS, max_error=0.05)
    for _ in range(5):
        rate_truly(ann, next_work(actor=ann, slug="p"), true)
    with pytest.raises(Conflict, match="is running"):
        start()
    with pytest.raises(Conflict, match="stop it first"):
        update_project(actor=CONSOLE, slug="p", mode="first_error")

    assert control.stop_campaign(actor=CONSOLE, slug="p").state == advance().state == "stopped"

    assert next_work(actor=ann, slug="p") is None
    assert (Review.objects.filter(user=ann).count(), Review.objects.filter(annotator="panel").count()) == (5, 0)
    assert start().campaign == 2
    assert run_to_the_end([ann], true).error_bound >= exported_error(true)


def test_held_out_problems_stay_out_and_what_cannot_work_is_refused():
    true = make_pool()
    import_lines([line(n, split="test", score=0.5) for n in range(20)])
    with pytest.raises(InvalidInput, match="Choose among: imported, judge-0"):
        start(models=("judge-9",))
    assert start(models=("judge-1", "imported")).members == ("judge-1",)
    run_to_the_end([make_member()], true)
    assert not Review.objects.filter(solution__problem__split="test").exists()

    update_project(actor=CONSOLE, slug="p", mode="candidates")
    with pytest.raises(InvalidInput, match="mode candidates"):
        start()


def test_the_demo_campaign_ends_after_a_few_minutes_of_honest_work():
    ensure_demo()
    true = {}
    for record in export_lines(slug=CAMPAIGN_SLUG):
        sums = (step.strip("$.").replace(r"\boxed{", "").rstrip("}").split() for step in record["steps"])
        results = {"+": int.__add__, "-": int.__sub__, r"\times": int.__mul__}
        true[record["steps"][0]] = [1 if results[op](int(a), int(b)) == int(c) else -1 for a, op, b, _, c in sums]

    status = run_to_the_end([make_member(slug=CAMPAIGN_SLUG)], true, CAMPAIGN_SLUG)

    assert status.state == "certified"
    assert status.people.solutions < 70
