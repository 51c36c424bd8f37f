"""Serves static files from where they are installed, so that there is no collectstatic step."""

import gzip
import hashlib
import mimetypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.core.exceptions import SuspiciousFileOperation
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.utils.cache import get_conditional_response

# Fixed here because the system's own table can lack these, and browsers refuse a module of the wrong type.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


@dataclass(frozen=True)
class _Asset:
    content_type: str
    etag: str
    plain: bytes
    compressed: bytes


@lru_cache(maxsize=256)
def _load(path: Path, _changed_at: int) -> _Asset:
    plain = path.read_bytes()
    content_type = _TYPES.get(path.suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream"
    # Tagged by content: installers do not keep file times, and machines behind one address must agree.
    return _Asset(content_type, f'W/"{hashlib.sha256(plain).hexdigest()[:32]}"', plain, gzip.compress(plain, mtime=0))


def _find(name: str) -> _Asset | None:
    try:
        found = finders.find(name)
        return _load(Path(found), Path(found).stat().st_mtime_ns) if found else None
    except (OSError, SuspiciousFileOperation, ValueError):
        return None


class StaticFilesMiddleware:
    """Browsers keep each file but ask whether it has changed, so no page meets an old script after an upgrade."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD") or not request.path_info.startswith("/static/"):
            return self.get_response(request)
        asset = _find(request.path_info.removeprefix("/static/"))
        if asset is None:
            return HttpResponseNotFound("No such file.", content_type="text/plain")
        headers = {"Cache-Control": "no-cache", "ETag": asset.etag, "Vary": "Accept-Encoding"}
        body = asset.plain
        if "gzip" in request.headers.get("Accept-Encoding", "") and len(asset.compressed) < 0.95 * len(body):
            body = asset.compressed
            headers["Content-Encoding"] = "gzip"
        headers["Content-Length"] = str(len(body))
        response = HttpResponse(body, content_type=asset.content_type, headers=headers)
        return get_conditional_response(request, etag=asset.etag, response=response) or response
