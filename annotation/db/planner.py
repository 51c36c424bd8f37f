"""Tells Postgres what it cannot know about a query."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.db import OperationalError, connection, transaction
from psycopg.errors import QueryCanceled


def reading_everything() -> AbstractContextManager[None]:
    """For joins over much of a project, where a loop chosen on a wrong guess takes the square of the time.

    The guess is wrong just after an import, and for any condition on JSON.
    """
    # A loop that cannot be avoided looks very costly from here on, and would be compiled.
    return _planned(enable_nestloop="off", jit="off")


def without_compiling() -> AbstractContextManager[None]:
    """For a query that nearly always stops early, but looks so costly that Postgres would first compile it."""
    return _planned(jit="off")


def reading_all_text() -> AbstractContextManager[None]:
    """Postgres takes a look at a long text for as cheap as one at a number, and so would not share out the work."""
    return _planned(parallel_setup_cost="0", parallel_tuple_cost="0", cpu_operator_cost="0.05", jit="off")


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raises `TimeoutError` from the statement that is under way when the time is up."""
    deadline = time.monotonic() + seconds

    def limited(execute: Callable[..., Any], sql: str, *call: Any) -> Any:
        # What ends a savepoint must always get through.
        if not sql.startswith(("ROLLBACK", "RELEASE")):
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            connection.connection.execute(f"SET LOCAL statement_timeout = {math.ceil(left * 1000)}")
        return execute(sql, *call)

    try:
        with _planned(statement_timeout="0"), connection.execute_wrapper(limited):
            yield
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise TimeoutError from error
        raise


@contextmanager
def _planned(**settings: str) -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("; ".join(f"SET LOCAL {name} = {value}" for name, value in settings.items()))
        yield
        # A surrounding transaction goes on.
        cursor.execute("; ".join(f"SET LOCAL {name} = DEFAULT" for name in settings))
