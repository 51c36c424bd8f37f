"""Fetches a file by address. Only commands do this: a page or a REST call never makes the server fetch anything."""

import os
import re
from typing import BinaryIO
from urllib.parse import quote, unquote

import httpx

from annotation.core.errors import InvalidInput

_HUB_FILE = re.compile(r"hf://datasets/(?P<repository>[^/@]+/[^/@]+)(?:@(?P<revision>[^/]+))?/(?P<path>.+)")


def download(address: str, target: BinaryIO) -> None:
    url, headers = _hub_request(address) if address.startswith("hf://") else (address, {})
    shown = address.partition("?")[0]
    try:
        # httpx drops the Authorization header when a redirect leaves the host.
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=60) as response:
            if not response.is_success:
                private = address.startswith("hf://") and response.status_code in (401, 403)
                remedy = (
                    "Check the address, and set HF_TOKEN for a private dataset." if private else "Check the address."
                )
                raise InvalidInput(f"{shown} answered {response.status_code} {response.reason_phrase}. {remedy}")
            target.writelines(response.iter_bytes())
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InvalidInput(f"{shown} could not be fetched: {error}. Check the address and try again.") from error


def _hub_request(address: str) -> tuple[str, dict[str, str]]:
    match = _HUB_FILE.fullmatch(address)
    if match is None:
        raise InvalidInput(f"{address} names no file. Write hf://datasets/OWNER/NAME/PATH, or NAME@REVISION/PATH.")
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    revision = quote(unquote(match["revision"] or "main"), safe="")
    token = os.environ.get("HF_TOKEN")
    url = f"{hub}/datasets/{match['repository']}/resolve/{revision}/{quote(match['path'])}"
    return url, {"Authorization": f"Bearer {token}"} if token else {}
