"""The whole protocol over REST."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import LabelRevision, Review
from annotation.services.access import CONSOLE
from annotation.services.projects.settings import update_project
from tests.factories import api_client, export_lines, import_lines, line, make_member, make_queue

pytestmark = pytest.mark.django_db
P = "/api/v1/projects/p/"
OWN = line(1)["steps"]


def take(client):
    return f"/api/v1/assignments/{client.post(P + 'next/').json()['id']}/"


def begin(size=2, **settings):
    make_queue(size, **settings)
    client = api_client(make_member())
    return client, take(client)


def admin():
    return api_client(make_member("boss", role="admin"))


def offer(path, texts):
    body = {"solution": export_lines()[0]["id"], "path": path, "texts": texts}
    assert admin().post(P + "candidates/", body).status_code == 204


def test_all_that_follows_a_negative_reaches_the_exports():
    client, url = begin()
    import_lines([line(1, steps=[OWN[0], "A sibling's step.", "So $\\boxed{2}$."])])
    offer(OWN[:1], ["A proposed step."])
    own, *others = client.post(url + "candidates/", {"path": OWN[:1]}).json()["candidates"]
    assert (own, set(others)) == (OWN[1], {"A sibling's step.", "A proposed step."})
    labels = [
        {"position": 0, "rating": 1, "unsure": True, "elapsed_ms": 900, "active_ms": 400},
        {"position": 1, "rating": -1, "error_kind": "Logic", "critique": "No reason is given."},
        {"position": 1, "candidate": 1, "rating": 0, "text": others[0]},
        {"position": 1, "candidate": 2, "rating": None, "text": "My own step.", "written": True},
    ]
    assert client.post(url + "submit/", {"labels": labels}).status_code == 201
    step = export_lines("prm800k")[0]["label"]["steps"][1]
    assert [(c["text"], c["rating"]) for c in step["completions"]] == [(OWN[1], -1), (others[0], 0)]
    assert step["human_completion"]["text"] == "My own step."
    native = str(export_lines()[0]["reviews"])
    assert all(part in native for part in ("'unsure': True", "'Logic'", "No reason is given.", "'active_ms': 400"))
    assert export_lines("trl")[0]["labels"] == [True, False]


def test_ones_own_text_cannot_pass_as_a_generators():
    client, url = begin()
    labels = [{"position": 0, "rating": -1}, {"position": 0, "candidate": 1, "rating": 1, "text": "Invented."}]
    assert "not on offer" in client.post(url + "submit/", {"labels": labels}).json()["detail"]


def test_required_alternatives_are_owed_only_where_there_are_any():
    client, url = begin(alternatives="required")
    offer([], ["Another opening."])
    assert "alternatives" in client.post(url + "submit/", {"ratings": [-1]}).json()["detail"]
    assert client.post(url + "submit/", {"ratings": [1, -1]}).status_code == 201


def test_candidates_at_each_step():
    client, url = begin(mode="candidates")
    offer([], ["Another opening."])
    offer(["Another opening."], ["A dead end."])
    assert client.post(url + "candidates/", {"path": []}).json()["candidates"] == [OWN[0], "Another opening."]
    labels = [
        {"position": 0, "rating": 0, "text": OWN[0]},
        {"position": 0, "candidate": 1, "rating": 1, "text": "Another opening.", "chosen": True},
        {"position": 1, "rating": -1, "text": "A dead end."},
        {"position": 1, "candidate": 1, "rating": None, "text": "So it is 2.", "written": True},
    ]
    assert client.post(url + "submit/", {"labels": labels}).json()["finish_reason"] == "solution"
    assert [step["chosen_completion"] for step in export_lines("prm800k")[0]["label"]["steps"]] == [1, None]
    assert export_lines("trl")[0]["completions"] == ["Another opening.", "So it is 2."]


def test_a_change_of_settings_spares_work_in_progress():
    client, url = begin()
    update_project(actor=CONSOLE, slug="p", critique="required")
    assert client.post(url + "submit/", {"ratings": [-1]}).status_code == 201
    assert client.post(take(client) + "submit/", {"ratings": [-1]}).status_code == 400


def test_a_report_reaches_the_admins_list():
    client, url = begin()
    report = {"ratings": [1, 1, 1], "report": "wrong_reference"}
    assert client.post(url + "submit/", report).status_code == 400
    report["comment"] = "It should be 3."
    assert [client.post(url + "submit/", report).status_code for _ in range(2)] == [201, 200]
    client.post(take(client) + "submit/", {"finish_reason": "bad_problem"})
    boss = admin()
    listed = boss.get(P + "reports/").json()["results"]
    assert [(row["report"], row["comment"]) for row in listed] == [
        ("bad_problem", ""),
        ("wrong_reference", "It should be 3."),
    ]
    boss.put(P + f"reports/{listed[0]['id']}/", {})
    assert [len(boss.get(P + f"reports/{query}").json()["results"]) for query in ("", "?closed=true")] == [1, 1]
    assert client.get(P + "reports/").status_code == 403


def test_a_skip_frees_the_solution_for_others_and_can_be_taken_back():
    client, url = begin()
    client.put(url + "steps/0/", {"rating": 0})
    assert [client.post(url + "skip/").status_code for _ in range(2)] == [204, 204]
    second = take(client)
    assert second != url
    assert client.post(url + "resume/").json()["ratings"] == [0]
    assert take(client) == url

    client.post(url + "skip/")
    other = api_client(make_member("bob"))
    assert other.post(P + "next/").json()["steps"] == OWN
    assert take(client) == second
    assert client.post(url + "resume/").status_code == 409
    assert take(client) == second


def test_a_recent_review_can_be_revised_and_the_old_one_stays_on_record():
    client, url = begin()
    assert client.put(url + "review/", {"ratings": [-1]}).status_code == 409
    client.post(url + "submit/", {"ratings": [1, -1]})
    assert [row["finish_reason"] for row in client.get(P + "history/").json()["results"]] == ["found_error"]
    assert [client.put(url + "review/", {"ratings": [1, 1, 0]}).status_code for _ in range(2)] == [200, 200]
    assert client.get(url).json()["ratings"] == export_lines()[0]["reviews"][0]["ratings"] == [1, 1, 0]
    [earlier] = export_lines()[0]["reviews"][0]["versions"]
    assert (earlier["finish_reason"], earlier["ratings"]) == ("found_error", [1, -1])
    label = LabelRevision.objects.get().before
    assert (label["position"], label["rating"]) == (1, -1)

    Review.objects.update(finished_at=timezone.now() - timedelta(days=8))
    assert client.put(url + "review/", {"ratings": [-1]}).status_code == 409


def test_typing_on_leaves_no_revisions():
    client, url = begin()
    for critique in ("The", "The sum", "The sum is off.", "Rewritten."):
        client.put(url + "steps/0/", {"rating": -1, "critique": critique})
    assert [revision.before["critique"] for revision in LabelRevision.objects.all()] == ["The sum is off."]
