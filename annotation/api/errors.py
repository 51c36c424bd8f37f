"""Every error leaves the API as an RFC 9457 problem document."""

import json
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.api.labelling.labels import LabelSerializer
from annotation.api.schema import PROBLEM_TYPE
from annotation.core.drafts import StaleDraft
from annotation.core.errors import LabelappError
from annotation.core.limits import MAX_BODY_BYTES
from annotation.services.outages import noted_outage


def problem(status: int, detail: str, **members: Any) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail, **members}
    # A message may repeat what was sent, and half of a surrogate pair cannot be written as UTF-8.
    body = json.loads(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
    return Response(body, status=status, content_type=PROBLEM_TYPE)


def problem_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, StaleDraft):
        labels = LabelSerializer(error.stored.labels, many=True).data
        return problem(error.status, str(error), labels=labels, version=error.stored.version)
    if isinstance(error, LabelappError):
        return problem(error.status, str(error))
    if isinstance(error, RequestDataTooBig):
        return problem(413, f"The request's body is over the limit of {MAX_BODY_BYTES // 1024**2} MB. Send less.")
    if isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        return problem(400, "The request has too many form fields, files or query parameters. Send lists as JSON.")
    if isinstance(error, RecursionError):
        return problem(400, "The request's JSON is nested too deeply. Send the fields that the API docs name.")
    if outage := noted_outage(error):
        response = problem(outage.status, str(outage))
        response["Retry-After"] = outage.retry_after_seconds
        return response
    plain = exception_handler(error, context)
    if plain is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response = problem(400, " ".join(_sentences(error.detail, "")), errors=error.detail)
    elif isinstance(error, exceptions.NotAuthenticated):
        response = problem(401, 'The request has no token. Send the header "Authorization: Bearer TOKEN".')
    else:
        response = problem(plain.status_code, str(plain.data["detail"]))
    for header in ("WWW-Authenticate", "Retry-After"):
        if header in plain:
            response[header] = plain[header]
    return response


def _sentences(detail: Any, place: str) -> Iterator[str]:
    if isinstance(detail, str):
        yield f"{place}: {detail}" if place else detail
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if key == "non_field_errors" or (isinstance(key, int) and isinstance(inner, str)):
            yield from _sentences(inner, place)
        else:
            yield from _sentences(inner, f"{place}[{key}]" if isinstance(key, int) else f"{place}.{key}".lstrip("."))
