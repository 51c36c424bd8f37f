"""A connection that tells slow work from a broken link, at both of its ends.

TCP cannot do that alone: a proxy or a frozen process acknowledges packets and passes nothing on. Nor can a plain
time-out, since an import computes for minutes inside its transaction and a single statement may run as long.
"""

import time
import weakref
from collections.abc import Mapping
from contextlib import closing, suppress
from threading import Event, Thread
from typing import Any, Self, TypeVar

import psycopg
from psycopg import errors, generators, pq
from psycopg.abc import PQGen

SECONDS_BETWEEN_PINGS = 3.0
# After so long without a byte, Postgres is asked on another connection whether it still works on the statement.
SECONDS_OF_SILENCE = 10.0

T = TypeVar("T")
# Its process id and its start.
Session = tuple[int, str]

_START = """
    SELECT pid, backend_start::text,
        (SELECT count(set_config(name, value, false)) FROM unnest(%s::text[], %s::text[]) wanted (name, value))
    FROM pg_stat_get_activity(pg_backend_pid())
"""
# The start tells the session from a later one with the same process id.
_SESSION = "FROM pg_stat_activity WHERE pid = %s AND backend_start = %s::timestamptz"
_AT_WORK = f"SELECT {_SESSION} AND wait_event IS DISTINCT FROM 'ClientRead'"
_END = f"SELECT pg_terminate_backend(pid) {_SESSION}"


class WatchedConnection(psycopg.Connection[Any]):
    _address: Mapping[str, Any]
    _session: Session | None = None
    _pinger: Thread | None = None
    _closing: Event

    @classmethod
    def open(cls, address: Mapping[str, Any], settings: Mapping[str, str]) -> Self:
        self = cls.connect(**address, autocommit=True)
        # Not as start-up options, which poolers refuse and DATABASE_URL may have its own of.
        [(pid, start, _)] = self.execute(_START, [list(settings), list(settings.values())])
        self._address, self._session, self._closing = address, (pid, start), Event()
        self._pinger = Thread(target=_keep_pinging, args=[weakref.ref(self), self._closing], name="ping", daemon=True)
        self._pinger.start()
        return self

    def close(self) -> None:
        if self._pinger:
            self._closing.set()
            self._pinger.join()
        super().close()

    def wait(self, gen: PQGen[T], *args: Any, **options: Any) -> T:
        """Every exchange with Postgres goes through here."""
        try:
            return super().wait(self._listening(gen), *args, **options)
        except psycopg.Error:
            if self.broken and (session := self._session):
                self._session = None
                # Postgres may not have noticed. The session would keep its locks, which a retry is about to ask for.
                ending = Thread(target=self._end, args=[session], name="end session", daemon=True)
                ending.start()
                ending.join(timeout=2)
            raise

    def _end(self, session: Session) -> None:
        """Tries until Postgres can be reached, since none of its time-outs ends a session that waits in a COPY."""
        with suppress(psycopg.Error):
            while True:
                with suppress(errors.ConnectionTimeout):
                    self._ask(_END, session)
                    return

    def _listening(self, exchange: PQGen[T]) -> PQGen[T]:
        """psycopg resumes the exchange when the socket is ready, and ten times a second while it is not."""
        try:
            wanted, heard, lost = next(exchange), time.monotonic(), False
            while True:
                if ready := (yield wanted):
                    heard, lost = time.monotonic(), False
                elif lost:
                    # Only now, because the reply may have come while Postgres was being asked.
                    self.pgconn.finish()
                    raise psycopg.OperationalError("the connection has fallen silent")
                elif time.monotonic() - heard > SECONDS_OF_SILENCE:
                    lost, heard = not self._at_work(), time.monotonic()
                wanted = exchange.send(ready)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    def _at_work(self) -> bool:
        try:
            return self._session is not None and self._ask(_AT_WORK, self._session)
        except errors.ConnectionTimeout:
            return False
        except psycopg.Error:
            return True  # A refusal, as for too many connections, says nothing about this one.

    def _ask(self, statement: str, session: Session) -> bool:
        with closing(WatchedConnection.connect(**self._address, autocommit=True)) as other:
            return other.execute(statement, session).fetchone() is not None

    def _ping(self) -> None:
        """An empty query, which restarts the idle time-outs and leaves any transaction as it is."""
        if not self.lock.acquire(blocking=False):
            return
        try:
            if self.pgconn.transaction_status != pq.TransactionStatus.ACTIVE and not self.pgconn.pipeline_status:
                self.wait(self._empty_query())
        finally:
            self.lock.release()

    def _empty_query(self) -> PQGen[object]:
        self.pgconn.send_query(b"")
        return (yield from generators.execute(self.pgconn))


def _keep_pinging(reference: weakref.ref[WatchedConnection], closing: Event) -> None:
    """Holds no reference in between, so that a forgotten connection is still closed."""
    with suppress(psycopg.Error):  # Its owner learns of it at the next statement.
        while not closing.wait(SECONDS_BETWEEN_PINGS) and (connection := reference()):
            connection._ping()
            del connection
