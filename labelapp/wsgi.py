import json
import os
import re
from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from annotation.core.limits import MAX_BODY_BYTES, MAX_UPLOAD_BYTES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "labelapp.settings")
_django = get_wsgi_application()
_OTHER_CHARSET = re.compile(r';\s*charset(?!="?(?:utf-?8|us-ascii|iso-8859-1)"?\s*(?:;|$))', re.I)


def refusal_of(environ: WSGIEnvironment) -> tuple[HTTPStatus, str] | None:
    """What is wrong with the body, told from the headers alone."""
    # Django would decode with any of Python's codecs, and some of those fail, or unpack.
    if _OTHER_CHARSET.search(environ.get("CONTENT_TYPE", "")):
        return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "The Content-Type names a charset that is not read. Send UTF-8."
    length = environ.get("CONTENT_LENGTH")
    if not length:
        if "HTTP_TRANSFER_ENCODING" not in environ:
            return None
        # Django would read such a body as empty, and then blame a missing field.
        detail = "The body was sent in chunks of unknown total size. Send it with a Content-Length header."
        return HTTPStatus.LENGTH_REQUIRED, detail
    # Django would first write all of it to disk.
    if length.isdecimal() and float(length) > MAX_UPLOAD_BYTES + MAX_BODY_BYTES:
        detail = "The body is over 2 GB, the limit for an upload. Split the file, or use labelapp import."
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail
    return None


def problem(status: HTTPStatus, detail: str, *headers: tuple[str, str]) -> WSGIApplication:
    """For a reply that Django has no part in."""

    def reply(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start_response(f"{status.value} {status.phrase}", [("Content-Type", "application/problem+json"), *headers])
        document = {"type": "about:blank", "title": status.phrase, "status": status, "detail": detail}
        return [json.dumps(document).encode()]

    return reply


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if refusal := refusal_of(environ):
        return problem(*refusal)(environ, start_response)
    # LABELAPP_URL says how a request reached us, so a proxy need forward no header and none can be forged.
    if url := settings.PUBLIC_URL:
        environ["wsgi.url_scheme"] = url.scheme
        environ["HTTP_HOST"] = url.host
        if f"{environ['PATH_INFO']}/".startswith(f"{url.prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(url.prefix)
    return _django(environ, start_response)
