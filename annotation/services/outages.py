"""Tells a failure of the site's own database or disks from a bug, and words it for pages, API, jobs and commands."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors

from annotation.core.errors import OutOfSpace, Unavailable, lacks_space

# The SQLSTATEs of a broken connection, too many connections, a server that is stopping or starting, and a session
# that it has ended for its silence.
_GONE = ("08", "53300", "57P", "25P03")
_BUSY = errors.DeadlockDetected | errors.LockNotAvailable | errors.OutOfMemory | errors.QueryCanceled
_ASK = "Try again in a moment; if it lasts, ask the operator to run `labelapp doctor`."
_MAKE_ROOM = "Ask the operator to make room, then try again."

logger = logging.getLogger(__name__)


def outage_of(error: BaseException | None) -> Unavailable | None:
    """Anyone may be shown the message, so it names no path or host."""
    causes = list(_causes(error))
    if any(isinstance(cause, errors.DiskFull) for cause in causes):
        return OutOfSpace(f"The database's disk is full. {_MAKE_ROOM}")
    if any(map(lacks_space, causes)):
        return OutOfSpace(f"The disk for stored or temporary files is full. {_MAKE_ROOM}")
    if connection_lost(error):
        return Unavailable(f"The database cannot be reached. {_ASK}")
    if any(isinstance(cause, errors.ReadOnlySqlTransaction) for cause in causes):
        return Unavailable(f"The database takes no writes at present. {_ASK}")
    if any(isinstance(cause, _BUSY) for cause in causes):
        return Unavailable(f"The database is too busy. {_ASK}")
    return None


def noted_outage(error: BaseException | None) -> Unavailable | None:
    """As `outage_of`, with a line in the log. A traceback for each refused request would bury the cause."""
    if outage := outage_of(error):
        logger.error("%s: %s", type(error).__name__, str(error).strip().partition("\n")[0])
    return outage


@contextmanager
def waiting_out_outages() -> Iterator[None]:
    """For work that will be asked for again. An outage ends it with one line in the log."""
    try:
        yield
    except Exception as error:
        if noted_outage(error) is None:
            raise


def connection_lost(error: BaseException | None) -> bool:
    """If so, nobody can tell whether the last commit landed."""
    return any(
        cause.sqlstate.startswith(_GONE) if cause.sqlstate else isinstance(cause, psycopg.OperationalError)
        for cause in _causes(error)
        if isinstance(cause, psycopg.Error)
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Libraries wrap the first error, and cleaning up after it often fails in some other way."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
