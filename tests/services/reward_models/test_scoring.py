import math
import threading
from uuid import uuid4

import pytest
from django.db import transaction

from annotation.core.errors import Conflict, InvalidInput, NotFound
from annotation.core.progress import silent
from annotation.core.scores import Score
from annotation.core.training import Recipe
from annotation.core.vocabulary import ModelKind
from annotation.models import Project, RewardModel, Solution
from annotation.services.access import CONSOLE
from annotation.services.reward_models.catalogue import add_model, get_model, go_back, make_current
from annotation.services.reward_models.scoring import score_missing, score_pool
from annotation.services.reward_models.training import train_and_score
from tests import plug_ins
from tests.concurrency import at_once
from tests.factories import import_lines, labelled_pool, line, make_round

pytestmark = pytest.mark.django_db
P = {"actor": CONSOLE, "slug": "p"}
plug_in = plug_ins.plug_in


def brevity(records):
    import_lines(records)
    return add_model(**P, name="m", backend="brevity")


def test_a_plug_in_trains_from_its_own_files_and_is_checked_on_problems_kept_back(plug_in):
    import_lines(labelled_pool(40))
    recipe, key = Recipe(backend="memory", validation_share=0.5, epochs=3), uuid4()
    result = train_and_score(**P, name="m", recipe=recipe, key=key)
    assert (result["scored"], result["figures"]["epochs"], result["figures"]["step_auc"]) == (80, 3, 1)
    # As when a job is run again after a crash.
    assert train_and_score(**P, name="m", recipe=recipe, key=key) == result | {"scored": 0}


def test_a_solution_that_is_too_long_is_marked_counted_and_not_tried_again(plug_in):
    model = brevity([line(1), line(2, step_count=6)])
    assert score_pool(**P, name="m") == {"model": "m", "scored": 1, "unscored": 1}
    import_lines([line(2)])
    detail = get_model(**P, model_id=model.pk)
    assert (detail.model.scored, detail.waiting, detail.reasons) == (1, 1, {"Too long.": 1})
    make_round(3, model="m")
    assert (len(plug_in.asked), model.scores.count()) == (3, 2)


def test_only_the_solutions_asked_for_are_scored(plug_in):
    model = brevity([line(1), line(1, says=9), line(2)])
    assert score_missing(model, silent, Solution.objects.filter(final_answer="9")) == 1
    assert plug_in.asked == [line(1, says=9)["steps"]]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("in_transaction", [False, True])
def test_two_workers_share_the_pool_and_each_returns_once_it_is_all_scored(plug_in, monkeypatch, in_transaction):
    model = brevity([line(n) for n in range(1, 41)])
    # Neither gets past loading the model until the other holds a share too.
    meeting = threading.Barrier(2)
    monkeypatch.setattr(plug_in.Brevity, "load", lambda self, setup: (meeting.wait(30), self)[1])

    def work(atomic):
        scored = (transaction.atomic(score_missing) if atomic else score_missing)(model, silent)
        return scored, model.scores.count()

    (first, seen_first), (second, seen_second) = at_once(work, [in_transaction, False])
    assert min(first, second) > 0
    assert (first + second, len(plug_in.asked), seen_first, seen_second) == (40, 40, 40, 40)


@pytest.mark.django_db(transaction=True)
def test_an_interrupted_run_keeps_its_scores_and_frees_its_share(plug_in):
    model = brevity([line(n) for n in range(1, 7)])

    def interrupt(share, stage):
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        score_missing(model, interrupt)
    assert at_once(lambda _: score_missing(model, silent), [0]) == [3]
    assert len(plug_in.asked) == 6


@pytest.mark.parametrize(
    ("scores", "fault"),
    [
        ([], "wrong number"),
        ([Score.from_steps([0.5])], "do not fit"),
        ([Score.from_steps([0.5, math.nan, 0.5])], "not a number"),
        ([Score.from_steps([0.1, 2.0, 0.5])], "out of range"),
        ([Score(ModelKind.ORM, 0.5)], "kind orm"),
    ],
)
def test_scores_that_make_no_sense_are_not_stored(plug_in, monkeypatch, scores, fault):
    model = brevity([line(1)])
    monkeypatch.setattr(plug_in.Brevity, "score", lambda self, batch: [scores])
    with pytest.raises(InvalidInput, match=fault):
        score_pool(**P, name="m")
    assert not model.scores.exists()


def test_changes_of_the_current_model_are_recorded_and_can_be_undone(plug_in):
    model = brevity([line(1, score=0.5)])
    with pytest.raises(Conflict, match="No other model"):
        go_back(**P)
    for _ in range(2):
        make_current(**P, name="m")
    assert get_model(**P, model_id=model.pk).previous.name == "imported"
    assert go_back(**P) == Project.objects.get().current_model == RewardModel.objects.get(name="imported")
    changes = Project.objects.get().events.filter(action="model.made_current").order_by("pk")
    assert [(one.detail["previous"], one.detail["model"]) for one in changes] == [
        (None, "imported"),
        ("imported", "m"),
        ("m", "imported"),
    ]


def test_another_projects_model_is_not_found(plug_in):
    model = brevity([line(1)])
    import_lines([line(1)], "other")
    with pytest.raises(NotFound):
        get_model(actor=CONSOLE, slug="other", model_id=model.pk)
