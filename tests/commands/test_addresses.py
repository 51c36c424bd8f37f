"""Imports by address, from a server on loopback with a throw-away certificate."""

import gzip
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.core.management import call_command

from annotation.core.errors import InvalidInput
from annotation.models import Project, Solution
from tests.factories import jsonl, line

pytestmark = pytest.mark.django_db
POOL = jsonl([line(1), line(2)])


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        status, headers, body = self.server.replies.get(self.path, (404, {}, b""))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    for name in ("server", "other"):
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
            f"-subj /CN={name} -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.pem"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "server.pem"


@pytest.fixture
def serve(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("HF_TOKEN", raising=False)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    servers = []

    def serve(replies):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.replies, server.asked, server.url = replies, [], f"https://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def import_from(address):
    call_command("import", address, "--project=p")
    return Solution.objects.count()


def test_a_compressed_file_is_fetched_through_a_redirect(serve):
    server = serve({"/a": (302, {"Location": "/b"}, b""), "/b": (200, {}, gzip.compress(POOL))})
    assert import_from(f"{server.url}/a") == 2


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, {}, b""), "answered 404"),
        ((200, {"Content-Length": len(POOL)}, jsonl([line(1)])), "could not be fetched"),
        ((302, {"Location": "/a?key=secret"}, b""), "redirects"),
        ((200, {}, POOL + b"{oops}\n"), "/a, line 3"),
    ],
    ids=["missing", "cut off at the end of a line", "endless redirects", "a bad record"],
)
def test_a_failed_download_stores_nothing_and_keeps_the_key_to_itself(serve, reply, message):
    server = serve({"/a?key=secret": reply})
    with pytest.raises(InvalidInput, match=message) as error:
        import_from(f"{server.url}/a?key=secret")
    assert "secret" not in str(error.value)
    assert not Project.objects.exists()


def test_a_certificate_that_is_not_trusted_is_refused(serve, certificate, monkeypatch):
    server = serve({"/a": (200, {}, POOL)})
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.with_name("other.pem")))
    with pytest.raises(InvalidInput, match="CERTIFICATE_VERIFY_FAILED"):
        import_from(f"{server.url}/a")


@pytest.mark.parametrize(
    ("address", "path"),
    [
        ("team/sums/data/my pool.jsonl", "/datasets/team/sums/resolve/main/data/my%20pool.jsonl"),
        ("team/sums@v1.0/pool.jsonl", "/datasets/team/sums/resolve/v1.0/pool.jsonl"),
        ("team/sums@refs%2Fpr%2F3/pool.jsonl", "/datasets/team/sums/resolve/refs%2Fpr%2F3/pool.jsonl"),
    ],
)
def test_a_hub_token_goes_to_the_hub_but_not_to_its_file_store(serve, monkeypatch, address, path):
    store = serve({"/blob": (200, {}, POOL)})
    hub = serve({path: (302, {"Location": f"{store.url}/blob"}, b"")})
    monkeypatch.setenv("HF_TOKEN", "made-up")
    assert import_from(f"hf://datasets/{address}") == 2
    assert (hub.asked, store.asked) == ([(path, "Bearer made-up")], [("/blob", None)])


@pytest.mark.parametrize(("address", "message"), [("team/sums/a", "set HF_TOKEN"), ("team/sums", "names no file")])
def test_a_hub_address_that_gives_no_file_says_what_to_do(serve, address, message):
    serve({"/datasets/team/sums/resolve/main/a": (401, {}, b"")})
    with pytest.raises(InvalidInput, match=message):
        import_from(f"hf://datasets/{address}")
