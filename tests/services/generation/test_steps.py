from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.core.errors import InvalidInput
from annotation.core.labels import Label, plain_labels
from annotation.ml.sampling import StepPlan
from annotation.models import Round
from annotation.models.generation import StepSupply
from annotation.services.access import CONSOLE
from annotation.services.generation import steps as proposals
from annotation.services.labelling.candidate_steps import list_candidates
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import save_draft, submit_review
from annotation.services.rounds.blank_solutions import add_blank_solutions
from tests.factories import export_lines, import_lines, line, make_member, make_project, make_queue, make_round
from tests.model_server import ModelServer, Says, error

pytestmark = pytest.mark.django_db


@pytest.fixture
def server():
    with ModelServer(write=lambda body: f"Idea {body['seed']}.\n\nAnd the rest.") as running:
        running.register(retries=0)
        yield running


def plan(**fields):
    return StepPlan(**{"provider": "served", "count": 2, **fields})


def propose(budget=None, round=None, **fields):
    return proposals.propose_steps(actor=CONSOLE, slug="p", plan=plan(**fields), budget=budget, round=round)


def keep_ready(slug="p", **order):
    return proposals.keep_steps_ready(actor=CONSOLE, slug=slug, plan=plan(), **order)


def problems_alone(count=1):
    project = make_project(mode="candidates")
    import_lines([{"problem": f"What is {n} + {n}?", "answer": str(2 * n)} for n in range(count)])
    return project


class Annotator:
    def __init__(self):
        self.user = make_member()
        self.work = next_work(actor=self.user, slug="p")

    def sees(self, *path):
        return list_candidates(actor=self.user, assignment_id=self.work.id, path=path)

    def saves(self, labels):
        save_draft(actor=self.user, assignment_id=self.work.id, labels=labels)


def test_each_step_of_a_waiting_item_gets_alternatives_once(server):
    make_queue(2, step_count=3)
    result = propose(round=1)
    assert (result.items, result.steps, result.requests) == (2, 12, 12)
    ann, steps = Annotator(), line(1)["steps"]
    own, *alternatives = ann.sees(*steps[:2])
    assert (own, len(alternatives)) == (steps[2], 2)
    assert all(text.startswith("Idea") and "rest" not in text for text in alternatives)
    assert propose().requests == 0


def test_a_sample_that_brings_nothing_new_is_not_paid_for_again(server):
    make_queue(1, step_count=1)
    server.script(Says("Half a st", finish_reason="length"), Says(line(1)["steps"][-1]))
    result = propose()
    assert (result.steps, result.requests) == (0, 2)
    assert "cut off" in result.notes[0]
    assert propose().requests == 0


def test_no_more_are_sampled_than_can_be_shown(server):
    make_queue(1, step_count=1)
    assert (propose(count=5).requests, propose(count=5, seed=1).requests) == (4, 0)


def test_a_budget_goes_to_the_items_that_are_served_first(server):
    make_queue(2, step_count=1)
    assert propose(budget=2).budget_spent
    assert len(Annotator().sees()) == 3
    assert propose().requests == 2


def test_a_project_of_problems_alone_is_labelled_from_sampled_steps(server):
    problems_alone()
    keep_ready()
    make_round(1)
    proposals.top_up()
    assert len(server.bodies) == 2 + 2 * 2
    ann = Annotator()
    good, bad = ann.sees()
    second, _ = ann.sees(good)
    assert ann.sees(good, second) == []

    labels = [Label(0, 1, text=good, chosen=True), Label(0, -1, candidate=1, text=bad)]
    ann.saves(labels)
    server.write = lambda body: "So $\\boxed{0}$."
    proposals.top_up()
    (last,) = ann.sees(good, second)
    labels += [Label(1, 1, text=second, chosen=True)]
    ann.saves(labels)
    asked = len(server.bodies)
    proposals.top_up()
    assert len(server.bodies) == asked, "Nothing follows a final answer."
    submit_review(actor=ann.user, assignment_id=ann.work.id, labels=[*labels, Label(2, 1, text=last, chosen=True)])
    assert export_lines()[0]["reviews"][0]["finish_reason"] == "solution"


def test_steps_follow_a_written_step_but_no_negative_one(server):
    problems_alone()
    keep_ready(ahead=0)
    make_round(1)
    propose(depth=1)
    ann = Annotator()
    bad, other = ann.sees()
    ann.saves([Label(0, -1, text=bad)])
    proposals.top_up()
    assert (len(ann.sees(bad)), len(ann.sees(other))) == (0, 2)
    ann.saves([Label(0, -1, text=bad), Label(0, -1, 1, other), Label(0, None, 2, "My own.", written=True)])
    proposals.top_up()
    assert len(ann.sees("My own.")) == 2


def test_a_draft_with_a_first_error_needs_alternatives_only_there(server):
    make_queue(1, step_count=4)
    keep_ready()
    Annotator().saves(plain_labels([1, -1]))
    proposals.top_up()
    assert [body["messages"][-1]["content"] for body in server.bodies] == [line(1)["steps"][0] + "\n\n"] * 2


def test_only_problems_without_solutions_get_a_blank_one(server):
    project = problems_alone(2)
    import_lines([line(5), {"problem": "Held out?", "split": "test"}])
    assert (add_blank_solutions(project), add_blank_solutions(project)) == (2, 0)
    other = make_project("other")
    import_lines([{"problem": "Why?"}], "other")
    assert add_blank_solutions(other) == 0


def test_top_up_keeps_to_the_items_ahead_and_to_the_days_budget(server):
    make_queue(5, step_count=1)
    proposals.top_up()
    assert server.bodies == []
    keep_ready(ahead=3, daily_budget=5)
    proposals.top_up()
    proposals.top_up()
    assert (len(server.bodies), StepSupply.objects.get().spent_today) == (5, 5)
    StepSupply.objects.update(spent_on=timezone.now().date() - timedelta(days=1))
    proposals.top_up()
    assert (len(server.bodies), StepSupply.objects.get().spent_today) == (6, 1)


def test_top_up_passes_over_a_paused_round(server):
    make_queue(1)
    keep_ready()
    Round.objects.update(state="paused")
    proposals.top_up()
    assert server.bodies == []


def test_a_failure_is_shown_rests_the_project_and_holds_up_no_other(server):
    for slug, size in (("p", 1), ("other", 1)):
        make_queue(size, slug, step_count=1)
        proposals.keep_steps_ready(actor=CONSOLE, slug=slug, plan=plan(count=1))
    server.script(error(503))
    proposals.top_up()
    proposals.top_up()
    failed, served = StepSupply.objects.order_by("pk")
    assert ("answered 503" in failed.error, failed.spent_today, served.error, len(server.bodies)) == (True, 1, "", 2)
    StepSupply.objects.update(failed_at=timezone.now() - timedelta(hours=1))
    proposals.top_up()
    assert (StepSupply.objects.exclude(error="").count(), len(server.bodies)) == (0, 3)


def test_a_project_that_shows_no_alternatives_is_told_so(server):
    make_queue(1, alternatives="off")
    with pytest.raises(InvalidInput, match="turn alternatives on"):
        propose()
