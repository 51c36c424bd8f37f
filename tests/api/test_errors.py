from base64 import b64encode

import pytest

from tests.factories import api_client, make_member, make_project

pytestmark = pytest.mark.django_db
P = "/api/v1/projects/p/"


@pytest.fixture
def admin():
    make_project()
    return api_client(make_member(role="admin"))


def test_a_message_can_repeat_half_a_surrogate_pair(admin):
    response = admin.patch(P, '{"mode": "\\ud800"}', content_type="application/json")
    assert (response.status_code, response.json()["detail"][:5]) == (400, "mode:")


@pytest.mark.parametrize(("path", "cursor"), [(P + "rounds/", b"p=abc"), ("/api/v1/projects/", b"p=%00")])
def test_another_lists_cursor_is_refused(admin, path, cursor):
    response = admin.get(path, {"cursor": b64encode(cursor).decode()})
    assert response.status_code == 404
    assert "cursor" in response.json()["detail"]
