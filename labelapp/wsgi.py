import json
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "labelapp.settings")
_django = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH"):
        # Django would read such a body as empty, and then blame a missing field.
        start_response("411 Length Required", [("Content-Type", "application/problem+json")])
        detail = "The body was sent in chunks of unknown total size. Send it with a Content-Length header."
        return [json.dumps({"title": "Length Required", "status": 411, "detail": detail}).encode()]
    # LABELAPP_URL says how a request reached us, so a proxy need forward no header and none can be forged.
    if url := settings.PUBLIC_URL:
        environ["wsgi.url_scheme"] = url.scheme
        environ["HTTP_HOST"] = url.host
        if f"{environ['PATH_INFO']}/".startswith(f"{url.prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(url.prefix)
    return _django(environ, start_response)
