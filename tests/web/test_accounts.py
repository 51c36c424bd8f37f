import re

import pytest
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.core.words import Role
from annotation.models import ApiToken, SignInLink, User
from annotation.services.accounts import issue_sign_in_path, operator_sign_in_path, user_for_token
from annotation.services.members import add_member
from tests.factories import make_member, make_project

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann():
    make_project()
    return make_member()


def signed_in(client):
    return client.get("/").status_code == 200


def test_a_link_is_spent_by_a_post_and_not_by_a_preview(client, ann):
    path = issue_sign_in_path(ann)
    assert [client.get(path).status_code for _ in range(2)] == [200, 200]
    assert not signed_in(client)
    client.post(path)
    assert signed_in(client)
    client.logout()
    assert "has been used" in client.post(path).text
    assert not signed_in(client)


def test_a_link_is_stored_hashed_and_expires(client, ann):
    path = issue_sign_in_path(ann)
    assert path.split("/")[-2] not in str(list(SignInLink.objects.values()))
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.post(path).status_code == 404


def test_the_operator_has_no_default_password_and_is_made_once():
    assert operator_sign_in_path() != operator_sign_in_path()
    assert not User.objects.get(is_superuser=True).has_usable_password()


def test_an_account_named_operator_is_not_raised_to_one():
    make_project()
    impostor = make_member("operator")
    operator_sign_in_path()
    assert User.objects.get(is_superuser=True) != impostor


def test_a_password_set_after_a_link_signs_in_later(client, ann):
    password = "a long walk uphill"
    client.post(issue_sign_in_path(ann))
    client.post("/account/", {"form": "password", "new_password1": password, "new_password2": password})
    client.post("/sign-out/")
    assert not signed_in(client)
    client.post("/sign-in/", {"username": "ann", "password": password})
    assert signed_in(client)


def test_a_token_is_shown_once_and_can_be_revoked(client, ann):
    client.force_login(ann)
    token = re.search(r"la_[\w-]+", client.post("/account/", {"form": "token", "name": "script"}).text)[0]
    assert user_for_token(token) == ann
    assert token not in client.get("/account/").text + str(list(ApiToken.objects.values()))
    client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert user_for_token(token) is None


def test_a_projects_admin_gets_no_link_into_an_existing_account(ann):
    make_project("other")
    with pytest.raises(Conflict):
        add_member(actor=make_member("boss", "other", "admin"), slug="other", name="ann", role=Role.ANNOTATOR)
