import hashlib

import pytest

from annotation.models import Problem
from tests.factories import api_client, export_bytes, finished_job, import_lines, labelled_pool, line, make_member

P = "/api/v1/projects/p/"


def test_an_admin_mends_outcomes_and_freezes_the_result(worker):
    import_lines([line(1, says=3, outcome="correct"), *labelled_pool(2)[2:]])
    client = api_client(make_member(role="admin"))
    (case,) = client.get(P + "outcomes/").json()["results"]
    assert (case["answer"], case["final_answer"], case["outcome"], case["file_outcome"]) == (
        "2",
        "3",
        "wrong",
        "correct",
    )
    address = f"{P}outcomes/{case['solution']}/"
    assert client.put(address, {"outcome": "correct"}).json()["overruled"]
    assert len(client.get(P + "outcomes/?case=overruled").json()["results"]) == 1
    assert client.put(address, {"outcome": None}).json() == case

    problem = f"{P}problems/{case['problem']}/"
    assert finished_job(client, client.put(problem + "answer/", {"answer": "3.0"}))["result"]["outcomes"] == 1
    assert client.get(problem).json()["final_answers"][0]["outcome"] == "correct"
    regraded = finished_job(client, client.post(P + "regrade/", {"grader": "exact"}))["result"]
    assert (regraded["grader"], regraded["outcomes"]) == ("exact", 1)

    wanted = {"name": "v1.0", "format": "trl", "annotator": "x", "source": "human"}
    frozen = finished_job(client, client.post(P + "snapshots/", wanted))["result"]
    data = b"".join(client.get(P + "snapshots/v1.0/file/").streaming_content)
    assert data == export_bytes("trl") != b""
    (shown,) = client.get(P + "snapshots/").json()["results"]
    assert shown["sha256"] == frozen["sha256"] == hashlib.sha256(data).hexdigest()
    assert (shown["created_by"], shown["filters"]["annotator"]) == ("ann", "x")
    assert client.post(P + "snapshots/", wanted).status_code == 409


@pytest.mark.django_db
def test_annotators_and_reviewers_see_no_outcome_or_snapshot(client):
    import_lines([line(1)])
    problem = f"problems/{Problem.objects.get().pk}/"
    for role in ("annotator", "reviewer"):
        user = make_member(role, role=role)
        client.force_login(user)
        calls = [api_client(user).get(P + path) for path in ("outcomes/", problem, "snapshots/", "snapshots/v1/file/")]
        pages = [client.get(f"/p/p/{path}") for path in ("outcomes/", problem, "export/snapshot/")]
        assert {reply.status_code for reply in [*calls, *pages, client.post("/p/p/outcomes/overrule/")]} == {403}


@pytest.mark.django_db
@pytest.mark.parametrize("body", [{}, {"answer": "a\0"}, {"answer": ["1"]}])
def test_a_reference_answer_that_is_no_text_is_refused(body):
    import_lines([line(1)])
    client = api_client(make_member(role="admin"))
    assert client.put(f"{P}problems/{Problem.objects.get().pk}/answer/", body).status_code == 400
