import random

import pytest

from annotation.core.errors import InvalidInput
from annotation.core.orderings import Entry, ListPool
from annotation.core.selection import STRATEGIES, Plan
from annotation.core.vocabulary import Outcome, Split
from annotation.models import Project, RewardModel, Round
from annotation.models.rounds import RoundState
from annotation.queries.verdicts import scores_of
from annotation.services.access import CONSOLE
from annotation.services.rounds import selection
from annotation.services.rounds.control import update_round
from annotation.services.rounds.queries.candidates import CandidatePool
from annotation.services.rounds.queries.gain import gain_plot
from annotation.services.rounds.reading import get_gain
from annotation.services.rounds.selection import pick_round, preview_round
from tests.factories import export_lines, import_lines, line, make_member, make_round
from tests.loop import label_queue

pytestmark = pytest.mark.django_db


def right(n, **fields):
    return line(n, says=2 * n, **fields)


def picked(size, **plan):
    """The places in import order of the round's solutions."""
    ids = [record["id"] for record in export_lines()]
    return [ids.index(item["solution"]) for item in make_round(size, **plan)["items"]]


def test_uncertain_goes_by_the_weakest_step_and_not_by_the_product():
    import_lines(
        line(n, step_scores=s) for n, s in enumerate([[0.8, 0.8, 0.8], [0.1, 1, 1], [1, 0.55, 0.6], [1, 1, 0.4]])
    )
    assert picked(4, strategy="uncertain") == [2, 3, 0, 1]


def test_disagreement_holds_a_prm_against_the_outcome():
    import_lines([line(0, score=0.1), right(1, score=0.3), line(2, score=0.8), right(3, score=0.6)])
    assert picked(4, strategy="disagreement") == [2, 1, 3, 0]


def test_disagreement_between_two_models_goes_by_rank_whatever_their_scales():
    pairs = [(0.9, 50), (0.8, -7), (0.7, 3), (0.6, 9)]
    import_lines(
        line(n, score=own, scores={"orm": {"kind": "orm", "solution": other}}) for n, (own, other) in enumerate(pairs)
    )
    assert picked(4, strategy="disagreement", model="imported", rival="orm") == [1, 3, 0, 2]


def test_convincing_right_takes_doubted_right_answers_and_the_right_share_the_best_ones():
    import_lines([line(0, score=0.01), *(right(n, score=n / 10) for n in range(1, 7))])
    assert sorted(picked(3, strategy="convincing-right", right_share=0.34)) == [1, 2, 6]


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"strategy": "uncertain", "model": "orm"}, "is an ORM"),
        ({"strategy": "disagreement", "model": "orm"}, "is an ORM"),
        ({"strategy": "disagreement", "model": "orm", "rival": "orm"}, "another model to disagree with"),
        ({"rival": "orm"}, "only for the strategy disagreement"),
    ],
)
def test_a_plan_that_its_models_cannot_serve_is_refused(plan, message):
    import_lines([line(1, score=0.5, scores={"orm": {"kind": "orm", "solution": 3}})])
    with pytest.raises(InvalidInput, match=message):
        make_round(1, **plan)


def test_postgres_and_memory_give_each_strategy_the_same_order():
    draw = random.Random(0)

    def scores():
        steps = [draw.choice([0, 0.25, 0.5, 0.6, 0.9, 1]) for _ in range(3)]
        return draw.choice([{"steps": steps}, {"steps": steps}, {"kind": "prm", "solution": steps[0]}])

    import_lines(
        line(n, says=2 * n + draw.randrange(2), scores={name: scores() for name in "ab" if draw.random() < 0.9})
        for n in range(80)
    )
    project, (own, other) = Project.objects.get(), RewardModel.objects.order_by("name")
    rows = list(project.solutions.values_list("pk", "problem__key", "outcome"))
    ids = [pk for pk, *_ in rows]
    for rival in (None, other):
        ours, theirs = scores_of(own, ids), scores_of(other, ids) if rival else {}
        memory = ListPool([Entry(pk, key, Outcome(outcome), ours.get(pk), theirs.get(pk)) for pk, key, outcome in rows])
        stored = CandidatePool(project, own, Split.TRAIN, 0, rival)
        for name in STRATEGIES.keys() - {"random"}:
            assert list(STRATEGIES[name](memory)) == list(STRATEGIES[name](stored)) != [], name
        assert sorted(memory.shuffled()) == sorted(stored.shuffled())


