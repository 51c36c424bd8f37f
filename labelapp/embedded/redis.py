"""Redis on a socket in the home. It saves nothing: the queue is rebuilt from the jobs in Postgres."""

import shutil
import socket
from pathlib import Path

from labelapp.embedded.programs import find_programs
from labelapp.home import Home
from labelapp.processes.service import Launch, Service

MAJOR = 8


def redis_service(home: Home) -> Service:
    def prepare() -> Launch:
        programs = find_programs("redis-server", MAJOR, installed=_installed, instead="REDIS_URL")
        options = ["--port", "0", "--unixsocket", "redis.sock", "--unixsocketperm", "600", "--save", ""]
        return Launch(
            [str(programs / "redis-server"), *options],
            # Redis refuses to start under a locale that the machine lacks.
            options={"cwd": home.folder("redis"), "env": {"LC_ALL": "C"}},
        )

    def is_ready() -> bool:
        home.link_short_path()
        with socket.socket(socket.AF_UNIX) as client:
            return client.connect_ex(str(home.short_path / "redis" / "redis.sock")) == 0

    return Service("redis", home, prepare, is_ready, shared=True)


def _installed() -> Path | None:
    on_path = shutil.which("redis-server")
    return Path(on_path).parent if on_path else None
