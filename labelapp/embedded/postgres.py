"""Postgres with its data in the home, reached only through a socket in a folder that no one else can enter."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from psycopg import pq
from psycopg.conninfo import make_conninfo

from labelapp.console import say
from labelapp.embedded.programs import find_programs
from labelapp.home import Home
from labelapp.processes.service import Launch, Service, StartError

MAJOR = 17
_OLDEST_MAJOR = 14  # Django 5.2's limit
_SECONDS_TO_ANSWER = 10
_SETTINGS = {
    "listen_addresses": "",
    # Relative to the data folder, so that neither the length of its path nor the modes of its parents matter.
    "unix_socket_directories": ".",
    "port": 5432,
    "max_connections": 200,
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "max_wal_size": "2GB",
    "random_page_cost": 1.1,
    "jit": "off",
    # Ends the statement of a killed worker, whose locks would hold up the job's next attempt. Postgres 14 can on Linux.
    "client_connection_check_interval": "1s" if sys.platform == "linux" else 0,
    # Containers have a small /dev/shm, which parallel queries would fill.
    "dynamic_shared_memory_type": "mmap",
}


def postgres_service(home: Home) -> Service:
    def is_ready() -> bool:
        home.link_short_path()
        host, began = str(home.short_path / "postgres" / "data"), time.monotonic()
        address = make_conninfo(host=host, port=5432, user="labelapp", connect_timeout=_SECONDS_TO_ANSWER)
        # One that listens and says nothing is frozen, not starting. Connecting will fail, and say so.
        return pq.PGconn.ping(address.encode()) == pq.Ping.OK or time.monotonic() - began > _SECONDS_TO_ANSWER - 1

    # SIGINT is Postgres's fast shutdown: it ends the sessions and writes a checkpoint.
    return Service(
        "postgres", home, lambda: _prepare(home), is_ready, shared=True, stop_signal=signal.SIGINT, grace_seconds=60
    )


def _prepare(home: Home) -> Launch:
    data = home.folder("postgres") / "data"
    # Data stays with the major version that made it.
    major = int((data / "PG_VERSION").read_text()) if data.exists() else None
    programs = find_programs("postgresql", major or MAJOR, installed=lambda: _installed(major), instead="DATABASE_URL")
    if not data.exists():
        _create(programs, data)
    settings = [f"--{name}={value}" for name, value in _SETTINGS.items()]
    # After a crash these name a PID that another process may have by now, and Postgres would refuse to start.
    for stale in ("postmaster.pid", ".s.PGSQL.5432.lock"):
        (data / stale).unlink(missing_ok=True)
    return Launch(_command(programs / "postgres", *settings), _run_in(data))


def _create(programs: Path, data: Path) -> None:
    say(f"Creating the database in {data.parent}")
    # Renamed when complete, so that an interrupted first start leaves no half-made database.
    for abandoned in data.parent.glob("draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = data.with_name(f"draft-{os.getpid()}")
    draft.mkdir()
    options = ["--username=labelapp", "--auth=trust", "--encoding=UTF8", "--locale=C", "--data-checksums"]
    if _major(programs) >= 17:
        # Knows upper and lower case beyond ASCII, and does not change with the system's C library.
        options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    _run(programs / "initdb", draft, *options)
    _run(programs / "postgres", draft, "--single", "--exit_on_error=on", "postgres", script="CREATE DATABASE labelapp")
    draft.rename(data)


def _run(program: Path, folder: Path, *arguments: str, script: str = "") -> None:
    command = _command(program, *arguments)
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=False, **_run_in(folder))
    if done.returncode in (126, 127):  # The shell's, when it cannot start the program.
        raise StartError(
            f"The user that Postgres runs as may not run {program}. "
            "Set LABELAPP_CACHE to a folder that every user can read and run programs from."
        )
    if done.returncode != 0:
        raise StartError(f"Could not create the database in {folder.parent}:\n{done.stderr.strip()}")


def _command(program: Path, *arguments: str) -> list[str]:
    """The command line for a Postgres program whose data is in the folder that it is started in."""
    setup = 'export PGDATA="$PWD"'
    if os.geteuid() == 0 and Path("/proc/self/fd").exists():
        # It runs as a user who may be barred from the folders above, so it gets the folder as an open file.
        setup = "exec 9<. && cd / && export PGDATA=/proc/self/fd/9"
    return ["/bin/sh", "-c", f'{setup} && exec "$@"', "sh", str(program), *arguments]


def _run_in(folder: Path) -> dict[str, Any]:
    """Options for subprocess that run a Postgres program in `folder`, which is first made fit for that."""
    # A bare environment: PGDATA, PGPORT, a missing locale and the like must not reach it.
    options: dict[str, Any] = {"cwd": str(folder), "env": {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}}
    folder.chmod(0o700)
    if os.geteuid() != 0:
        return options
    if folder.stat().st_uid == 0:  # new, or copied by root
        account = _unprivileged_account()
        try:
            for path in [*folder.rglob("*"), folder]:
                os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
        except OSError as error:
            raise StartError(
                f"Postgres does not run as root, and {folder} cannot be given to {account.pw_name}: {error.strerror}. "
                "Run labelapp as an ordinary user, or set LABELAPP_HOME to a folder on a local disk."
            ) from None
    return {**options, "user": folder.stat().st_uid, "group": folder.stat().st_gid, "extra_groups": []}


def _unprivileged_account() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def _installed(major: int | None) -> Path | None:
    """The machine's own programs of that major version; for new data, its newest."""
    folders = [*Path("/usr/lib/postgresql").glob("*/bin"), *Path("/usr").glob("pgsql-*/bin")]
    if on_path := shutil.which("initdb"):
        folders.append(Path(on_path).resolve().parent)
    found = {_major(folder): folder for folder in folders if (folder / "postgres").exists()}
    return found.get(major or max([_OLDEST_MAJOR, *found]))


def _major(programs: Path) -> int:
    reply = subprocess.run([programs / "postgres", "--version"], capture_output=True, text=True, check=False)
    version = re.search(r"\d+", reply.stdout)
    return int(version[0]) if version else 0