def test_a_preview_in_a_request_is_stopped_when_its_time_is_up(monkeypatch):
    import_lines([line(1, score=0.5)])
    ask = {"actor": CONSOLE, "slug": "p", "plan": Plan(size=1, seed=0)}
    assert selection.preview_while_waiting(**ask) == preview_round(**ask)
    monkeypatch.setattr(selection, "PREVIEW_SECONDS", 0)
    with pytest.raises(InvalidInput, match="select --preview"):
        selection.preview_while_waiting(**ask)
    assert preview_round(**ask).picks.solutions == 1


def test_a_preview_compares_the_picks_with_the_pool_and_its_plan_gives_that_round():
    short = [line(n, score=0.9, step_count=2) for n in range(2)]
    import_lines(
        [*short, right(0, score=0.1, step_count=12), *(right(n, score=0.2, step_count=8) for n in range(2, 5))]
    )
    preview = preview_round(actor=CONSOLE, slug="p", plan=Plan(size=2, right_share=0, control=0))
    picks, pool = preview.picks, preview.pool
    assert (picks.mean_steps, pool.mean_steps, picks.lengths["1-2"], pool.lengths["7-9"]) == (2, 40 / 6, 2, 3)
    assert list(picks.difficulties.values()) == [0, 0, 1, 1, 0]
    assert list(pool.difficulties.values()) == [3, 0, 2, 1, 0]
    assert "favours short solutions" in preview.notes[0]
    assert not Round.objects.exists()

    preview = preview_round(actor=CONSOLE, slug="p", plan=Plan(size=3, strategy="random"))
    pick_round(actor=CONSOLE, slug="p", plan=preview.plan)
    assert sum(Round.objects.get().items.values_list("solution__step_count", flat=True)) / 3 == preview.picks.mean_steps


def test_a_rounds_gain_leaves_out_what_a_later_round_had_labelled():
    import_lines([line(score=0.5)])
    make_round(1)
    update_round(actor=CONSOLE, slug="p", number=1, state=RoundState.CLOSED)
    make_round(1)
    label_queue(make_member(), {export_lines()[0]["id"]: 0})
    assert [len(get_gain(actor=CONSOLE, slug="p", number=number).reasons) for number in (1, 2)] == [0, 1]


def test_a_round_compares_the_errors_that_the_prm_missed_with_its_control_items():
    # The picks: the PRM doubts step 1 only. The control items are the right answers.
    import_lines(
        [*(line(n, step_scores=[0.9, 0.7, 0.9]) for n in range(12)), *(right(n, score=0.5) for n in range(12, 24))]
    )
    make_round(24, control=0.5)
    assert get_gain(actor=CONSOLE, slug="p", number=1).reasons == []
    errors = [0, 2, 2, 1] * 3 + [0, None, None, None] * 3
    ann, people = make_member(), dict(zip((record["id"] for record in export_lines()), errors, strict=True))
    label_queue(ann, people, most=8)
    early = get_gain(actor=CONSOLE, slug="p", number=1)
    assert early.summary.startswith("A comparison takes 10 reviewed solutions")
    assert {str(row.with_error).partition(", ")[2] for row in early.reasons} == {"too few for a share"}
    assert gain_plot(early).x == []

    label_queue(ann, people)
    gain = get_gain(actor=CONSOLE, slug="p", number=1)
    counts = [(row.reason, row.with_error.count, row.missed.count, row.missed.total) for row in gain.reasons]
    assert counts == [("convincing-wrong", 12, 9, 12), ("control", 3, 0, 12)]
    assert gain.over_control.value == 0.75
    assert "more errors that the PRM missed" in gain.summary
