"""Freezes an export under a name, and gives the same bytes later."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from io import BufferedIOBase
from typing import Any, BinaryIO, cast
from uuid import UUID, uuid4

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from annotation.core.errors import Conflict, InvalidInput, NotFound
from annotation.core.progress import Progress, silent
from annotation.core.vocabulary import Role
from annotation.formats import WRITERS, find_writer
from annotation.models import Job, Project, Snapshot, User
from annotation.services.access import Actor, get_project, user_of
from annotation.services.datasets.exports import ExportOptions, export_project, filters_of, write_whole
from annotation.services.jobs.queue import enqueue
from annotation.services.stored_files import new_files, open_stored
from annotation.services.webhooks.events import announce_snapshot

NAME_HELP = "Up to 100 letters, digits, dots, hyphens and underscores, such as v1.0."
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


@dataclass(frozen=True, slots=True, kw_only=True)
class SnapshotFacts:
    name: str
    format: str
    filters: dict[str, Any]
    sha256: str
    size: int
    created_by: str | None
    created_at: datetime
    notes: list[str]


def facts_of(snapshot: Snapshot) -> SnapshotFacts:
    return SnapshotFacts(
        name=snapshot.name,
        format=snapshot.format,
        filters=snapshot.filters,
        sha256=snapshot.sha256,
        size=snapshot.size,
        created_by=snapshot.created_by.get_username() if snapshot.created_by else None,
        created_at=snapshot.created_at,
        notes=snapshot.notes,
    )


def check_new_snapshot(project: Project, name: str, format: str) -> None:
    find_writer(format)
    if not _NAME.fullmatch(name):
        raise InvalidInput(f"{name[:110]!a} cannot name a snapshot. Begin with a letter or a digit. {NAME_HELP}")
    if project.snapshots.filter(name=name).exists():
        raise _taken(name)


def freeze_snapshot(
    *,
    actor: Actor,
    slug: str,
    name: str,
    format: str,
    options: ExportOptions,
    key: UUID | None = None,
    progress: Progress = silent,
) -> SnapshotFacts:
    """A second call with the same `key` returns what the first one froze."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    if key and (earlier := project.snapshots.filter(key=key).first()):
        return facts_of(earlier)
    check_new_snapshot(project, name, format)
    export = export_project(actor=actor, slug=slug, format=format, options=options)
    with write_whole(export, progress) as file:
        sha256, size = hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest(), file.tell()
        try:
            with new_files() as files:
                path = files.save(f"snapshots/{uuid4().hex}", file)
                with transaction.atomic():
                    snapshot = project.snapshots.create(
                        name=name,
                        format=format,
                        filters=filters_of(export.options),
                        sha256=sha256,
                        size=size,
                        path=path,
                        notes=export.notes,
                        key=key or uuid4(),
                        created_by=user_of(actor),
                    )
                    announce_snapshot(snapshot)
        except IntegrityError as error:
            raise _taken(name) from error
    return facts_of(snapshot)


def list_snapshots(*, actor: Actor, slug: str) -> QuerySet[Snapshot]:
    return get_project(actor=actor, slug=slug, need=Role.ADMIN).snapshots.select_related("created_by").order_by("-pk")


def get_snapshot(*, actor: Actor, slug: str, name: str) -> Snapshot:
    snapshots = list_snapshots(actor=actor, slug=slug)
    snapshot = snapshots.filter(name=name).first() if _NAME.fullmatch(name) else None
    if snapshot is None:
        known = ", ".join(snapshots.values_list("name", flat=True)[:20]) or "none yet"
        raise NotFound(f'The project "{slug}" has no snapshot {name[:110]!a}. Its snapshots: {known}.')
    return snapshot


def filename_of(snapshot: Snapshot) -> str:
    return f"{snapshot.project.slug}-{snapshot.name}.{WRITERS[snapshot.format].extension}"


def open_snapshot(snapshot: Snapshot) -> BinaryIO:
    """Checks the whole file first, so that damaged bytes never go out under the snapshot's name."""
    owner = f'the snapshot "{snapshot.name}"'
    file = open_stored(snapshot.path, owner)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    if digest.hexdigest() != snapshot.sha256:
        file.close()
        raise Conflict(f"The file {snapshot.path} of {owner} no longer has its checksum. Restore it from a backup.")
    file.seek(0)
    return cast(BinaryIO, file)


def _taken(name: str) -> Conflict:
    return Conflict(f'The snapshot "{name}" exists, and a snapshot never changes. Choose another name.')


def start_snapshot(*, actor: User, slug: str, name: str, format: str, options: ExportOptions) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_new_snapshot(project, name, format)
    return enqueue(project, actor, "snapshot", name=name, format=format, options=options, key=uuid4())
