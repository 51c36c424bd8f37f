"""Clients of a site on this machine that stop in the middle of a transfer."""

import socket


def stalled(port, method, path, headers, body=b""):
    """A socket that has sent this much, and reads nothing."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(60)
    client.connect(("127.0.0.1", port))
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", *(f"{name}: {value}" for name, value in headers.items())]
    client.sendall("\r\n".join([*lines, "", ""]).encode() + body)
    return client


def stalled_upload(port, path, headers):
    form = {"Content-Type": "multipart/form-data; boundary=b", "Content-Length": 10**8}
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="pool.jsonl"\r\n\r\n{"problem": '
    return stalled(port, "POST", path, headers | form, start)


def stalled_form(port):
    """Needs no account: Django reads the form to compare its token with this cookie."""
    form = {"Content-Type": "application/x-www-form-urlencoded", "Content-Length": 1000}
    return stalled(port, "POST", "/sign-in/", form | {"Cookie": f"csrftoken={'a' * 32}"}, b"username=")
