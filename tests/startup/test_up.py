import os
import signal
import socket

from labelapp.embedded.postgres import postgres_service
from labelapp.embedded.redis import redis_service
from labelapp.home import Home
from tests.processes import wait_for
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


def kill_and_await_another(home, name):
    dead = server_pid(home, name)
    os.kill(dead, signal.SIGKILL)
    wait_for(lambda: server_pid(home, name) not in (0, dead), what=f"a new {name}")


def test_a_server_that_dies_is_started_again_and_the_others_reconnect(cli):
    with up(cli) as site:
        for name in ("beat", "worker", "model-worker", "web"):
            kill_and_await_another(cli.home, name)
            assert f"The {name} process has stopped" in site.output
        admin = add_pool(cli)
        wait_for(lambda: status_of(site.client, "/healthz") == 200)
        assert pick_round(site.client, admin)["state"] == "done"

        for store in (postgres_service(Home(cli.home)), redis_service(Home(cli.home))):
            kill_and_await_another(cli.home, store.name)
            wait_for(store.is_ready)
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
