import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import AuditEvent
from annotation.services.webhooks.delivery import deliver_webhooks
from tests.factories import api_client, make_member, make_project
from tests.receiver import receiver, reply  # noqa: F401

LIST = "/api/v1/projects/p/webhooks/"


@pytest.fixture
def admin(db):
    make_project()
    return api_client(make_member("boss", role="admin"))


def test_an_admin_runs_an_endpoint_from_start_to_end(admin, receiver):  # noqa: F811
    added = admin.post(LIST, {"url": f"{receiver.url}?key=hush"})
    assert (added.status_code, added.json()["events"]) == (201, ["round.finished", "model.promoted", "export.ready"])
    one, first_secret = f"{LIST}{added.json()['id']}/", added.json()["secret"]

    receiver.answers = [reply(500, b"Not yet.")]
    assert admin.post(f"{one}test/").json()["state"] == "pending"
    deliver_webhooks()
    [failed] = admin.get(f"{one}deliveries/").json()["results"]
    assert (failed["state"], failed["attempts"][0]["reply"]) == ("failed", "Not yet.")
    assert failed["payload"] == receiver.received[0].verify(first_secret)

    secret = admin.post(f"{one}secret/").json()["secret"]
    assert admin.post(f"{one}deliveries/{failed['id']}/resend/").status_code == 202
    assert admin.post(f"{one}deliveries/{failed['id'] + 1}/resend/").status_code == 404
    deliver_webhooks()
    assert receiver.received[1].verify(secret)["type"] == "webhook.test"
    [sent] = admin.get(f"{one}deliveries/").json()["results"]
    assert [attempt["status"] for attempt in sent["attempts"]] == [204, 500]

    changed = admin.patch(one, {"enabled": False, "events": ["export.ready"]})
    assert [changed.json()[name] for name in ("enabled", "events", "last_state")] == [
        False,
        ["export.ready"],
        "delivered",
    ]
    assert admin.post(f"{one}test/").status_code == 409
    assert b"whsec_" not in changed.content + admin.get(one).content + admin.get(LIST).content
    assert (admin.delete(one).status_code, admin.get(one).status_code) == (204, 404)

    log = AuditEvent.objects.filter(action__startswith="webhook.", actor="boss").order_by("pk")
    deeds = ["added", "tested", "secret_rotated", "resent", "changed", "disabled", "removed"]
    assert [event.action.removeprefix("webhook.") for event in log] == deeds
    assert not [event for event in log if "whsec_" in str(event.detail) or "hush" in str(event.detail)]


def test_bad_endpoints_are_refused_with_their_cause(admin):
    def refusal(**body):
        response = admin.post(LIST, {"url": "https://new.invalid/", **body})
        return f"{response.status_code} {response.json()['detail']}"

    assert refusal(url="http://127.0.0.1/").startswith("400 127.0.0.1 is not on the public internet")
    assert refusal(events=[]).startswith("400 events: choose one or more of round.finished")
    assert refusal(events=["round.done"]).startswith("400 events[0]: 'round.done' is not one of")
    first = admin.post(LIST, {"url": "https://0.invalid/"}).json()["id"]
    assert refusal(url="HTTPS://0.invalid/").startswith("409 The project has an endpoint with this address")
    for n in range(1, 10):
        admin.post(LIST, {"url": f"https://{n}.invalid/"})
    assert refusal().startswith('409 The project "p" has 10 endpoints')
    for url, status in (("http://127.0.0.1/", 400), ("https://1.invalid/", 409)):
        assert admin.patch(f"{LIST}{first}/", {"url": url}).status_code == status


def test_the_lists_take_as_many_queries_for_one_row_as_for_several(admin):
    def queries():
        admin.post(f"{one}test/")
        with CaptureQueriesContext(connection) as captured:
            rows = [len(admin.get(path).json()["results"]) for path in (LIST, f"{one}deliveries/")]
        return rows, len(captured)

    one = f"{LIST}{admin.post(LIST, {'url': 'https://0.invalid/'}).json()['id']}/"
    _, few = queries()
    admin.post(LIST, {"url": "https://1.invalid/"})
    assert queries() == ([2, 2], few)
