"""Work in which a person rates only some steps."""

import pytest

from annotation.core.assist import ASSIST
from annotation.core.errors import InvalidInput
from annotation.core.labels import labels_with_gaps
from annotation.core.vocabulary import MIXED_NOTE, FinishReason, ModelKind, SourceFilter
from annotation.models import Assignment, GoldItem, LabelRevision, Review, Round, RoundItem, Solution, Submission
from annotation.models.rounds import RoundState
from annotation.queries.gold import gold_answers
from annotation.queries.progress import project_progress
from annotation.queries.verdicts import first_errors
from annotation.services.access import CONSOLE
from annotation.services.adjudication.cases import get_queue
from annotation.services.adjudication.queries.agreement import opinions
from annotation.services.adjudication.rulings import accept_review, send_back
from annotation.services.datasets.exports import ExportOptions, export_project
from annotation.services.evaluation.inputs import whose_labels
from annotation.services.gold.items import get_source
from annotation.services.labelling.queue import get_work, next_work
from annotation.services.labelling.reviews import revise_review, submit_review
from annotation.services.reward_models.queries import training_examples
from annotation.services.rounds.control import update_round
from tests.factories import (
    api_client,
    export_bytes,
    export_lines,
    import_bytes,
    import_lines,
    label_next,
    line,
    make_member,
    make_project,
    make_queue,
)
from tests.gold import add_gold
from tests.services.labelling.test_prefixes import queue, solution, take

pytestmark = pytest.mark.django_db
P = {"actor": CONSOLE, "slug": "p"}


def asked_queue(preset=(1, None, 0, None, 1), **settings):
    project = make_queue(1, step_count=len(preset), **settings)
    RoundItem.objects.update(preset=list(preset))
    return project


def answer(user, ratings, **ending):
    work = take(user)
    submit_review(actor=user, assignment_id=work.id, labels=labels_with_gaps(ratings), **ending)
    return work


def stored(review=None):
    review = review or Review.objects.latest("pk")
    return list(review.labels.order_by("position").values_list("rating", "source"))


def serve_again(**fields):
    item = RoundItem.objects.latest("pk")
    item.round = Round.objects.create(project=item.project, number=item.round.number + 1, plan=item.round.plan)
    vars(item).update({"id": None, "preset": None, "overlap": 1, "free_places": 1} | fields)
    item.save()


@pytest.mark.parametrize(
    ("ratings", "labels", "mixed"),
    [
        ([None, 1, None, 1], [(1, "model"), (1, None), (0, "model"), (1, None), (1, "model")], True),
        ([None, -1], [(1, "model"), (-1, None)], True),
        ([None, 1, -1], [(1, "model"), (1, None), (-1, None)], True),
        ([1, 1, 1, 1, 1], [(1, None)] * 5, False),
    ],
)
def test_the_panel_fills_the_gaps_as_far_as_the_review_goes(ratings, labels, mixed):
    asked_queue()
    assert answer(make_member(), ratings).ask == (1, 3)
    assert (stored(), Review.objects.get().mixed) == (labels, mixed)
    own = sum(rating is not None for rating in ratings)
    assert Submission.objects.get().ratings == Review.objects.get().timed_ratings == own


def test_an_asked_step_cannot_be_left_out_unless_the_person_gives_up():
    asked_queue()
    ann = make_member()
    with pytest.raises(InvalidInput, match="Step 3 is not rated"):
        answer(ann, [None, 1])
    with pytest.raises(InvalidInput, match="rate step 1 first"):
        answer(ann, [None, None, None, 1])
    answer(ann, [None, 1], finish_reason=FinishReason.GIVE_UP)
    assert stored() == [(1, "model"), (1, None)]


