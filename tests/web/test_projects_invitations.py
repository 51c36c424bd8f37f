import logging
import re

import pytest
from django.test import Client
from django.utils import timezone

from annotation.core.errors import NotFound
from annotation.models import AuditEvent, Invitation, Membership, User
from annotation.services.projects.invitations import invite, join_as_newcomer, revoke_invitation
from labelapp.logs import RedactingFormatter
from tests.concurrency import at_once
from tests.factories import api_client, import_lines, line, make_member, make_project

pytestmark = pytest.mark.django_db
PASSWORD = "a long walk uphill"


@pytest.fixture
def boss():
    make_project()
    return make_member("boss", role="admin")


@pytest.fixture
def link(boss):
    return invite(actor=boss, slug="p", role="reviewer").path


def secret_of(link):
    return link.split("/")[-3]


def join(client, link, name="ann", password=PASSWORD, again=None):
    return client.post(link, {"name": name, "password": password, "again": again or password})


def role_of(name):
    return Membership.objects.filter(project__slug="p", user__username=name).values_list("role", flat=True).first()


def test_a_newcomer_joins_once_and_can_sign_in_later(client, boss):
    client.force_login(boss)
    shown = client.post("/p/p/people/", {"role": "annotator", "days": 7}).text
    link = re.search(r"/sign-in/link/[^<]+", shown)[0]
    assert secret_of(link) not in client.get("/p/p/people/").text
    newcomer = Client()
    assert [newcomer.get(link).status_code for _ in range(2)] == [200, 200]
    assert (join(newcomer, link).url, role_of("ann")) == ("/p/p/", "annotator")
    assert newcomer.get("/").status_code == 200
    assert join(Client(), link, "bob").status_code == 404
    assert Client().post("/sign-in/", {"username": "ann", "password": PASSWORD}).status_code == 302


def test_the_secret_is_neither_stored_nor_logged(link):
    assert secret_of(link) not in str([*Invitation.objects.values(), *AuditEvent.objects.values()])
    assert secret_of(link) not in RedactingFormatter().format(logging.makeLogRecord({"msg": f"Not Found: {link}"}))


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"name": "BOSS"}, "is taken"),
        ({"name": "imported"}, "is taken"),
        ({"name": "two words"}, "valid username"),
        ({"password": "password"}, "too common"),
        ({"again": "something else"}, "passwords differ"),
    ],
)
def test_a_refused_name_or_password_spends_nothing(client, link, given, told):
    import_lines([line(reviews=[{"annotator": "imported", "ratings": [-1]}])])
    assert told in join(client, link, **given).text
    assert (User.objects.count(), Invitation.objects.count()) == (1, 1)


def test_an_existing_account_joins_by_accepting_while_signed_in(client, link):
    make_project("other")
    client.force_login(make_member("ann", "other"))
    assert (client.get(link).status_code, role_of("ann")) == (200, None)
    client.post(link)
    assert role_of("ann") == "reviewer"


def test_an_existing_account_can_accept_over_rest(boss):
    make_project("other")
    url = api_client(boss).post("/api/v1/projects/p/invitations/", {"note": "Ann"}).json()["url"]
    ann = api_client(make_member("ann", "other"))
    assert ann.post("/api/v1/invitations/accept/", {"url": url}).json() == {"project": "p", "role": "annotator"}


def test_an_admin_who_tries_their_own_link_keeps_their_role_and_the_link(client, boss, link):
    client.force_login(boss)
    assert client.post(link).status_code == 409
    assert (role_of("boss"), Invitation.objects.count()) == ("admin", 1)


@pytest.mark.parametrize(
    "end",
    [
        lambda boss: Invitation.objects.update(expires_at=timezone.now()),
        lambda boss: revoke_invitation(actor=boss, slug="p", invitation_id=Invitation.objects.get().pk),
        lambda boss: User.objects.update(is_active=False),
    ],
)
def test_an_invitation_that_has_ended_admits_nobody(client, boss, link, end):
    end(boss)
    assert (join(client, link).status_code, role_of("ann")) == (404, None)


def test_another_projects_admin_cannot_revoke_it(link):
    make_project("other")
    with pytest.raises(NotFound):
        revoke_invitation(
            actor=make_member("out", "other", "admin"), slug="other", invitation_id=Invitation.objects.get().pk
        )


@pytest.mark.django_db(transaction=True)
def test_of_several_who_use_one_link_at_once_one_joins(link):
    def attempt(name):
        try:
            return bool(join_as_newcomer(secret=secret_of(link), name=name, password=PASSWORD))
        except NotFound:
            return False

    assert (sum(at_once(attempt, ["a1", "a2", "a3", "a4"])), User.objects.count()) == (1, 2)
