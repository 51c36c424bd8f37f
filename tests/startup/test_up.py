"""How `labelapp up` refuses to start. test_faults.py kills it, restarts it and stops it."""

import socket

from tests.homes import add_migrated_database
from tests.startup.sites import free_port, needs_proc, processes_of

pytestmark = needs_proc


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
    add_migrated_database(cli.home)
    done = cli("up", "--port", free_port(), env={"REDIS_URL": f"unix://{tmp_path}/no.sock"}, check=False)
    assert done.returncode == 1
    assert "Cannot connect to Redis" in done.stderr
    assert "Traceback" not in done.stderr
    assert processes_of(cli.home) == {}