def test_no_reply_or_page_shows_what_the_panel_said(client):
    asked_queue((-1, None, -1, None), mode="every_step", critique="required")
    ann, boss = make_member(), make_member("boss", role="reviewer")
    api = api_client(ann)
    work = api.post("/api/v1/projects/p/next/").json()
    url = f"/api/v1/assignments/{work['id']}/"
    assert (work["ask"], work["ratings"]) == ([1, 3], [])
    assert api.put(f"{url}steps/3/", {"rating": 1}).status_code == 400
    assert api.put(f"{url}steps/1/", {"rating": 1}).json()["ratings"] == [None, 1]
    assert api.delete(f"{url}steps/1/").json()["ratings"] == []
    body = {"ratings": [None, 1, None, 0], "finish_reason": "solution"}
    first, again = (api.post(f"{url}submit/", body) for _ in range(2))
    assert (first.status_code, again.status_code) == (201, 200)
    for reply in (first.json(), api.get(url).json()):
        assert (reply["ratings"], reply["finish_reason"], len(reply["labels"])) == (body["ratings"], "solution", 2)
    assert api.get("/api/v1/projects/p/history/").json()["results"][0]["finish_reason"] == "solution"
    client.force_login(ann)
    assert "ago: no error" in client.get("/p/p/label/history/").text
    review = Review.objects.get()
    assert (review.finish_reason, stored()) == ("found_error", [(-1, "model"), (1, None), (-1, "model"), (0, None)])
    assert [revision.before["position"] for revision in LabelRevision.objects.all()] == [1]

    send_back(actor=boss, slug="p", solution=work["solution"], review_id=review.pk, comment="Look again.")
    assert api.post("/api/v1/projects/p/next/").json()["ratings"] == [None, 1, None, 0]
    assert api.post(f"{url}submit/", {"ratings": [1, 1, None, 0]}).status_code == 201
    assert stored()[:3] == [(1, None), (1, None), (-1, "model")]


def test_a_revision_brings_a_preset_back_and_the_round_may_be_gone():
    asked_queue()
    ann = make_member()
    work = answer(ann, [-1])
    Round.objects.all().delete()
    revise_review(actor=ann, assignment_id=work.id, labels=labels_with_gaps([None, -1]))
    assert stored() == [(1, "model"), (-1, None)]
    assert [label.position for label in get_work(actor=ann, assignment_id=work.id).labels] == [1]


def test_presets_never_pass_as_human_labels():
    project = asked_queue()
    work = answer(make_member(), [None, 1, None, -1])
    for name in ("trl", "prm800k", "processbench"):
        export = export_project(**P, format=name, options=ExportOptions())
        assert (b"".join(export.chunks), MIXED_NOTE in export.notes) == (b"", True)
        assert [row["source"] for row in export_lines(name, source=SourceFilter.ALL)] == ["mixed"]
    assert not export_lines(source=SourceFilter.HUMAN)[0].get("reviews")
    for source, targets, errors in ((SourceFilter.HUMAN, 0, []), (SourceFilter.ALL, 1, [3])):
        assert sum(len(example.targets) for example in training_examples(project, ModelKind.PRM, source)) == targets
        assert list(first_errors(Solution.objects.all(), source).values()) == errors
    assert project_progress(project).labels == {"positive": 1, "neutral": 0, "negative": 1}
    project.label_source = SourceFilter.ALL
    assert whose_labels(project) == "human and model-made labels"
    assert get_source(**P, solution=work.solution).accepted == []
    import_bytes(export_bytes("trl", source=SourceFilter.ALL), "q")
    assert Review.objects.get(project__slug="q").source == "model"


@pytest.mark.parametrize("name", ["native", "prm800k", "csv"])
def test_each_label_keeps_its_source_through_a_file(name):
    asked_queue()
    answer(make_member(), [None, 1, None, -1])
    data = export_bytes(name, source=SourceFilter.ALL)
    import_bytes(data, "q", "file.csv" if name == "csv" else "file.jsonl")
    original, copy = Review.objects.order_by("pk")
    assert (copy.source, copy.mixed, stored(copy)) == ("human", True, stored(original))
    assert export_bytes(name, "q", source=SourceFilter.ALL) == data


