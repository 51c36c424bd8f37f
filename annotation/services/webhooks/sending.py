"""The one way out to a receiver."""

import asyncio
import socket
import ssl
import time
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from ipaddress import ip_address

import httpx
from django.conf import settings
from django.utils import timezone

from annotation.core.errors import InvalidInput
from annotation.core.webhooks import Address, asked_pause, permitted, signed_headers

# For a whole attempt, from the look-up of the name to the last byte that is read.
TIMEOUT_SECONDS = 15.0
MAX_URL_LENGTH = 2000
MAX_REPLY_BYTES = 1000

# Short enough to leave time for a host's other addresses.
_CONNECT_SECONDS = 5
_OVERLOADED = (429, 502, 503, 504)
_OVERLOAD_PAUSE = timedelta(seconds=30)


@dataclass(frozen=True, slots=True)
class Message:
    url: str
    event_id: str
    body: bytes
    secrets: Sequence[str] = field(repr=False)


@dataclass(slots=True)
class Result:
    at: datetime
    duration_ms: int = 0
    status: int | None = None
    error: str = ""
    reply: str = ""
    # For how long the receiver should get nothing at all.
    pause: timedelta | None = None


def checked_url(text: str) -> str:
    """The URL as it is stored. No name is looked up here: only what it stands for at each attempt counts."""
    try:
        url = httpx.URL(text.strip())
        host = url.raw_host.decode("ascii")
        whole = url.scheme in ("http", "https") and url.host and (url.port is None or 0 < url.port < 65536)
    except (httpx.InvalidURL, ValueError):
        whole = False
    if not whole or ("%" in host and ":" not in host):
        raise InvalidInput(f"{text[:100]!a} is no web address. Give one such as https://trainer.example.org/hook.")
    if url.userinfo:
        raise InvalidInput("The address holds a user name or password. Remove it, and check the signature instead.")
    if len(str(url)) > MAX_URL_LENGTH:
        raise InvalidInput(f"The address has over {MAX_URL_LENGTH:,} characters. Give a shorter one.")
    if host == "localhost":
        permitted(host, ["127.0.0.1", "::1"], settings.WEBHOOK_NETWORKS)
    elif _is_address(host):
        permitted(host, [host], settings.WEBHOOK_NETWORKS)
    return str(url.copy_with(fragment=None))


def send_all(messages: Sequence[Message]) -> list[Result]:
    """All at once, so that together they take one time-out at most."""
    # Not asyncio's own threads, which it would wait for: a look-up cannot be interrupted.
    lookups = ThreadPoolExecutor(len(messages))

    async def together() -> list[Result]:
        return await asyncio.gather(*(_attempt(message, lookups) for message in messages))

    try:
        return asyncio.run(together())
    finally:
        lookups.shutdown(wait=False)


@cache
def tls_context() -> ssl.SSLContext:
    """Kept, since reading the certificates takes longer than most attempts."""
    return httpx.create_ssl_context()


def resolve(host: str) -> list[str]:
    if _is_address(host):
        return [host]
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _is_address(host: str) -> bool:
    with suppress(ValueError):
        ip_address(host)
        return True
    return False


async def _attempt(message: Message, lookups: Executor) -> Result:
    result, started = Result(timezone.now()), time.monotonic()
    url = httpx.URL(message.url)
    host = url.raw_host.decode("ascii")
    fault = ""
    try:
        # One deadline, since httpx's own time-outs start anew with each byte that arrives. The bare transport follows
        # no redirect, takes no proxy from the environment and logs no URL.
        async with asyncio.timeout(TIMEOUT_SECONDS), httpx.AsyncHTTPTransport(verify=tls_context()) as transport:
            found = await asyncio.get_running_loop().run_in_executor(lookups, resolve, host)
            addresses = permitted(host, found, settings.WEBHOOK_NETWORKS)
            async with aclosing(await _post(transport, message, url, addresses)) as response:
                await _read(response, result)
    except InvalidInput as error:
        fault = str(error)
    except (socket.gaierror, UnicodeError):
        fault = f"The name {host} was not found. Check the address."
    except (TimeoutError, httpx.TimeoutException):
        fault = f"No reply came within {TIMEOUT_SECONDS:g} seconds. Have the receiver answer before it starts its work."
        result.pause = result.pause or _OVERLOAD_PAUSE
    except httpx.ConnectError as error:
        if "CERTIFICATE" in str(error):
            fault = f"The certificate of {host} is not trusted. Check its name, its dates and its issuer."
        else:
            fault = "No connection could be made. Check the address, and that the receiver is running."
    except (httpx.HTTPError, OSError):
        fault = "The receiver broke off, or its reply was not HTTP. Check the address, and the receiver's log."
    # A status stands, whatever became of the body.
    result.error = fault if result.status is None else _status_error(result.status)
    result.duration_ms = round((time.monotonic() - started) * 1000)
    return result


async def _post(
    transport: httpx.AsyncHTTPTransport, message: Message, url: httpx.URL, addresses: Sequence[Address]
) -> httpx.Response:
    """Connects to a checked address itself, so that no second look-up can lead elsewhere."""
    headers = {
        "Host": url.netloc.decode("ascii"),
        "User-Agent": "labelapp",
        "Content-Type": "application/json",
        "Accept-Encoding": "identity",
        **signed_headers(message.event_id, timezone.now(), message.body, message.secrets),
    }
    # The certificate is still checked against the name.
    extensions = {"sni_hostname": url.raw_host.decode("ascii"), "timeout": {"connect": _CONNECT_SECONDS}}
    for address in addresses:
        pinned = url.copy_with(host=str(address))
        request = httpx.Request("POST", pinned, headers=headers, content=message.body, extensions=extensions)
        try:
            return await transport.handle_async_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            failure = error
    raise httpx.ConnectError(str(failure))


async def _read(response: httpx.Response, result: Result) -> None:
    result.status = response.status_code
    if response.is_success:
        return
    result.pause = asked_pause(response.headers.get("Retry-After", ""), timezone.now())
    if result.pause is None and result.status in _OVERLOADED:
        result.pause = _OVERLOAD_PAUSE
    body = b""
    async for chunk in response.aiter_raw():
        body = (body + chunk)[:MAX_REPLY_BYTES]
        result.reply = body.decode(errors="replace").replace("\0", "")
        if len(body) == MAX_REPLY_BYTES:
            return


def _status_error(status: int) -> str:
    if httpx.codes.is_success(status):
        return ""
    if httpx.codes.is_redirect(status):
        return f"The receiver answered {status}, and redirects are not followed. Give the final address."
    if status == httpx.codes.GONE:
        return "The receiver answered 410, which asks for no more messages. Enable the endpoint once it wants them."
    return f"The receiver answered {status}. Only 2xx counts as delivered: check the receiver's log."
