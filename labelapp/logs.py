"""Log lines, as text or as JSON, and a line for each request."""

import json
import logging
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime

from celery import current_task
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path
from django.utils.functional import empty

_SIGN_IN_LINK = re.compile(r"(sign-in(?:/|%2F)link(?:/|%2F))[^/\s]+", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s]+@")

_requests = logging.getLogger("labelapp.requests")


def _redact(text: str) -> str:
    """Sign-in links are as good as a password."""
    return _URL_PASSWORD.sub(r"\1[hidden]@", _SIGN_IN_LINK.sub(r"\1[hidden]", text))


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _redact(super().format(record))


class JsonFormatter(logging.Formatter):
    """One object a line, a traceback included."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            entry |= _about(request, getattr(record, "status_code", None))
        if current_task:
            entry["task"] = current_task.name
            if current_task.name == "annotation.run_job" and current_task.request.args:
                entry["job"] = current_task.request.args[0]
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps({key: _redact(value) if isinstance(value, str) else value for key, value in entry.items()})


def _about(request: HttpRequest, status: int | None) -> dict[str, object]:
    # Only if the view has asked who is calling: a log line must cost no query, and Postgres may be what failed.
    user = getattr(request, "user", None)
    user = getattr(user, "_wrapped", user)
    user_id = None if user is empty else getattr(user, "pk", None)
    return {"method": request.method, "path": escape_uri_path(request.path), "status": status, "user": user_id}


class RequestLogMiddleware:
    """At the level `info`. The query is left out, since it can hold what people searched for."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if not _requests.isEnabledFor(logging.INFO):
            raise MiddlewareNotUsed
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = self.get_response(request)
        fields = _about(request, response.status_code) | {"ms": round((time.perf_counter() - started) * 1000, 1)}
        _requests.info("%(method)s %(path)s %(status)s in %(ms)s ms", fields, extra={"fields": fields})
        return response