def test_a_ruling_that_accepts_a_mixed_review_is_mixed_and_still_overrules():
    asked_queue(overlap=2, break_ties=False)
    work = answer(make_member(), [None, -1])
    answer(make_member("bob"), [1] * 5)
    assert len(export_lines("trl")) == 1
    boss = make_member("boss", role="reviewer")
    accept_review(actor=boss, slug="p", solution=work.solution, review_id=Review.objects.earliest("pk").pk)
    assert stored() == [(1, "model"), (-1, None)]
    assert export_lines("trl") == []


def test_agreement_compares_only_what_people_rated():
    project = asked_queue(overlap=2)
    answer(make_member(), [None, 1, None, 1])
    answer(make_member("bob"), [1] * 5)
    assert [(one.ratings, one.complete) for one in opinions(project)] == [
        ([None, 1, None, 1, None], False),
        ([1] * 5, True),
    ]


def test_the_same_person_may_get_it_again_whole_but_only_once():
    asked_queue()
    ann = make_member()
    answer(ann, [None, 1, None, 1])
    serve_again(preset=[None, 1, 1, 1, 1])
    assert take(ann) is None
    serve_again()
    assert label_next(ann, [1, 1, -1]).ask is None
    assert export_lines("trl")[0]["labels"] == [True, True, False]
    serve_again()
    assert take(ann) is None


def test_presets_neither_settle_a_sibling_nor_are_carried():
    ann = queue(solution("abc", 0.9), solution("abd", 0.8))
    RoundItem.objects.filter(pk=RoundItem.objects.earliest("pk").pk).update(preset=[1, None, 1, 1])
    answer(ann, [None, -1])
    assert take(ann).labels == []


def test_no_sibling_settles_the_item_of_a_campaign():
    ann = queue(solution("abc", 0.9), solution("abd", 0.8))
    RoundItem.objects.update(reason=ASSIST)
    label_next(ann, [1, -1])
    assert next_work(actor=make_member("bob"), slug="p")


@pytest.mark.parametrize(
    ("above", "cases"),
    [([], 1), ([{"annotator": "x"}], 0), ([{"annotator": "panel", "source": "model", "meta": {"campaign": 1}}], 0)],
)
def test_judges_that_disagree_are_no_case_beside_a_person_or_the_panel(above, cases):
    make_project(label_source=SourceFilter.ALL)
    judges = [{"annotator": f"j{n}", "source": "model", "ratings": [1] * n + [-1]} for n in range(2)]
    import_lines([line(reviews=[*judges, *(review | {"ratings": [1, 1, -1]} for review in above)])])
    assert len(get_queue(**P).causes) == cases


@pytest.mark.parametrize(("preset", "asked"), [([1, 1, None], 1), ([None, 1, None], 2), (None, None)])
def test_hidden_gold_asks_as_many_steps_as_the_work_and_those_that_it_is_judged_by(preset, asked):
    make_queue(1, gold_rate=1)
    RoundItem.objects.update(preset=preset)
    add_gold(1)
    ann = make_member()
    work = take(ann)
    assert Assignment.objects.get().purpose == "hidden_gold"
    assert (work.ask and len(work.ask)) == asked
    ask = work.ask or range(3)
    assert 1 in ask
    answer(ann, [1 if 0 in ask else None, -1])
    assert [one.right for one in gold_answers(Assignment.objects.all())] == [True]


def test_gold_whose_answer_moves_to_a_step_that_was_not_asked_measures_nobody():
    asked_queue((1, 1, None), gold_rate=1)
    add_gold(1)
    answer(make_member(), [None, 1])
    assert [one.right for one in gold_answers(Assignment.objects.all())] == [False]
    GoldItem.objects.update(accepted=[2])
    assert list(gold_answers(Assignment.objects.all())) == []


def test_lapsed_work_on_some_steps_takes_no_place_of_an_item_that_asks_all():
    asked_queue()
    ann = make_member()
    work = take(ann)
    Assignment.objects.update(state="expired")
    RoundItem.objects.update(free_places=1)
    update_round(**P, number=1, state=RoundState.CLOSED)
    serve_again()
    submit_review(actor=ann, assignment_id=work.id, labels=labels_with_gaps([None, -1]))
    assert take(make_member("bob")).ask is None
