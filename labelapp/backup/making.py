"""Writes a backup, while the site goes on working."""

from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotation.core.errors import InvalidInput
from labelapp.backup import files, tables
from labelapp.backup.archive import FORMAT, Manifest, Table, Writer, writing
from labelapp.schema import schema_lock


def make_backup(path: Path, *, with_files: bool = True) -> Manifest:
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise InvalidInput(f"{path} is in the file storage, so the backup would hold itself. Choose another folder.")
    with schema_lock(shared=True):
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        if not migrations:
            raise nothing_to_back_up()
        with writing(path) as writer:
            # Files are copied before the tables' moment, in case one is deleted just after it, and then the new ones.
            stored = files.copy_out(writer, "files", {}) if with_files else None
            with transaction.atomic(durable=True):
                tables.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                tables.prepare_transaction()
                manifest = Manifest(
                    format=FORMAT,
                    release=version("labelapp"),
                    created_at=timezone.now(),
                    migrations=migrations,
                    files=None if stored is None else files.copy_out(writer, "later-files", stored),
                    tables=_copy_tables(writer),
                )
            writer.finish(manifest)
    return manifest


def nothing_to_back_up() -> InvalidInput:
    return InvalidInput(
        f"There is no site to back up: the database of {settings.LABELAPP_HOME} is empty. "
        "Set LABELAPP_HOME and DATABASE_URL as the site has them."
    )


def _copy_tables(writer: Writer) -> dict[str, Table]:
    counters = tables.read_counters()
    return {
        name: Table(columns, counters.get(name, {}), writer.add(f"tables/{name}.tsv", tables.copy_out(name, columns)))
        for name, columns in tables.list_tables().items()
        if name != tables.MIGRATIONS_TABLE
    }
