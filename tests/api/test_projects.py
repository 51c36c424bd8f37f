import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from annotation.services.accounts.users import create_account
from tests.factories import api_client, label_next, make_member, make_queue

pytestmark = pytest.mark.django_db
P = "/api/v1/projects/p/"


@pytest.fixture
def ann():
    make_queue(2)
    ann = make_member()
    label_next(ann, [-1])
    return ann


@pytest.fixture
def boss(ann):
    return api_client(make_member("boss", role="admin"))


def test_a_member_is_paused_promoted_and_removed(boss, ann):
    paused = boss.patch(P + "members/ann/", {"paused": True}).json()
    assert (paused["paused"], paused["role"], paused["reviews"]) == (True, "annotator", 1)
    assert api_client(ann).post(P + "next/").status_code == 403
    assert boss.patch(P + "members/ann/", {"role": "reviewer"}, format="multipart").json()["paused"] is True
    assert [boss.post(f"{P}members/ann/{call}/").json()["standing"] for call in ("pass", "fresh-start")] == [
        "passed",
        "new",
    ]
    assert [boss.delete(P + "members/ann/").status_code for _ in range(2)] == [204, 404]
    assert boss.get(P + "annotators/").json()["results"] == [
        {"annotator": "ann", "reviews": 1, "excluded": 0, "imported": 0}
    ]


def test_labels_are_excluded_requeued_and_included(boss):
    replies = [
        boss.post(f"{P}annotators/{call}/", {"annotator": "ann"}).json() for call in ("exclude", "requeue", "include")
    ]
    assert replies == [{"reviews": 1}, {"requeued": 1, "returned": 0}, {"reviews": 1}]


def test_a_round_is_steered_one_field_at_a_time(boss):
    boss.patch(P + "rounds/1/", {"only_for": ["ann"], "priority": 3})
    boss.patch(P + "rounds/1/", {"state": "paused"}, format="multipart")
    shown = boss.get(P + "rounds/").json()["results"][0]
    assert (shown["state"], shown["priority"], shown["only_for"]) == ("paused", 3, ["ann"])
    assert [boss.patch(P + "rounds/1/", {"state": state}).status_code for state in ("closed", "open")] == [200, 409]


def test_guidelines_are_versioned_and_earlier_reviews_requeued(boss):
    saved = boss.post(P + "guidelines/", {"text": "Be strict."}).json()
    assert (saved["number"], saved["author"], saved["acknowledged"]) == (2, "boss", 1)
    assert boss.get(P + "guidelines/2/").json() == saved
    assert boss.post(P + "guidelines/requeue/", {"before": 2}).json() == {"outdated": 1, "requeued": 1, "returned": 0}
    assert boss.post(P + "guidelines/restore/").json() == {"reviews": 1}


@pytest.mark.parametrize(
    ("query", "actions"),
    [
        ("by=boss", ["round.paused", "member.paused"]),
        ("action=member&search=boss", ["member.added"]),
        ("action=member.paused&since={today}&until={today}", ["member.paused"]),
        ("action=mem", []),
        ("until=2001-01-01", []),
    ],
)
def test_the_audit_log_is_filtered(boss, query, actions):
    boss.patch(P + "members/ann/", {"paused": True})
    boss.patch(P + "rounds/1/", {"state": "paused"})
    events = boss.get(f"{P}audit/?{query.format(today=timezone.localdate())}").json()["results"]
    assert [event["action"] for event in events] == actions


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(boss, ann):
    own = api_client(ann)
    made = own.post("/api/v1/account/tokens/", {"name": "script"}).json()
    assert made["token"] not in own.get("/api/v1/account/tokens/").text

    def revoked_by(caller):
        caller.delete(f"/api/v1/account/tokens/{made['id']}/")
        return APIClient().get(P, HTTP_AUTHORIZATION=f"Bearer {made['token']}").status_code

    assert (revoked_by(boss), revoked_by(own)) == (200, 401)


def test_an_operator_finds_an_account_and_makes_its_reset_link(client, ann):
    operator = api_client(create_account("root", operator=True))
    found = operator.get("/api/v1/accounts/?search=AN").json()["results"]
    assert [(row["name"], row["projects"]) for row in found] == [("ann", [{"project": "p", "role": "annotator"}])]
    assert client.post(operator.post("/api/v1/accounts/ann/reset-link/").json()["login_url"]).url == "/account/"


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("patch", "members/ann/", {"role": "owner"}, 400),
        ("patch", "members/a%00b/", {"paused": True}, 404),
        ("post", "invitations/", {"days": 10**12}, 400),
        ("post", "invitations/", {"note": "x" * 101}, 400),
        ("delete", f"invitations/{10**30}/", None, 404),
        ("post", "annotators/exclude/", {"annotator": "a\0"}, 400),
        ("patch", "rounds/1/", {"only_for": "ann"}, 400),
        ("get", f"guidelines/{10**30}/", None, 404),
        ("get", "audit/?since=soon", None, 400),
    ],
)
def test_bad_input_is_a_problem_document(boss, method, path, body, status):
    response = getattr(boss, method)(P + path, body)
    assert (response.status_code, response["Content-Type"]) == (status, "application/problem+json")
