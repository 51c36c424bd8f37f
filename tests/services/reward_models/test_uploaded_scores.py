import gzip
import math
from io import BytesIO

import pytest

from annotation.core.errors import InvalidInput
from annotation.core.progress import silent
from annotation.core.vocabulary import ModelKind
from annotation.formats.files.rows import Source
from annotation.models import RewardModel, Score
from annotation.services.access import CONSOLE
from annotation.services.reward_models import uploaded_scores
from annotation.services.reward_models.training import train_model
from tests.factories import export_lines, import_lines, jsonl, labelled_pool, line, make_round

pytestmark = pytest.mark.django_db


@pytest.fixture
def ids():
    import_lines([line(1, step_count=2), line(2, step_count=2)])
    return [record["id"] for record in export_lines()]


def send(records, **options):
    data = records if isinstance(records, bytes) else jsonl(records)
    rows = uploaded_scores.rows_of_file(Source(BytesIO(data), "s.jsonl", None), silent)
    return uploaded_scores.take_scores(actor=CONSOLE, slug="p", name="far", rows=rows, **options)


def test_an_export_with_scores_added_drives_a_round(ids):
    first, second = export_lines()
    send([first | {"step_scores": [0, 1]}, second | {"classes": [[0.2, 0.3, 0.5], [0.5, 0, 0.5]]}])
    picked = make_round(1)
    assert (picked["model"], picked["items"][0]["solution"], picked["items"][0]["score"]) == ("far", ids[1], 0.4)
    assert Score.objects.get(solution__digest=ids[0]).sort_key == -math.inf
    assert Score.objects.get(solution__digest=ids[1]).classes == [[0.2, 0.3, 0.5], [0.5, 0, 0.5]]


def test_a_set_grows_and_its_scores_never_change(ids):
    send([{"id": ids[0], "score": -3}, {"id": ids[0], "score": 1}])
    assert send([{"solution": one, "score": 7} for one in ids]) == {"model": "far", "scored": 1, "repeated": 1}
    assert sorted(Score.objects.values_list("model__kind", "value")) == [("orm", -3), ("orm", 7)]


@pytest.mark.parametrize("save", [str.encode, lambda text: text.encode("utf-16"), lambda t: gzip.compress(t.encode())])
def test_a_spreadsheet_gives_the_same_scores(ids, save):
    send(save(f'ID,Step_Scores\r\n{ids[0].upper()},"[0.5, 0.25]"\r\n'))
    assert Score.objects.get().steps == [0.5, 0.25]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"step_scores": [0.5]}, "1 step score for a solution of 2 steps"),
        ({"step_scores": []}, "0 step scores"),
        ({"step_scores": [0.5, 3]}, "probability"),
        ({"step_scores": [0.5, math.nan]}, "step_scores"),
        ({"classes": [[0.5, 0.5]] * 2}, "negative, neutral, positive"),
        ({"classes": [[0.9, 0.9, 0.9]] * 2}, "adding up to 1"),
        ({"score": 2}, "from 0 to 1"),
        ({}, "no score"),
        ({"id": "7", "score": 1}, "no solution"),
        ({"id": None, "score": 1}, '"id" is empty'),
    ],
)
def test_one_bad_record_refuses_the_file_with_its_line(ids, fields, fault, monkeypatch):
    monkeypatch.setattr(uploaded_scores, "_ROWS_AT_ONCE", 1)
    with pytest.raises(InvalidInput, match=f"s.jsonl, line 2: .*{fault}"):
        send([{"id": ids[0], "step_scores": [1, 1]}, {"id": ids[1], **fields}])
    assert not RewardModel.objects.exists()


def test_a_solution_of_another_project_is_unknown(ids):
    import_lines([line(3)], "other")
    with pytest.raises(InvalidInput, match="no solution"):
        send([{"id": export_lines(slug="other")[0]["id"], "score": 1}])


def test_kinds_do_not_mix(ids):
    with pytest.raises(InvalidInput, match="is an ORM"):
        send([{"id": ids[0], "step_scores": [1, 1]}], kind=ModelKind.ORM)
    send([{"id": ids[0], "score": 0.5}], kind=ModelKind.PRM)
    with pytest.raises(InvalidInput, match="of the kind prm"):
        send([{"id": ids[1], "score": 0.5}], kind=ModelKind.ORM)


def test_a_model_that_scores_by_itself_takes_none():
    import_lines(labelled_pool(2))
    train_model(actor=CONSOLE, slug="p", name="far")
    with pytest.raises(InvalidInput, match="its own scores"):
        send([{"id": export_lines()[0]["id"], "score": 1}])
