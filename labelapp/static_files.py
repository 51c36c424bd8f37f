"""WhiteNoise serves the static files from where they are installed, so there is no collectstatic step."""

import hashlib
from pathlib import Path
from typing import Any
from wsgiref.headers import Headers

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

_gzip = GZipMiddleware(lambda request: HttpResponseBase()).process_response


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def add_cache_headers(self, headers: Headers, path: str, url: str) -> None:
        """Browsers keep each file but ask whether it has changed, so no page meets an old script after an upgrade."""
        headers["Cache-Control"], headers["Vary"] = "no-cache", "Accept-Encoding"
        # The tag comes from the content, because installers do not keep file times.
        if Path(path).is_file():
            headers["ETag"] = f'W/"{hashlib.sha256(Path(path).read_bytes()).hexdigest()[:32]}"'

    def serve(self, static_file: Any, request: HttpRequest) -> Any:
        """WhiteNoise itself compresses only during collectstatic."""
        response = super().serve(static_file, request)
        is_whole_text = request.method == "GET" and response.status_code == 200 and not request.path.endswith(".woff2")
        return _gzip(request, response) if is_whole_text else response
