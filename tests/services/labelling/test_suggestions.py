from dataclasses import replace

import pytest

from annotation.core.labels import plain_labels
from annotation.core.suggestions import Suggestion
from annotation.core.vocabulary import Source
from annotation.models import Assignment, Review, RewardModel, RoundItem, Score, Solution
from annotation.services.access import CONSOLE
from annotation.services.adjudication.agreement import get_agreement
from annotation.services.labelling.queue import get_work, skip_work
from annotation.services.labelling.reviews import revise_review, submit_review
from annotation.services.projects.settings import update_project
from tests.factories import (
    api_client,
    export_bytes,
    export_lines,
    import_bytes,
    import_lines,
    label_next,
    line,
    make_member,
    make_queue,
)
from tests.gold import add_gold
from tests.services.labelling.test_prefixes import queue, solution, take

pytestmark = pytest.mark.django_db
P = {"actor": CONSOLE, "slug": "p"}
ON = {"suggest": True, "blind_share": 0}


def add_panel(steps=(0.9, 0.49, 0.5), name="panel"):
    """Scores every solution alike."""
    solutions = list(Solution.objects.all())
    panel = RewardModel.objects.create(project=solutions[0].project, name=name, kind="prm", is_panel=True)
    Score.objects.bulk_create(Score(model=panel, solution=one, value=0, sort_key=0, steps=steps) for one in solutions)


def suggested(work):
    return [suggestion.rating for suggestion in work.suggestions]


def test_the_newest_panel_suggests_with_a_judges_critique_and_the_review_records_it():
    make_queue(1, **ON)
    add_panel((0.1, 0.1, 0.1), "old")
    add_panel()
    reviews = [
        {"annotator": name, "source": source, "ratings": [1, -1], "details": [{}, {"critique": f"By {name}."}]}
        for name, source in (("judge", "model"), ("person", "human"))
    ]
    import_lines([line(reviews=reviews)])
    work = label_next(make_member(), [1, -1])
    assert work.suggestions == [Suggestion(0, 1), Suggestion(1, -1, "By judge."), Suggestion(2, 1)]
    made = export_lines()[0]["reviews"][-1]
    assert made["details"] == [{"assisted": True}] * 2
    assert made["meta"]["suggestions"][1] == {"position": 1, "rating": -1, "critique": "By judge."}
    import_bytes(export_bytes(), "q")
    assert list(Review.objects.filter(assisted=True).values_list("annotator", flat=True)) == ["ann", "ann"]


@pytest.mark.parametrize(
    ("settings", "item", "campaign", "ratings"),
    [
        ({}, {"suggested": [0, 0, -1]}, None, []),
        (ON, {"suggested": [0, 0, -1]}, "labelling", [0, 0, -1]),
        (ON, {"suggested": [0, 0, -1], "blind": True}, None, []),
        (ON, {"suggested": [0, 0, -1], "preset": [0, 0, None]}, None, [-1]),
        (ON, {}, "auditing", []),
        (ON, {}, "certified", [1, -1, 1]),
        (ON | {"mode": "candidates"}, {}, None, []),
    ],
)
def test_what_is_suggested(settings, item, campaign, ratings):
    project = make_queue(1, **settings)
    add_panel()
    RoundItem.objects.update(**{"blind": False} | item)
    if campaign:
        project.campaigns.create(number=1, state=campaign, settings={}, last_position=0, mode=project.mode)
    assert suggested(take(make_member())) == ratings
    assert bool(Assignment.objects.get().suggestions) == bool(ratings)


def test_blind_work_looks_like_work_without_suggestions_and_stays_as_it_was_handed_out():
    make_queue(1, overlap=2)
    add_panel()
    ann, bob = make_member(), make_member("bob")
    plain = take(ann)
    update_project(**P, suggest=True, blind_share=1)
    blind = take(bob)
    assert replace(blind, id=plain.id, expires_at=plain.expires_at) == plain
    update_project(**P, blind_share=0)
    assert take(ann).suggestions == take(bob).suggestions == ()
    claimed = [replace(label, assisted=True) for label in plain_labels([-1])]
    submit_review(actor=bob, assignment_id=blind.id, labels=claimed)
    assert list(Review.objects.values_list("assisted", "meta")) == [(False, {})]


