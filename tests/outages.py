"""Has the real Postgres raise the errors of an outage."""

from contextlib import contextmanager

from django.db import connection


@contextmanager
def failing_writes(table, condition):
    """`condition` is PL/pgSQL's name of a SQLSTATE. For tests whose writes are committed."""
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE {condition}; END'")
        cursor.execute(f"CREATE TRIGGER fail BEFORE INSERT OR UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION fail()")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("DROP FUNCTION fail CASCADE")
