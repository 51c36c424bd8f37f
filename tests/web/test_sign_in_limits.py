import pytest
from django.db.models import F
from django.test import Client

from annotation.models import SignInAttempt
from annotation.services.accounts.client_address import client_address
from annotation.services.accounts.throttle import PER_ACCOUNT, PER_ADDRESS, WINDOW, Throttled, count_attempt
from annotation.services.accounts.users import create_account, issue_sign_in_path
from tests.concurrency import at_once

pytestmark = pytest.mark.django_db
PASSWORD = "a long walk uphill"


@pytest.fixture(autouse=True)
def ann():
    user = create_account("ann", operator=True)
    user.set_password(PASSWORD)
    user.save()
    return user


def sign_in(name="ann", password=PASSWORD, address="192.0.2.1", path="/sign-in/"):
    return Client().post(path, {"username": name, "password": password}, REMOTE_ADDR=address)


def guess(times, name="ann"):
    return {sign_in(name, "wrong", f"198.51.100.{n}").status_code for n in range(times)}


@pytest.mark.parametrize("name", ["ann", "nobody"])
def test_a_name_is_held_up_from_any_address_whether_or_not_it_exists(name):
    assert guess(PER_ACCOUNT, name) == {200}
    refused = sign_in(name)
    assert (refused.status_code, "Try again in 15 minutes" in refused.text) == (429, True)
    assert 0 < int(refused["Retry-After"]) <= WINDOW.total_seconds()
    assert name not in str(list(SignInAttempt.objects.values()))


def test_the_limit_ends_by_itself_and_refused_tries_do_not_extend_it():
    guess(PER_ACCOUNT + 3)
    assert SignInAttempt.objects.update(at=F("at") - WINDOW) == PER_ACCOUNT
    assert sign_in().status_code == 302


def test_signing_in_clears_the_count():
    for _ in range(2):
        guess(PER_ACCOUNT - 1)
        assert sign_in().status_code == 302


def test_an_address_is_held_up_across_names():
    for n in range(PER_ADDRESS):
        count_attempt(name=f"name{n}", address="192.0.2.1")
    assert (sign_in().status_code, sign_in(address="192.0.2.2").status_code) == (429, 302)


def test_a_one_time_link_works_whatever_was_guessed(client, ann):
    guess(PER_ACCOUNT)
    assert client.post(issue_sign_in_path(ann)).status_code == 302
    assert sign_in().status_code == 302


def test_django_admin_takes_no_password_of_its_own():
    response = sign_in(path="/admin/login/?next=/admin/")
    assert (response.url, "labelapp_session" in response.cookies) == ("/sign-in/?next=/admin/", False)


@pytest.mark.django_db(transaction=True)
def test_tries_sent_at_once_are_all_counted():
    def attempt(n):
        try:
            count_attempt(name="ann", address=f"192.0.2.{n}")
        except Throttled:
            return False
        return True

    assert sum(at_once(attempt, range(PER_ACCOUNT + 4))) == PER_ACCOUNT


@pytest.mark.parametrize(
    ("proxied", "peer", "forwarded", "address"),
    [
        (False, "192.0.2.1", "198.51.100.7", "192.0.2.1"),
        (True, "127.0.0.1", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        (True, "127.0.0.1", "junk", "127.0.0.1"),
        (False, "2001:db8::1:2", "", "2001:db8::/64"),
        (False, "::ffff:192.0.2.1", "", "192.0.2.1"),
    ],
)
def test_the_forwarded_address_is_believed_only_behind_a_proxy(rf, settings, proxied, peer, forwarded, address):
    settings.PUBLIC_URL = proxied
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == address


@pytest.mark.parametrize(("name", "typed"), [("Bob", "bob"), ("bob", "BOB"), ("Юлия", "юлия")])
def test_a_name_signs_in_in_any_case(ann, name, typed):
    user = create_account(name)
    user.password = ann.password
    user.save()
    assert sign_in(typed).wsgi_request.user == user


def test_accounts_that_differ_only_in_case_stay_apart(ann):
    other = create_account("Ann")
    other.password = ann.password
    other.save()
    assert [sign_in(name).wsgi_request.user for name in ("ann", "Ann")] == [ann, other]


@pytest.mark.parametrize("name", ["ann", "nobody"])
def test_changing_the_case_of_a_name_gives_no_more_guesses(name):
    guess(PER_ACCOUNT, name.upper())
    assert sign_in(name.capitalize()).status_code == 429
