"""Files that come through a page or REST. They wait in storage, so that a worker on another machine can read them."""

from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, BinaryIO, cast
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from annotation.core.errors import InvalidInput, NotFound
from annotation.core.limits import MAX_UPLOAD_BYTES
from annotation.core.progress import Progress
from annotation.core.words import Role
from annotation.models import Upload
from annotation.services.access import Actor
from annotation.services.datasets.importing import ImportOptions, ImportResult, InputFile, import_files
from annotation.services.projects import get_project
from annotation.services.storage.stored_files import new_files, open_stored

KEPT_FOR = timedelta(days=7)


def store_upload(*, actor: Actor, slug: str, file: "UploadedFile[bytes]") -> Upload:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    name = file.name or "upload"
    if (file.size or 0) > MAX_UPLOAD_BYTES:
        raise InvalidInput(f"{name} is over 2 GB, the limit for an upload. Split it, or use labelapp import.")
    with new_files() as files:
        return Upload.objects.create(project=project, name=name, path=files.save(_new_path(), file))


def get_upload(*, actor: Actor, slug: str, upload_id: int) -> Upload:
    upload = get_project(actor=actor, slug=slug, need=Role.ADMIN).uploads.filter(pk=upload_id).first()
    if upload is None:
        raise NotFound(f"There is no upload {upload_id}; uploads are kept for {KEPT_FOR.days} days. Send it again.")
    return upload


def open_upload(upload: Upload) -> BinaryIO:
    return cast(BinaryIO, open_stored(upload.path, f"the upload {upload.name}"))


def import_upload(
    *, actor: Actor, slug: str, upload_id: int, options: ImportOptions, progress: Progress
) -> ImportResult:
    upload = get_upload(actor=actor, slug=slug, upload_id=upload_id)
    with open_upload(upload) as stream, TemporaryFile() as rejects:
        result = import_files(
            actor=actor,
            slug=slug,
            files=[InputFile(upload.name, stream, MAX_UPLOAD_BYTES)],
            options=options,
            rejects=rejects,
            progress=progress,
        )
        if result.rejected:
            result.upload = upload.pk
            upload.rejects_path = default_storage.save(upload.rejects_path or _new_path(), File(rejects))
            upload.save(update_fields=["rejects_path"])
    return result


def open_rejects(*, actor: Actor, slug: str, upload_id: int) -> IO[bytes]:
    upload = get_upload(actor=actor, slug=slug, upload_id=upload_id)
    if not upload.rejects_path:
        raise NotFound(f"No record of {upload.name} was skipped, so there is nothing to download.")
    return open_stored(upload.rejects_path, f"the upload {upload.name}")


def remove_old_uploads() -> None:
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
        for path in filter(None, (upload.path, upload.rejects_path)):
            default_storage.delete(path)
        upload.delete()


def _new_path() -> str:
    return f"uploads/{uuid4().hex}"
