"""A webhook receiver on loopback, which answers as it is told."""

import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network
from typing import NamedTuple

import pytest
from standardwebhooks import Webhook

from annotation.services.access import CONSOLE
from annotation.services.webhooks import sending
from annotation.services.webhooks.endpoints import add_endpoint


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    def verify(self, secret):
        """The payload, by the format's reference library."""
        return Webhook(secret).verify(self.body, self.headers)


def reply(status, body=b"", **headers):
    def answer(handler):
        handler.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return answer


def endless(start, piece, pause=0.0):
    def answer(handler):
        handler.wfile.write(start)
        while not handler.server.closing.wait(pause):
            handler.wfile.write(piece)

    return answer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(Received(self.path, dict(self.headers), body))
        answer = self.server.answers.pop(0) if self.server.answers else reply(204)
        with suppress(OSError):
            answer(self)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Gives the `answers` in turn, and 204 after them."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.received, self.answers = [], []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def register(self, slug="p", query="", **options):
        return add_endpoint(actor=CONSOLE, slug=slug, url=self.url + query, **options)


@pytest.fixture
def receiver(settings, monkeypatch):
    """The operator allows its address. No name is looked up: `receiver.names` lead to it, and no other exists."""
    settings.WEBHOOK_NETWORKS = (ip_network("127.0.0.1"),)
    with Receiver() as server:
        server.names, server.lookups = {"127.0.0.1"}, []

        def resolve(host):
            server.lookups.append(host)
            if host not in server.names:
                raise socket.gaierror
            return ["127.0.0.1"]

        monkeypatch.setattr(sending, "resolve", resolve)
        yield server
