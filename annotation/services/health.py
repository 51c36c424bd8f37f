from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

_migrated = False


def database_ready() -> bool:
    """Whether Postgres answers and is migrated. Reading the migrations is slow, so it is done until they first fit."""
    global _migrated
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        if not _migrated:
            executor = MigrationExecutor(connection)
            _migrated = not executor.migration_plan(executor.loader.graph.leaf_nodes())
    except DatabaseError:
        return False
    return _migrated
