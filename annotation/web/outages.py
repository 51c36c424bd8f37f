"""What a page shows while the database is down or a disk is full."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from annotation.services.outages import noted_outage

_TITLES = {503: "The site is unavailable for now", 507: "The server is out of space"}


def outage_page(error: BaseException | None) -> HttpResponse | None:
    if (outage := noted_outage(error)) is None:
        return None
    # Without the request, whose user and messages are in the database.
    context = {"title": _TITLES[outage.status], "detail": f"{outage}\nLabels that were saved are safe."}
    headers = {"Retry-After": outage.retry_after_seconds}
    return HttpResponse(render_to_string("error.html", context), status=outage.status, headers=headers)


def server_error(request: HttpRequest) -> HttpResponse:
    """For errors outside any view. The CSRF check, for one, is where an upload is written to a temporary file."""
    return outage_page(sys.exception()) or defaults.server_error(request)
