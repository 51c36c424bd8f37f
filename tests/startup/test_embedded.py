import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from labelapp.embedded.postgres import MAJOR, postgres_service
from labelapp.embedded.programs import find_programs
from labelapp.embedded.redis import redis_service
from labelapp.home import Home
from labelapp.processes.locks import holders
from labelapp.processes.service import StartError
from tests.processes import wait_for
from tests.startup.sites import needs_proc, processes_of, server_pid

pytestmark = needs_proc


@contextmanager
def session(home):
    host = str(home.short_path / "postgres" / "data")
    with postgres_service(home).use(), psycopg.connect(host=host, user="labelapp", autocommit=True) as connection:
        yield connection


def value(connection, query):
    return connection.execute(query).fetchone()[0]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Deeper than a socket's path may be, oddly named, and inside a folder that only we can enter."""
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    home = Home(private / ("deep" * 30) / "Zoë's data, 100% $HOME")
    with session(home) as connection:
        connection.execute("CREATE TABLE kept AS SELECT 'Ответ' AS word")
    yield home
    assert private.stat().st_mode & 0o777 == 0o700
    home.short_path.unlink()


def test_postgres_is_durable_speaks_unicode_and_opens_no_port(home):
    with session(home) as connection:
        for setting in ("fsync", "synchronous_commit", "full_page_writes", "data_checksums"):
            assert value(connection, f"SHOW {setting}") == "on"
        assert value(connection, "SELECT upper(word) FROM kept") == "ОТВЕТ"
        assert value(connection, "SHOW listen_addresses") == ""
        assert Path(f"/proc/{server_pid(home.path, 'postgres')}").stat().st_uid != 0


def test_redis_starts_in_such_a_home_too(home):
    with redis_service(home).use():
        assert redis_service(home).is_ready()
    assert not redis_service(home).is_ready()


def test_the_server_stays_until_its_last_user_leaves(home):
    first = session(home)
    first.__enter__()
    with session(home) as second:
        first.__exit__(None, None, None)
        assert value(second, "SELECT count(*) FROM kept") == 1
    assert processes_of(home.path) == {}


def test_users_may_come_while_the_server_starts_or_stops(home):
    def visit(_):
        with session(home) as connection:
            return value(connection, "SELECT count(*) FROM kept")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(visit, range(24))) == [1] * 24
    wait_for(lambda: not processes_of(home.path), what="Postgres to stop")


def test_the_server_stops_when_its_user_is_killed(home):
    script = (
        "import time; from labelapp.embedded.postgres import postgres_service; from labelapp.home import Home\n"
        "with postgres_service(Home.from_environment()).use(): print(flush=True); time.sleep(60)"
    )
    environment = os.environ | {"LABELAPP_HOME": str(home.path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE) as user:
        user.stdout.readline()
        assert processes_of(home.path)
        user.kill()
    wait_for(lambda: not processes_of(home.path), what="Postgres to stop")


def test_a_commit_outlives_a_crash_whose_pid_is_taken_by_then(home):
    with session(home) as connection:
        connection.execute("CREATE TABLE late AS SELECT 7 AS number")
        os.kill(server_pid(home.path, "postgres"), signal.SIGKILL)
    pid_file = home.path / "postgres" / "data" / "postmaster.pid"
    with subprocess.Popen(["sleep", "60"], user=pid_file.stat().st_uid) as stranger:
        pid_file.write_text(f"{stranger.pid}\n" + pid_file.read_text().partition("\n")[2])
        with session(home) as connection:
            assert value(connection, "SELECT number FROM late") == 7
        assert stranger.poll() is None
        stranger.kill()


def test_a_busy_session_of_a_killed_postgres_does_not_hold_up_the_next(home):
    with session(home) as busy, session(home) as other:
        if server_pid(home.path, "postgres") not in holders(postgres_service(home).file("family")):
            pytest.skip("this container hides the open files of Postgres's user")
        busy.pgconn.send_query(b"DO 'BEGIN LOOP END LOOP; END'")
        wait_for(lambda: value(other, "SELECT count(*) FROM pg_stat_activity WHERE starts_with(query, 'DO')"))
        os.kill(server_pid(home.path, "postgres"), signal.SIGKILL)
        wait_for(lambda: not postgres_service(home).is_ready())
        with session(home) as connection:
            assert value(connection, "SELECT word FROM kept") == "Ответ"
        busy.close()


def test_a_copy_of_the_home_is_a_site_of_its_own(home, tmp_path):
    copy = Home(shutil.copytree(home.path, tmp_path / "copy", ignore=shutil.ignore_patterns(".s.PGSQL*")))
    with session(home) as original, session(copy) as connection:
        connection.execute("DELETE FROM kept")
        assert value(original, "SELECT count(*) FROM kept") == 1


def test_a_server_that_cannot_start_shows_its_log(tmp_path):
    home = Home(tmp_path)
    data = home.folder("postgres") / "data"
    data.mkdir()
    (data / "PG_VERSION").write_text(f"{MAJOR}\n")
    with pytest.raises(StartError, match=r"(?s)stopped while starting.*postgresql\.conf"), session(home):
        pass


class TestWithoutCondaForge:
    @pytest.fixture(autouse=True)
    def _empty_channel(self, monkeypatch, tmp_path):
        monkeypatch.setenv("LABELAPP_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("LABELAPP_CONDA_CHANNEL", (tmp_path / "channel").as_uri())

    def test_the_machines_own_postgres_is_used(self, tmp_path, capsys):
        if not list(Path("/usr/lib/postgresql").glob("*/bin/postgres")):
            pytest.skip("no Postgres is installed on this machine")
        with session(Home(tmp_path / "home")) as connection:
            assert value(connection, "SHOW server_encoding") == "UTF8"
        assert "so using the one in" in capsys.readouterr().err

    def test_installed_programs_are_used(self, tmp_path):
        assert find_programs("redis-server", 8, installed=lambda: tmp_path, instead="REDIS_URL") == tmp_path

    def test_the_error_offers_the_other_ways(self):
        with pytest.raises(StartError, match=r"(?s)Could not install redis-server 8.*or set REDIS_URL"):
            find_programs("redis-server", 8, installed=lambda: None, instead="REDIS_URL")
