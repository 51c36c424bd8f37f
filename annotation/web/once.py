"""Makes every form act once. A view does nothing for it, but to `bind` its form.

Django masks the CSRF token afresh for each rendering of a page, so the token names that rendering. The same fields
from the same rendering are a double click, a reload or a resend. To do a thing again, one loads its page again.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, UnreadablePostError
from django.urls import Resolver404, resolve

from annotation.models.jobs import Receipt
from annotation.services.receipts import SentRequest, hash_request
from annotation.web.forms import was_refused
from annotation.web.outages import outage_page

View = TypeVar("View", bound=Callable[..., Any])

SENT_BEFORE = "This form was sent before, so nothing was done a second time. To do it again, fill in a new one."
# So soon, the sender has not seen the first reply, and gets it whole. Later it may be stale, or show a secret again.
DOUBLE_CLICK = timedelta(seconds=5)
_RENDERING_LASTS = timedelta(days=30)
# An htmx form stays on its page with its token, and may be sent again on purpose.
_HTMX_LASTS = timedelta(seconds=1)
_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")
_WRITE = re.compile(r"\b(INSERT INTO|UPDATE \S+ (\w+ )?SET|DELETE FROM)\b")


def repeatable(view: View) -> View:
    """For a view that is safe to send twice, and must not run in one transaction."""
    view.repeatable = True  # type: ignore[attr-defined]
    return view


class OnceMiddleware:
    """It looks before the CSRF check, since a form that signs someone in makes its own token stale."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not (token := _form_token(request)):
            return self.get_response(request)
        cookie = request.COOKIES[settings.CSRF_COOKIE_NAME]
        request_hash = hash_request(token, request.get_full_path(), request.POST, request.FILES)
        sending = SentRequest(f"form {token}", request_hash, cookie)
        # The cookie's own token names no rendering, so it tells only the copies that are under way together.
        lasts = timedelta() if token == cookie else _HTMX_LASTS if "HX-Request" in request.headers else _RENDERING_LASTS
        try:
            with sending.turn() as receipt:
                if receipt and receipt.request_hash == request_hash:
                    return _answer_again(request, sending, receipt)
                return self._act(request, sending, lasts)
        except Error as error:
            if page := outage_page(error):
                return page
            raise

    def _act(self, request: HttpRequest, sending: SentRequest, lasts: timedelta) -> HttpResponse:
        # Loaded now, since an error page needs the user, and a failed transaction answers no query.
        bool(request.user.is_authenticated)
        session_key = request.session.session_key
        with _watching_writes() as has_written:
            response = self.get_response(request)
        if response.status_code >= 500:
            transaction.set_rollback(True)
        elif response.status_code < 400 and has_written() and not was_refused(request) and not response.streaming:
            reply = {
                "status": response.status_code,
                "headers": dict(response.headers),
                "content": response.content.decode("latin-1"),
                "messages": _waiting_messages(request),
                "session": dict(request.session.items()) if request.session.modified else {},
                "new_session": request.session.session_key != session_key,
            }
            sending.keep(reply, lasts=lasts, location=response.get("Location", ""))
        return response


def _form_token(request: HttpRequest) -> str:
    """Empty for what is no form of a page, and for what the CSRF check is sure to refuse."""
    if request.method != "POST" or request.content_type not in _FORM_TYPES:
        return ""
    try:
        route = resolve(request.path_info)
        exempt = route.namespace == "api" or hasattr(route.func, "repeatable")
        if exempt or settings.CSRF_COOKIE_NAME not in request.COOKIES:
            return ""
        return request.POST.get("csrfmiddlewaretoken") or request.headers.get("X-CSRFToken", "")
    except (Resolver404, UnreadablePostError):
        return ""


def _answer_again(request: HttpRequest, sending: SentRequest, receipt: Receipt) -> HttpResponse:
    onward = HttpResponseRedirect(receipt.location or request.get_full_path())
    if sending.arrived_at - receipt.made_at > DOUBLE_CLICK:
        messages.info(request, SENT_BEFORE)
        return onward
    if (reply := sending.reply_of(receipt)) is None:
        # Signing in has replaced the cookie, so the first reply has reached this browser.
        return onward
    # The browser dropped the first reply, and with it the cookies of the session and the messages.
    if reply["new_session"]:
        request.session.flush()
    if reply["session"]:
        request.session.update(reply["session"])
    waiting = _waiting_messages(request)
    for message in reply["messages"]:
        if message not in waiting:
            messages.add_message(request, *message)
    if receipt.location:
        return onward
    return HttpResponse(reply["content"].encode("latin-1"), status=reply["status"], headers=reply["headers"])


def _waiting_messages(request: HttpRequest) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    if storage.used:
        return []
    waiting = [[message.level, str(message)] for message in storage]
    storage.used = False
    return waiting


@contextmanager
def _watching_writes() -> Iterator[Callable[[], bool]]:
    """Gives a test of whether a row was changed for good. A preview writes too, and rolls back."""

    def mark() -> None:
        """Django forgets this callback with the savepoint in which it was registered."""

    def has_written() -> bool:
        return not connection.needs_rollback and any(entry[1] is mark for entry in connection.run_on_commit)

    def watch(execute: Callable[..., Any], sql: Any, params: Any, many: bool, context: dict[str, Any]) -> Any:
        result = execute(sql, params, many, context)
        if context["cursor"].rowcount > 0 and _WRITE.search(str(sql)) and not has_written():
            transaction.on_commit(mark)
        return result

    with connection.execute_wrapper(watch):
        yield has_written
