"""The whole loop over REST, with a real worker."""

import json
import math
from io import BytesIO

from annotation.core.records import solution_id
from tests.factories import (
    api_client,
    export_lines,
    finished_job,
    jsonl,
    labelled_pool,
    line,
    make_member,
    make_project,
)
from tests.shared_data import shared_file

P = "/api/v1/projects/p/"


def admin_client():
    make_project()
    return api_client(make_member("boss", role="admin"))


def upload(client, data, **options):
    file = BytesIO(data)
    file.name = "pool.jsonl"
    return finished_job(client, client.post(P + "imports/", {"file": file, **options}, format="multipart"))


def download(client, path):
    return b"".join(client.get(P + path).streaming_content)


def test_import_pick_label_train_and_export(worker):
    admin = admin_client()
    pool = jsonl([*labelled_pool(), *(line(n, score=n / 100) for n in range(50, 54))])
    failed = upload(admin, pool + b'{"problem": 5, "steps": []}\n')
    assert failed["state"] == "failed"
    assert "pool.jsonl, line 45" in failed["error"]
    imported = upload(admin, pool + b"{oops}\n", skip_bad=True)["result"]
    assert (imported["solutions"], imported["reviews"]) == (44, 40)
    assert download(admin, f"imports/{imported['upload']}/rejects/") == b"{oops}\n"

    job = finished_job(admin, admin.post(P + "rounds/", {"size": 2, "right_share": 0, "control": 0}))
    assert (job["progress"], job["error"]) == (1, None)
    assert [item["score"] for item in job["result"]["items"]] == [0.53, 0.52]

    annotator = api_client(make_member())
    work = annotator.post(P + "next/").json()
    assert work["solution"] == job["result"]["items"][0]["solution"]
    annotator.post(f"/api/v1/assignments/{work['id']}/submit/", {"ratings": [1, 0, -1]})
    assert admin.get(P + "rounds/1/").json()["done"] == 1
    assert [item["done"] for item in admin.get(P + "rounds/1/items/").json()["results"]] == [1, 0]
    assert admin.get(P + "progress/").json()["reviews"] == {"human": 41, "model": 0}
    exported = json.loads(download(admin, "exports/prm800k/?annotator=ann"))
    assert [step["completions"][0]["rating"] for step in exported["label"]["steps"]] == [1, 0, -1]

    assert finished_job(admin, admin.post(P + "models/", {"name": "next"}))["result"]["scored"] == 44
    assert finished_job(admin, admin.post(P + "scoring/", {"model": "next"}))["result"]["scored"] == 0
    admin.put(P + "current-model/", {"model": "next"})
    assert [model["current"] for model in admin.get(P + "models/").json()["results"]] == [True, False]
    assert finished_job(admin, admin.post(P + "rounds/", {"size": 1}))["result"]["model"] == "next"


def test_a_round_from_the_llama_pool_is_its_top_twenty(worker):
    path = shared_file("pools/llama_math500_n16.jsonl")
    admin = admin_client()
    imported = upload(admin, path.read_bytes())["result"]
    assert (imported["problems"], imported["solutions"], imported["occurrences"]) == (100, 1003, 1600)
    # 918 right answers are boxed, and some more are given in words.
    assert 918 <= imported["outcomes"]["correct"] <= 975
    plan = {"size": 20, "per_problem": 1, "right_share": 0, "control": 0}
    picked = finished_job(admin, admin.post(P + "rounds/", plan))["result"]["items"]

    wrong = {row["id"] for row in export_lines() if row["outcome"] == "wrong"}
    best_of_each = []
    for row in map(json.loads, path.read_text().splitlines()):
        first_scores = {}
        for text, steps in zip(row["completions"], row["scores"], strict=True):
            first_scores.setdefault(solution_id(row["problem"], text.split("\n\n")), math.prod(steps))
        ranked = sorted(((d, score) for d, score in first_scores.items() if d in wrong), key=lambda pair: -pair[1])
        best_of_each += ranked[:1]
    expected = sorted(best_of_each, key=lambda pair: -pair[1])[:20]
    assert [(item["solution"], item["score"]) for item in picked] == expected