@pytest.mark.parametrize("settings", [{"practice": True}, {}])
def test_practice_and_screening_have_none(settings):
    make_queue(1, screening=True, **ON)
    add_gold(1, **settings)
    add_panel()
    work = take(make_member())
    assert (work.purpose, work.suggestions) == ("practice" if settings else "screening", ())


@pytest.mark.parametrize(("item", "count"), [({"suggested": [1, 1, 1]}, 3), ({"blind": True}, 0)])
def test_hidden_gold_has_suggestions_where_the_work_has(item, count):
    make_queue(1, gold_rate=1, **ON)
    RoundItem.objects.update(**item)
    add_gold(1)
    add_panel()
    assert len(take(make_member()).suggestions) == count
    assert Assignment.objects.get().purpose == "hidden_gold"


def test_no_suggestion_is_made_up_for_gold_that_the_panel_has_not_scored():
    make_queue(1, gold_rate=1, **ON)
    RoundItem.objects.update(suggested=[1, 1, 1])
    add_gold(1)
    assert not take(make_member()).suggestions


def test_hidden_gold_gets_the_panels_own_suggestions():
    make_queue(1, gold_rate=1, **ON)
    add_gold(1)
    add_panel((0, 1, 0))
    assert suggested(take(make_member())) == [-1, 1, -1]


def test_assisted_labels_reach_no_sibling():
    ann = queue(solution("abc", 0.9), solution("abd", 0.8), solution("abe", 0.7), settings=ON)
    first, second, _ = RoundItem.objects.order_by("pk").values_list("pk", flat=True)
    RoundItem.objects.filter(pk__in=(first, second)).update(suggested=[1] * 4)
    assisted = label_next(ann, [1, 1, -1])
    skip_work(actor=ann, assignment_id=take(ann).id)
    unassisted = label_next(ann, [0, 1, -1])
    assert unassisted.labels == []
    revise_review(actor=ann, assignment_id=assisted.id, labels=plain_labels([1, 0, -1]))
    assert get_work(actor=ann, assignment_id=unassisted.id).labels == plain_labels([0, 1, -1])


def test_assisted_reviews_are_no_independent_opinions():
    make_queue(1, overlap=3, **ON)
    label_next(make_member(), [-1])
    add_panel()
    label_next(make_member("bob"), [-1])
    assert get_agreement(**P).project.solutions == 0
    update_project(**P, suggest=False)
    label_next(make_member("cy"), [-1])
    assert list(get_agreement(**P).annotators) == ["ann", "cy"]


def test_sway_compares_shown_suggestions_with_those_of_the_random_blind_share(client):
    project = make_queue(31, suggest=True, blind_share=0.5)
    type(project).objects.update(secret="fixed")
    add_panel()
    RoundItem.objects.filter(pk=RoundItem.objects.earliest("pk").pk).update(blind=True)
    ann, boss = make_member(), make_member("boss", role="reviewer")
    api, shown = api_client(boss), 0
    assert api.get("/api/v1/projects/p/agreement/").json()["sway"]["all_steps"]["gap"] is None
    while work := take(ann):
        shown += bool(work.suggestions)
        ratings = [1, -1] if work.suggestions else [1, 1, 1]
        submit_review(actor=ann, assignment_id=work.id, labels=plain_labels(ratings), source=Source.HUMAN)
    sway = api.get("/api/v1/projects/p/agreement/").json()["sway"]
    every, negative = sway["all_steps"], sway["negative_steps"]
    assert (every["shown"]["reviews"], every["hidden"]["reviews"]) == (shown, 30 - shown)
    assert (every["shown"]["share"]["value"], every["hidden"]["share"]["value"]) == (1, pytest.approx(2 / 3))
    assert negative["gap"]["low"] < negative["gap"]["value"] == 1
    client.force_login(boss)
    assert "+100 (" in client.get("/p/p/agreement/").text
