import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotation.core.errors import InvalidInput
from tests.factories import export_lines, import_lines, jsonl, line
from tests.model_server import KEY, ModelServer

pytestmark = pytest.mark.django_db


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), "--json", stdout=output)
    assert KEY not in output.getvalue()
    return json.loads(output.getvalue())


def test_register_add_switch_and_go_back(monkeypatch, tmp_path):
    import_lines([line(1), line(2)])
    (tmp_path / "s.jsonl").write_bytes(jsonl([{"id": export_lines()[0]["id"], "step_scores": [1, 1, 0.5]}]))
    assert run("score", "--project=p", "--model=far", "--from", tmp_path / "s.jsonl")["scored"] == 1
    monkeypatch.setenv("PRM_KEY", KEY)
    with ModelServer() as server:
        run("provider", "add", "prm", "--kind=pooling", "--location", server.url, "--key-env=PRM_KEY")
        assert run("model", "add", "served", "--project=p", "--provider=prm")["scored"] == 2
    assert [row["has_key"] for row in run("provider", "list")["providers"]] == [True]
    run("model", "use", "served", "--project=p")
    assert [row["name"] for row in run("model", "list", "--project=p")["models"] if row["current"]] == ["served"]
    assert run("model", "back", "--project=p") == {"model": "far"}
    run("provider", "remove", "prm")
    assert run("provider", "list") == {"providers": []}


def test_a_folder_is_registered_by_its_full_path(monkeypatch, tmp_path):
    (tmp_path / "weights").mkdir()
    monkeypatch.chdir(tmp_path)
    added = run("provider", "add", "own", "--kind=transformers", "--location=weights")
    assert added["location"] == str(tmp_path / "weights")


def test_a_key_given_in_place_of_its_variable_is_not_repeated():
    with pytest.raises(InvalidInput, match="not the key itself") as refusal:
        run("provider", "add", "own", "--kind=transformers", "--location=org/model", "--key-env", KEY)
    assert KEY not in str(refusal.value)
