"""The whole loop through the real command, with no web server or worker running."""

import json

from tests.factories import jsonl, labelled_pool, line
from tests.processes import Cli


def test_import_select_train_score_and_export(transactional_db, settings, tmp_path):
    cli = Cli(settings.LABELAPP_HOME)
    pool = tmp_path / "pool.jsonl"
    pool.write_bytes(jsonl([*labelled_pool(), line(50, score=0.5), line(51, score=0.7)]))
    imported = cli.json("import", pool, "--project", "p")
    assert [imported[key] for key in ("problems", "solutions", "reviews", "labels")] == [22, 42, 40, 60]

    user = cli.json("user", "add", "ann", "--project", "p", "--role", "annotator")
    assert user["token"].startswith("la_")
    assert user["login_url"].startswith("http://127.0.0.1:")

    picked = cli.json("select", "--project", "p", "--size", 1, "--right-share", 0, "--control", 0)
    assert (picked["round"], picked["items"][0]["score"]) == (1, 0.7)
    assert cli.json("train", "--project", "p", "--name", "next")["model"] == "next"
    assert cli.json("score", "--project", "p", "--model", "next", "--make-current")["scored"] == 42

    rows = [json.loads(text) for text in cli("export", "--project", "p", "--format", "trl").stdout.splitlines()]
    assert [row["labels"] for row in rows[:2]] == [[True, True], [False]]

    refused = cli("export", "--project", "typo", "--format", "native", check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert 'no project "typo"' in refused.stderr
    assert "Traceback" not in refused.stderr
