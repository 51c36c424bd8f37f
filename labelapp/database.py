"""Makes the database ready for a command: running, reachable and migrated."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from labelapp.console import say
from labelapp.embedded.postgres import postgres_service
from labelapp.home import Home
from labelapp.processes.service import StartError

_MIGRATION_LOCK = int.from_bytes(b"labelapp")


@contextmanager
def running_database() -> Iterator[None]:
    with ExitStack() as stack:
        if settings.EMBEDDED_POSTGRES:
            stack.enter_context(postgres_service(Home(settings.LABELAPP_HOME)).use())
        stack.callback(connection.close)
        connect()
        yield


def connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        reason = str(error).strip().splitlines()[0]
        remedy = "See logs/postgres.log in LABELAPP_HOME." if settings.EMBEDDED_POSTGRES else "Check DATABASE_URL."
        raise StartError(f"Cannot connect to Postgres: {reason}. {remedy}") from None


def migrate_if_needed() -> None:
    # Locked in Postgres, since the processes that start together may be on several machines.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                say("Migrating the database")
                call_command("migrate", interactive=False, verbosity=0)
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
