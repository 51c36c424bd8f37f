"""Real sites for the start-up tests, and ways to look at their processes."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.processes import product_environment, wait_for

ONE_WORKER_EACH = {f"LABELAPP_{part}_WORKERS": "1" for part in ("WEB", "JOB", "MODEL")}
needs_proc = pytest.mark.skipif(not Path("/proc/self/cwd").exists(), reason="finds processes through /proc")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def processes_of(home):
    """The command line, by PID, of each live process that works in that home or names it."""
    found = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (entry / "cmdline").read_bytes().replace(b"\0", b" ").decode(errors="replace")
            if f"{home}/" in f"{command} {os.readlink(entry / 'cwd')}/":
                found[int(entry.name)] = command
    return found


def server_pid(home, name):
    return int((home / "run" / f"{name}.family").read_text().strip() or 0)


def keeper_pids(home):
    return [pid for pid, command in processes_of(home).items() if "keeper.py" in command]


def status_of(client, path):
    try:
        return client.get(path).status_code
    except httpx.TransportError:
        return None


def sign_in(client, path, **headers):
    """Opens a sign-in link and presses its button."""
    page = client.get(path)
    token = re.search(r'name="csrfmiddlewaretoken" value="([^"]+)"', page.text)[1]
    # By hand, because a client on plain HTTP keeps secure cookies to itself.
    headers["Cookie"] = f"csrftoken={page.cookies['csrftoken']}"
    reply = client.post(path, data={"csrfmiddlewaretoken": token}, headers=headers)
    assert reply.status_code == 302, reply.text
    return reply


class Site:
    def __init__(self, process, log, client):
        self.process = process
        self.log = log
        self.client = client

    @property
    def output(self):
        return self.log.read_text()

    @property
    def link(self):
        return re.search(r"http\S+/sign-in/link/\S+", self.output)[0]


@contextmanager
def up(cli, *options, port=None, env=None):
    port = port or free_port()
    log = cli.home.with_name(f"up-{port}.log")
    with log.open("w") as output:
        streams = {"stdout": output, "stderr": subprocess.STDOUT}
        process = cli.popen("up", "--port", port, *options, env=env, cwd=log.parent, process_group=0, **streams)
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30) as client:
        site = Site(process, log, client)
        try:
            wait_for(lambda: "Ctrl-C" in site.output or process.poll() is not None, timeout=180, what="labelapp up")
            assert process.poll() is None
            yield site
        finally:
            process.terminate()
            process.wait(timeout=60)
            print(site.output, file=sys.stderr)
        assert process.returncode == 0, "SIGTERM is an orderly stop."


POOL = "".join(
    json.dumps({"problem": "What is 6 times 7?", "answer": "42", "steps": ["Multiply.", f"The answer is {n}."]}) + "\n"
    for n in (41, 43)
)


def add_pool(cli):
    """Returns the headers of an admin of the new project `sums`."""
    path = cli.home.with_name("pool.jsonl")
    path.write_text(POOL)
    cli("import", path, "--project", "sums")
    token = cli.json("user", "add", "ada", "--project", "sums", "--role", "admin")["token"]
    return {"Authorization": f"Bearer {token}"}


def pick_round(client, headers):
    reply = client.post("/api/v1/projects/sums/rounds/", json={"size": 1}, headers=headers)
    assert reply.status_code == 202, reply.text
    job = f"/api/v1/jobs/{reply.json()['job']}/"
    wait_for(lambda: client.get(job, headers=headers).json()["state"] in ("done", "failed"), what="the worker")
    return client.get(job, headers=headers).json()


@contextmanager
def web_server(port, **variables):
    """The web server alone, on the test's database."""

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [sys.executable, "-m", "granian", "--interface=asginl", f"--port={port}", "labelapp.asgi:application"]
    process = subprocess.Popen(command, env=product_environment(LABELAPP_WEB_THREADS=2, **variables), process_group=0)
    try:
        wait_for(listens, what="the web server")
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
