"""How the database's tables stand to this release's migrations."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from annotation.core.errors import Conflict

_LOCK = int.from_bytes(b"labelapp")


@contextmanager
def schema_lock(*, shared: bool = False) -> Iterator[None]:
    """Held to change the tables, or shared to keep them as they are. In Postgres, so that it spans machines."""
    mode = "_shared" if shared else ""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_advisory_lock{mode}(%s)", [_LOCK])
    try:
        yield
    finally:
        with suppress(Error), connection.cursor() as cursor:  # A lost connection has let go already.
            cursor.execute(f"SELECT pg_advisory_unlock{mode}(%s)", [_LOCK])


def pending_migrations() -> list[Migration]:
    """Refuses a database that a newer release has migrated, since this one would misread it."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    for app, name in sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        if app == "annotation":
            raise Conflict(
                f"A newer labelapp has migrated this database (to {name}). Install that release again, or go back "
                "with `labelapp restore --replace` and a backup from before the upgrade."
            )
    return [migration for migration, _ in executor.migration_plan(loader.graph.leaf_nodes())]
