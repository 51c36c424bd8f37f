import socket
import ssl
import subprocess
import threading
from datetime import timedelta
from ipaddress import ip_network

import pytest

from annotation.core.errors import InvalidInput
from annotation.core.webhooks import new_secret
from annotation.services.webhooks import sending
from annotation.services.webhooks.sending import Message, checked_url, resolve, send_all
from tests.receiver import Receiver, endless, reply

SECRET = new_secret()


def message(url):
    return Message(url, "msg_1", b'{"a":1}', [SECRET])


def send(url):
    return send_all([message(url)])[0]


def test_a_name_is_looked_up_once_and_the_checked_address_is_the_one_connected_to(receiver):
    receiver.names.add("trainer.invalid")
    result = send(f"http://trainer.invalid:{receiver.server_port}/hook?key=a%20b")
    [got] = receiver.received
    assert (result.status, result.error, receiver.lookups) == (204, "", ["trainer.invalid"])
    assert (got.path, got.headers["Host"]) == ("/hook?key=a%20b", f"trainer.invalid:{receiver.server_port}")
    assert (got.headers["Content-Type"], got.verify(SECRET)) == ("application/json", {"a": 1})


@pytest.mark.parametrize("host", ["127.0.0.1", "trainer.invalid"])
def test_loopback_is_refused_at_each_attempt_unless_it_is_allowed_then(receiver, settings, host):
    receiver.names.add(host)
    url = f"http://{host}:{receiver.server_port}/"
    assert send(url).status == 204
    settings.WEBHOOK_NETWORKS = ()
    assert "not on the public internet" in send(url).error
    assert len(receiver.received) == 1


def test_an_address_resolves_to_itself_and_a_name_to_all_of_its_addresses(monkeypatch):
    found = [(0, 0, 0, "", ("::1", 0, 0, 0)), (0, 0, 0, "", ("127.0.0.1", 0))]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    assert (resolve("127.0.0.1"), resolve("trainer.invalid")) == (["127.0.0.1"], ["::1", "127.0.0.1"])


def test_the_next_address_is_tried_when_one_takes_no_connection(receiver, settings, monkeypatch):
    settings.WEBHOOK_NETWORKS = (ip_network("127.0.0.0/30"),)
    monkeypatch.setattr(sending, "resolve", lambda _: ["127.0.0.2", "127.0.0.1"])
    with socket.socket() as deaf:
        try:
            deaf.bind(("127.0.0.2", receiver.server_port))
        except OSError:
            pytest.skip("needs a second loopback address")
        assert send(f"http://trainer.invalid:{receiver.server_port}/").status == 204
        monkeypatch.setattr(sending, "resolve", lambda _: ["127.0.0.2"])
        assert "No connection could be made" in send(f"http://trainer.invalid:{receiver.server_port}/").error


def test_an_unknown_name_is_reported(receiver):
    assert "nobody.invalid was not found" in send("http://nobody.invalid/").error


def test_neither_a_redirect_nor_a_proxy_in_the_environment_leads_elsewhere(receiver, monkeypatch):
    with Receiver() as elsewhere:
        monkeypatch.setenv("http_proxy", elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        receiver.answers = [reply(307, Location=elsewhere.url)]
        assert "redirects are not followed" in send(receiver.url).error
        assert (len(receiver.received), elsewhere.received) == (1, [])


def test_https_checks_the_certificate_against_the_name(receiver, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=trainer.invalid"
    names = ["-addext", "subjectAltName=DNS:trainer.invalid", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    receiver.names |= {"trainer.invalid", "other.invalid"}
    secure = Receiver()
    secure.socket = tls.wrap_socket(secure.socket, server_side=True)
    with secure:
        assert "is not trusted" in send(f"https://trainer.invalid:{secure.server_port}/").error
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        monkeypatch.setattr(sending, "tls_context", sending.tls_context.__wrapped__)
        assert "is not trusted" in send(f"https://other.invalid:{secure.server_port}/").error
        assert send(f"https://trainer.invalid:{secure.server_port}/").status == 204
        assert len(secure.received) == 1


def test_one_deadline_ends_silence_a_drip_and_a_slow_lookup(receiver, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr(
        sending, "resolve", lambda host: (host == "127.0.0.1" or receiver.closing.wait()) and ["127.0.0.1"]
    )
    receiver.answers = [endless(b"", b"", 0.05), endless(b"HTTP/1.1 200 OK\r\nX-Drip: ", b"a", 0.05)]
    urls = [receiver.url, receiver.url, f"http://slow.invalid:{receiver.server_port}/"]
    for result in send_all([message(url) for url in urls]):
        assert (result.status, result.pause) == (None, timedelta(seconds=30))
        assert "No reply came within 0.5 seconds" in result.error


def test_messages_are_under_way_together(receiver):
    all_there = threading.Barrier(3, timeout=10)
    receiver.answers = [lambda handler: (all_there.wait(), reply(200)(handler))] * 3
    assert [result.status for result in send_all([message(receiver.url)] * 3)] == [200] * 3


def test_little_is_read_of_a_reply_without_end(receiver):
    receiver.answers = [
        endless(b"HTTP/1.1 200 OK\r\n\r\n", b"", 0.05),
        endless(b"HTTP/1.1 500 Oops\r\n\r\n\0\xff", b"x" * 65536),
        endless(b"HTTP/1.1 200 OK\r\n", b"X-More: " + b"x" * 1000 + b"\r\n"),
    ]
    taken, refused, garbled = (send(receiver.url) for _ in range(3))
    assert (taken.error, taken.pause) == ("", None)
    assert (refused.status, refused.reply, refused.pause) == (500, "\ufffd" + "x" * 998, None)
    assert "not HTTP" in garbled.error


def test_a_reply_that_breaks_off_keeps_its_status(receiver):
    receiver.answers = [lambda handler: handler.wfile.write(b"HTTP/1.1 410 Gone\r\nContent-Length: 9\r\n\r\nab")]
    result = send(receiver.url)
    assert (result.status, result.reply) == (410, "ab")
    assert "answered 410" in result.error


@pytest.mark.parametrize(
    "url",
    [
        *("", "trainer.invalid/hook", "ftp://trainer.invalid/", "http://", "http://a b.invalid/", "http://[::1"),
        *("http://a.invalid:0/", "http://a.invalid:99999/", "http://a.invalid/\r\nX: y", "http://a.invalid/\ud800"),
        *("http://xn--a.invalid/", "http://xn--/", "http://999.1.1.1/"),
    ],
    ids=ascii,
)
def test_what_is_no_web_address_is_refused(url):
    with pytest.raises(InvalidInput, match="is no web address"):
        checked_url(url)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("https://me:pw@trainer.invalid/", "user name or password"),
        ("https://trainer.invalid/" + "é" * 400, "over 2,000 characters"),
        *((f"http://{host}/", "not on the public") for host in ("127.0.0.1", "LocalHost", "[::1]", "10.0.0.1")),
    ],
    ids=lambda value: value[:30],
)
def test_an_unfit_address_is_refused_when_it_is_given(url, cause):
    with pytest.raises(InvalidInput, match=cause):
        checked_url(url)


def test_an_address_is_stored_in_one_spelling_with_no_lookup(receiver):
    assert checked_url(" HTTPS://Bücher.invalid:8443/é?a=1#top\n") == "https://xn--bcher-kva.invalid:8443/%C3%A9?a=1"
    assert receiver.lookups == []
