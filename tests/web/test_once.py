import re
from datetime import timedelta
from http.cookies import SimpleCookie

import pytest
from django.db.models import F
from django.test import Client

from annotation.models import ApiToken, AuditEvent, Invitation, Job, Membership, User
from annotation.models.jobs import Receipt
from annotation.services.accounts.users import issue_sign_in_path
from annotation.services.projects.invitations import invite
from annotation.services.receipts import remove_old_receipts
from annotation.web.once import SENT_BEFORE
from tests.concurrency import at_once
from tests.factories import make_member, make_queue
from tests.test_every_form import Forms

PASSWORD = "a long and rare phrase"
NEWCOMER = {"name": "bob", "password": PASSWORD, "again": PASSWORD}
INVITATION = {"role": "annotator", "days": 7}


@pytest.fixture
def boss(db):
    make_queue(3)
    return make_member("boss", role="admin")


def browser_of(user=None):
    browser = Client(enforce_csrf_checks=True)
    if user:
        browser.force_login(user)
    return browser


def form_on(browser, address, **typed):
    """The fields of the page's last form."""
    return Forms(browser.get(address).text, address).sendings[-1][1] | typed


def copy_of(browser):
    """The same browser, for a request whose reply's cookies the other never gets."""
    copy = browser_of()
    copy.cookies = SimpleCookie({name: cookie.value for name, cookie in browser.cookies.items()})
    return copy


def double_click(browser, address, fields):
    copies = [copy_of(browser), copy_of(browser)]
    return at_once(lambda copy: copy.post(address, fields, follow=True), copies)


def let_pass(time):
    Receipt.objects.update(made_at=F("made_at") - time, expires_at=F("expires_at") - time)


def shown(response):
    return re.search(r'class="copyable"><code>([^<]+)', response.text)[1]


@pytest.mark.django_db(transaction=True)
def test_a_double_click_picks_one_round_and_a_new_page_another(boss):
    browser = browser_of(boss)
    fields = Forms(browser.get("/p/p/rounds/").text, "").sendings[1][1]
    replies = double_click(browser, "/p/p/rounds/", fields)
    assert [reply.redirect_chain for reply in replies] == [[(f"/jobs/{Job.objects.get().pk}/", 302)]] * 2
    browser.post("/p/p/rounds/", Forms(browser.get("/p/p/rounds/").text, "").sendings[1][1])
    assert Job.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_a_double_click_on_join_ends_signed_in_inside_the_project(boss):
    browser, address = browser_of(), invite(actor=boss, slug="p").path
    replies = double_click(browser, address, form_on(browser, address, **NEWCOMER))
    assert [(reply.request["PATH_INFO"], reply.wsgi_request.user.username) for reply in replies] == [
        ("/p/p/label/", "bob")
    ] * 2
    assert User.objects.filter(username="bob").count() == 1


def test_a_second_click_after_the_cookies_have_changed_goes_on_too(boss):
    boss.set_password(PASSWORD)
    boss.save()
    for address, typed in (
        (invite(actor=boss, slug="p").path, NEWCOMER),
        (issue_sign_in_path(boss), {}),
        ("/sign-in/", {"username": "boss", "password": PASSWORD}),
    ):
        browser = browser_of()
        fields = form_on(browser, address, **typed)
        first, second = browser.post(address, fields), browser.post(address, fields)
        assert (second.status_code, second["Location"]) == (302, first["Location"])
        assert browser.get("/account/").status_code == 200


def test_a_copy_of_a_form_signs_no_other_browser_in(boss):
    browser, other, address = browser_of(), browser_of(), issue_sign_in_path(boss)
    fields = form_on(browser, address)
    late = copy_of(browser)
    browser.post(address, fields)
    other.get("/sign-in/")
    other.post(address, fields)
    let_pass(timedelta(minutes=1))
    late.post(address, fields)
    assert [client.get("/account/").status_code for client in (browser, other, late)] == [200, 302, 302]


def test_a_double_click_on_a_new_password_leaves_the_person_signed_in(boss):
    browser = browser_of(boss)
    fields = form_on(browser, "/account/", form="password", new_password1=PASSWORD, new_password2=PASSWORD)
    copy_of(browser).post("/account/", fields)
    page = browser.post("/account/", fields, follow=True)
    assert page.wsgi_request.user == boss
    assert page.text.count("Your password is set.") == 1


@pytest.mark.parametrize(("address", "table"), [("/p/p/people/", Invitation), ("/account/", ApiToken)])
def test_a_secret_is_made_once_and_not_stored_in_the_clear(boss, address, table):
    browser = browser_of(boss)
    fields = form_on(browser, address)
    secret = shown(browser.post(address, fields))
    assert shown(browser.post(address, fields)) == secret
    assert secret[-30:-7] not in repr(Receipt.objects.values().get()) + repr(bytes(Receipt.objects.get().sealed_reply))
    let_pass(timedelta(minutes=1))
    reloaded = browser.post(address, fields, follow=True).text
    assert SENT_BEFORE in reloaded
    assert secret not in reloaded
    assert table.objects.count() == 1


def test_a_refused_form_can_be_sent_again(boss):
    browser, address = browser_of(boss), "/p/p/people/boss/"
    fields = form_on(browser, address, action="pause")
    assert "only admin" in browser.post(address, fields).text
    make_member("deputy", role="admin")
    assert browser.post(address, fields).status_code == 302
    assert Membership.objects.get(user=boss).paused


@pytest.mark.parametrize("token_of", ["cookie", "page"])
def test_one_token_can_pause_resume_and_pause_again(boss, token_of):
    make_member("ann")
    browser, address = browser_of(boss), "/p/p/people/ann/"
    [token] = form_on(browser, address)["csrfmiddlewaretoken"]
    headers = {"X-CSRFToken": browser.cookies["csrftoken"].value if token_of == "cookie" else token}
    for action in ("pause", "resume", "pause"):
        browser.post(address, {"action": action}, headers=headers)
    assert AuditEvent.objects.filter(action="member.paused").count() == 2


def test_a_token_that_outlives_its_form_repeats_a_deed_on_purpose(boss):
    browser, address = browser_of(boss), "/p/p/people/"
    [token] = form_on(browser, address)["csrfmiddlewaretoken"]
    for _ in range(2):
        browser.post(address, INVITATION, headers={"X-CSRFToken": browser.cookies["csrftoken"].value})
    assert Invitation.objects.count() == 2
    for _ in range(2):
        browser.post(address, INVITATION, headers={"X-CSRFToken": token, "HX-Request": "true"})
        let_pass(timedelta(seconds=2))
    assert Invitation.objects.count() == 4


def test_receipts_are_removed_once_they_have_expired(boss):
    browser = browser_of(boss)
    browser.post("/account/", form_on(browser, "/account/"))
    remove_old_receipts()
    assert Receipt.objects.count() == 1
    let_pass(timedelta(days=31))
    remove_old_receipts()
    assert not Receipt.objects.exists()
