import os
import re
import signal
import socket
from urllib.parse import urlsplit

import pytest

from labelapp.embedded.redis import redis_service
from labelapp.home import Home
from tests.processes import Cli, wait_for
from tests.startup.sites import (
    add_pool,
    free_port,
    keeper_pids,
    needs_proc,
    pick_round,
    processes_of,
    server_pid,
    sign_in,
    status_of,
    up,
)

pytestmark = needs_proc


def test_a_label_outlives_kill_9_and_ctrl_c_leaves_nothing_running(cli):
    port = free_port()
    with up(cli, port=port) as site:
        admin = add_pool(cli)
        assert pick_round(site.client, admin)["state"] == "done"
        work = site.client.post("/api/v1/projects/sums/next/", headers=admin).json()
        site.client.put(f"/api/v1/assignments/{work['id']}/steps/0/", json={"rating": 0}, headers=admin)
        session = sign_in(site.client, site.link).cookies
        site.stop(signal.SIGKILL)

    with up(cli, port=port) as site:
        assert site.client.post("/api/v1/projects/sums/next/", headers=admin).json()["ratings"] == [0]
        site.client.cookies = session
        assert "sums" in site.client.get("/", follow_redirects=True).text
        # The hardest case: nothing is left to stop the servers.
        for pid in [site.process.pid, *keeper_pids(cli.home)]:
            os.kill(pid, signal.SIGKILL)

    with up(cli, port=port) as site:
        assert site.client.post("/api/v1/projects/sums/next/", headers=admin).json()["ratings"] == [0]
        assert site.stop(signal.SIGINT) == 0
        assert processes_of(cli.home) == {}
        assert "Traceback" not in site.output


def test_a_server_that_dies_is_started_again(cli):
    admin = add_pool(cli)
    with up(cli) as site:
        for name in ("web", "beat", "worker", "postgres", "redis"):
            dead = server_pid(cli.home, name)
            os.kill(dead, signal.SIGKILL)
            wait_for(lambda: server_pid(cli.home, name) not in (0, dead), what=name)  # noqa: B023
            assert f"The {name} process has stopped" in site.output
        wait_for(lambda: status_of(site.client, "/healthz") == 200)
        wait_for(redis_service(Home(cli.home)).is_ready)
        assert pick_round(site.client, admin)["state"] == "done"
        assert site.stop(signal.SIGTERM) == 0
        assert processes_of(cli.home) == {}


def test_a_busy_port_is_named_before_anything_starts(cli):
    with socket.socket() as other:
        # As another Granian does, which would let ours share the port in silence.
        other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        other.bind(("127.0.0.1", 0))
        other.listen()
        port = other.getsockname()[1]
        done = cli("up", "--port", port, check=False)
    assert done.returncode == 1
    assert (
        done.stderr
        == f"Error: Cannot listen on port {port}: another program is using it. Choose another with --port.\n"
    )


def test_an_outside_redis_that_is_down_is_named(cli, tmp_path):
    done = cli("up", "--port", free_port(), env={"REDIS_URL": f"unix://{tmp_path}/no.sock"}, check=False)
    assert done.returncode == 1
    assert "Cannot connect to Redis" in done.stderr
    assert "Traceback" not in done.stderr
    assert processes_of(cli.home) == {}


class TestBehindAnHttpsProxy:
    """Requests come as a proxy with no special settings sends them: plain HTTP, to our own host and port."""

    ORIGIN = "https://labels.example.org:8443"

    @pytest.fixture(scope="class")
    def cli(self, tmp_path_factory):
        return Cli(tmp_path_factory.mktemp("proxied") / "home")

    @pytest.fixture(scope="class")
    def site(self, cli):
        with up(cli, env={"LABELAPP_URL": f"{self.ORIGIN}/team/", "LABELAPP_LOG_LEVEL": "info"}) as site:
            yield site

    def test_a_form_passes_the_csrf_check_and_cookies_are_secure(self, site):
        assert site.link.startswith(f"{self.ORIGIN}/team/sign-in/link/")
        reply = sign_in(site.client, urlsplit(site.link).path, Origin=self.ORIGIN)
        assert reply.headers["Location"].startswith("/team/")
        assert [(cookie.secure, cookie.path) for cookie in reply.cookies.jar] == [(True, "/team")] * 2

    def test_sign_in_links_stay_out_of_the_log(self, site):
        site.client.post("/team/sign-in/link/my-secret-token/")
        wait_for(lambda: "/sign-in/link/[hidden]" in site.output)
        assert "my-secret-token" not in site.output

    @pytest.mark.parametrize("prefix", ["/team", ""], ids=["kept", "stripped"])
    def test_the_proxy_may_keep_or_strip_the_prefix(self, site, prefix):
        sheet = re.search(r'href="/team(/static/[^"]+\.css)"', site.client.get(f"{prefix}/sign-in/").text)[1]
        assert site.client.get(prefix + sheet).status_code == 200

    def test_later_commands_print_the_public_address(self, cli, site):
        assert cli("operator").stdout.startswith(f"{self.ORIGIN}/team/sign-in/link/")

    def test_a_second_up_says_where_the_first_is(self, cli, site):
        done = cli("up", "--port", free_port(), check=False)
        assert done.returncode == 1
        assert f"already running on {cli.home}, at {self.ORIGIN}/team" in done.stderr
        assert status_of(site.client, "/healthz") == 200

    def test_a_body_of_unknown_length_is_refused_by_name(self, site):
        reply = site.client.post("/api/v1/projects/sums/imports/", content=iter([b"{}"]))
        assert reply.status_code == 411
        assert "Content-Length" in reply.json()["detail"]
