"""What admins and annotators are told about rounds and counts."""

import threading
from contextlib import suppress

import pytest

from annotation.services.labelling import leases
from annotation.services.labelling.no_work import why_no_work
from annotation.services.labelling.queue import resume_work
from tests.cases import by, reviewed
from tests.concurrency import at_once
from tests.factories import import_lines, line, make_queue
from tests.gold import add_gold
from tests.record.people import P, Person

pytestmark = pytest.mark.django_db
LABELLED = "Every round is labelled"


@pytest.fixture
def team(client):
    make_queue(2)
    ann, boss = Person("ann"), Person("boss", "admin")
    client.force_login(boss.user)
    return ann, boss


def label_all(ann, boss):
    return [ann.label([-1]) for _ in range(2)]


def skip_all(ann, boss):
    while work := ann.take():
        ann.send("post", work, "skip")


def steer(**change):
    return lambda ann, boss: boss.api.patch(P + "rounds/1/", change)


SITUATIONS = {
    "labelled": ([label_all], "labelled", 2, LABELLED, "Nothing left to label"),
    "paused": ([steer(state="paused")], "paused", 0, "Round 1 is paused at 0 of 2 reviews", "Labelling is paused"),
    "closed": (
        [lambda ann, boss: ann.label([-1]), steer(state="closed")],
        *("closed", 1, "Round 1 was closed at 1 of 2 reviews", "Nothing left to label"),
    ),
    "skipped": ([skip_all], "stuck", 0, "Everyone who is eligible has skipped", "You have skipped the rest"),
    "held": (
        [lambda ann, boss: ann.label([-1]), lambda ann, boss: boss.take()],
        *("held", 1, "In progress: 1 review, with boss", "The rest is with someone else"),
    ),
    "sent back": (
        [lambda ann, boss: boss.send_back(label_all(ann, boss)[0])],
        *("held", 2, "Sent back and not corrected yet: 1 review, to ann", None),
    ),
    "excluded": (
        [label_all, lambda ann, boss: boss.api.post(P + "annotators/exclude/", {"annotator": "ann"})],
        *("stuck", 0, "Excluded or outdated: 2 reviews", None),
    ),
    "nobody eligible": (
        [
            lambda ann, boss: Person("bob"),
            steer(only_for=["bob"]),
            lambda ann, boss: boss.api.delete(P + "members/bob/"),
        ],
        *("stuck", 0, "No annotator is eligible for the 2 reviews left", "Nothing left for you"),
    ),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_every_page_gives_a_rounds_true_state(team, client, situation):
    ann, boss = team
    deeds, phase, done, words, told = SITUATIONS[situation]
    for deed in deeds:
        deed(ann, boss)
    overview = client.get("/p/p/").text
    assert (boss.round()["phase"], boss.round()["done"]) == (phase, done)
    assert (words in overview, LABELLED in overview) == (True, phase == "labelled")
    if phase != "labelled":
        assert words in boss.round()["reason"]
        assert words in client.get("/p/p/rounds/1/").text
    if told:
        assert (ann.take(), why_no_work(actor=ann.user, slug="p").title) == (None, told)


def test_the_overview_counts_only_the_reviews_that_count(team):
    ann, boss = team
    add_gold(1, practice=True)
    ann.label([1, -1])
    work = ann.label([1, 0, -1])
    Person("bob").label([1, -1])
    boss.api.put(f"{P}adjudication/{work['solution']}/ruling/", {"ratings": [-1]})
    reviews = [{"annotator": "x", "ratings": [-1], **mark} for mark in ({"late": True}, {"source": "model"})]
    import_lines([line(9, reviews=reviews)])
    progress = boss.get("progress/")
    assert (progress["reviews"], progress["rulings"], progress["not_counted"]) == ({"human": 1, "model": 1}, 1, 3)
    assert progress["labels"] == {"positive": 1, "neutral": 1, "negative": 1}


def test_closing_asks_first_and_items_lead_to_their_solutions(team, client):
    ann, boss = team
    work = ann.label([-1])
    page = client.get("/p/p/rounds/1/").text
    assert f'href="/p/p/solutions/{work["solution"]}/"' in page
    assert ('value="closed"' in page, 'href="/p/p/rounds/1/close/"' in page) == (False, True)
    assert ('value="closed"' in client.get("/p/p/rounds/1/close/").text, boss.round()["state"]) == (True, "open")


@pytest.mark.parametrize("closed", [False, True])
def test_a_solution_of_an_earlier_round_gets_a_second_opinion(team, closed):
    ann, boss = team
    work = ann.label([-1])
    if closed:
        steer(state="closed")(ann, boss)
    chosen = boss.api.post(P + "rounds/chosen/", {"filter": {}}).json()
    assert (work["solution"] in [item["solution"] for item in chosen["items"]], len(chosen["items"])) == (
        True,
        1 + closed,
    )
    assert len(boss.get("browse/solutions/")["results"]) == 2


@pytest.mark.parametrize(("solutions", "shown"), [(9, False), (10, True)])
def test_agreement_is_withheld_while_it_rests_on_too_few_solutions(client, solutions, shown):
    import_lines([reviewed(n, by("a", [-1]), by("b", [-1])) for n in range(solutions)])
    client.force_login(Person("rita", "reviewer").user)
    page = client.get("/p/p/agreement/").text
    assert ("100%" in page, "too few" in page) == (shown, not shown)


@pytest.mark.django_db(transaction=True)
def test_two_people_who_take_back_a_skip_at_once_do_not_deadlock(monkeypatch):
    make_queue(2, overlap=2)
    ann, bob = Person("ann"), Person("bob")
    anns = ann.take()
    ann.send("post", anns, "skip")
    ann.take()
    bobs_first = bob.take()
    bob.send("post", bobs_first, "skip")
    bobs = bob.take()
    bob.send("post", bobs, "skip")
    bob.send("post", bobs_first, "resume")
    both, reopen = threading.Barrier(2), leases.reopen

    def together(*args, **kwargs):
        # Where the second waits for the first, as it should, they never meet here.
        with suppress(threading.BrokenBarrierError):
            both.wait(0.5)
        return reopen(*args, **kwargs)

    monkeypatch.setattr(leases, "reopen", together)
    wishes = [(ann.user, anns["id"]), (bob.user, bobs["id"])]
    assert at_once(lambda wish: resume_work(actor=wish[0], assignment_id=wish[1]).state, wishes) == ["open"] * 2
