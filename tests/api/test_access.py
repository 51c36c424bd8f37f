import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from annotation.models import User
from annotation.services.accounts.users import operator_sign_in_path
from tests.factories import api_client, make_member, make_project, make_queue

pytestmark = pytest.mark.django_db
P = "/api/v1/projects/p/"


@pytest.mark.parametrize("header", ["", "Bearer wrong", "Bearer", "Basic YTpi"])
def test_without_a_good_token_the_answer_is_401(header):
    response = APIClient().post(P + "next/", HTTP_AUTHORIZATION=header)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert response["Content-Type"] == "application/problem+json"


def test_a_deactivated_account_loses_its_tokens():
    make_project()
    client = api_client(make_member())
    User.objects.update(is_active=False)
    assert client.get(P).status_code == 401


@pytest.mark.parametrize("path", ["rounds/", "imports/", "models/"])
def test_permission_is_checked_before_the_body(path):
    make_project()
    make_project("other")
    assert api_client(make_member()).post(P + path).status_code == 403
    assert api_client(make_member("out", "other", "admin")).post(P + path).status_code == 404


def test_only_operators_create_projects():
    make_project()
    assert api_client(make_member(role="admin")).post("/api/v1/projects/", {"slug": "new"}).status_code == 403
    operator_sign_in_path()
    operator = api_client(User.objects.get(is_superuser=True))
    assert [operator.post("/api/v1/projects/", {"slug": "new"}).status_code for _ in range(2)] == [201, 409]


def test_lists_come_in_cursor_pages():
    make_queue(5)
    client = api_client(make_member(role="admin"))
    first = client.get(P + "rounds/1/items/?limit=3").json()
    second = client.get(first["next"]).json()
    assert (len(first["results"]), len(second["results"]), second["next"]) == (3, 2, None)


def test_settings_can_be_changed_one_at_a_time():
    make_project(name="Kept")
    client = api_client(make_member(role="admin"))
    changed = client.patch(P, {"hide_answer": True}).json()
    assert (changed["name"], changed["hide_answer"]) == ("Kept", True)
    assert client.patch(P, {"lease_minutes": 0}).status_code == 400


@pytest.mark.parametrize("path", ["/api/v1/nothing/", P + "exports/pdf/", "/api/v1/jobs/99999999999999999999999/"])
def test_what_does_not_exist_is_a_problem_document(path):
    make_project()
    response = api_client(make_member(role="admin")).get(path)
    assert (response.status_code, response["Content-Type"]) == (404, "application/problem+json")


def test_the_schema_is_valid_and_needs_no_token(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/projects/{slug}/next/" in APIClient().get("/api/v1/schema/?format=json").json()["paths"]


def test_healthz_needs_no_token(client):
    assert client.get("/healthz").status_code == 200
