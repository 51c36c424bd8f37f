"""Makes the database ready for a command: running, reachable and migrated."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import NotSupportedError, OperationalError, connection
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
        try:
            yield
        except OperationalError as error:  # It went away, or its disk is full.
            raise StartError(f"Postgres could not finish the work: {_reason(error)}. {_remedy()}") from error


def connect() -> None:
    try:
        connection.ensure_connection()
    except (NotSupportedError, OperationalError) as error:
        raise StartError(f"Cannot connect to Postgres: {_reason(error)}. {_remedy()}") from None
    encoding = connection.connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise StartError(
            f"The database of DATABASE_URL is encoded in {encoding}, and would refuse or miscount mathematical text. "
            "Make one with `createdb --encoding=UTF8 --template=template0`."
        )


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


def _remedy() -> str:
    if settings.EMBEDDED_POSTGRES:
        return f"See {settings.LABELAPP_HOME / 'logs' / 'postgres.log'}."
    return "Check DATABASE_URL and that server."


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
