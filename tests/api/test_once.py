import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Invitation, Job, Upload
from annotation.models.jobs import Receipt
from tests.concurrency import at_once
from tests.factories import api_client, jsonl, line, make_member, make_queue

API = "/api/v1/projects/p/"
KEY = {"Idempotency-Key": "one"}


@pytest.fixture
def boss(db):
    make_queue(3)
    return make_member("boss", role="admin")


def upload(client, n, **headers):
    file = SimpleUploadedFile("pool.jsonl", jsonl([line(n)]))
    return client.post(f"{API}imports/", {"file": file}, format="multipart", headers=headers)


@pytest.mark.django_db(transaction=True)
def test_calls_at_once_with_one_key_start_one_job(boss):
    clients = [api_client(boss) for _ in range(4)]
    replies = at_once(lambda client: client.post(f"{API}rounds/", {"size": 1}, headers=KEY), clients)
    job = Job.objects.get().pk
    assert [(reply.status_code, reply.json(), reply["Location"]) for reply in replies] == [
        (202, {"job": job}, f"/api/v1/jobs/{job}/")
    ] * 4


def test_a_key_with_another_body_route_or_file_is_refused(boss):
    client = api_client(boss)
    assert upload(client, 7, **KEY).json() == upload(client, 7, **KEY).json()
    for reply in (upload(client, 8, **KEY), client.post(f"{API}regrade/", {}, headers=KEY)):
        assert reply.status_code == 409
        assert "Give each request a key of its own" in reply.json()["detail"]
    assert (Job.objects.count(), Upload.objects.count()) == (1, 1)
    assert client.post(f"{API}regrade/", {}, headers={"Idempotency-Key": "k" * 256}).status_code == 400


def test_keys_are_each_callers_own_and_a_refusal_spends_none(boss):
    clients = [api_client(boss), api_client(make_member("deputy", role="admin"))]
    assert clients[0].post(f"{API}rounds/", {"size": "many"}, headers=KEY).status_code == 400
    assert len({client.post(f"{API}rounds/", {"size": 1}, headers=KEY).json()["job"] for client in clients}) == 2


def test_without_a_key_a_resend_joins_the_unfinished_job(boss):
    client = api_client(boss)
    first = upload(client, 7).json()
    assert upload(client, 7).json() == first
    Job.objects.update(state="done")
    assert upload(client, 7).json() != first
    assert upload(client, 7, **KEY).status_code == 202
    assert Job.objects.count() == 3


def test_without_a_key_a_job_is_repeated_where_that_changes_something(boss):
    client = api_client(boss)
    for grader in ("exact", "math", "exact"):
        client.post(f"{API}regrade/", {"grader": grader})
    for _ in range(2):
        client.post(f"{API}rounds/", {"size": 1})
    assert Job.objects.count() == 5


def test_a_reply_with_a_secret_comes_again_only_to_the_same_token(boss):
    client = api_client(boss)
    first, second = (client.post(f"{API}invitations/", {}, headers=KEY) for _ in range(2))
    assert (second.status_code, second.json()) == (201, first.json())
    assert first.json()["url"].split("/")[-3].encode() not in bytes(Receipt.objects.get().sealed_reply)
    assert api_client(boss).post(f"{API}invitations/", {}, headers=KEY).status_code == 409
    assert Invitation.objects.count() == 1
