"""The backup file: a zip whose first entry marks it as ours, and whose last lists the others with their checksums."""

import hashlib
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO, Annotated
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

from annotation.core.errors import InvalidInput

FORMAT = 1
CHUNK_BYTES = 1024**2
MANIFEST = "manifest.json"
_MARK = "labelapp-backup"
_MARK_OFFSET = 30  # where a zip has the name of its first entry
_MAX_MANIFEST_BYTES = 64 * 1024**2
# What zipfile raises on bytes that are not what it wrote.
_ZIP_ERRORS = (BadZipFile, EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError, zlib.error)


class Entry(msgspec.Struct):
    name: str
    size: int
    sha256: str


class Table(msgspec.Struct):
    columns: list[str]
    # The last number that each self-numbering column gave out.
    counters: dict[str, Annotated[int, msgspec.Meta(ge=1)]]
    # In the text format of Postgres's COPY, which every major version reads.
    entry: Entry


class Version(msgspec.Struct):
    """What every later format keeps, so that an older release can say why it refuses the file."""

    format: int
    release: str


class Manifest(Version):
    created_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    # By name in the file storage. None in a backup of the database alone.
    files: dict[str, Entry] | None


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        archive.writestr(_MARK, "")

    def add(self, name: str, chunks: Iterable[bytes]) -> Entry:
        # Weights hardly shrink, and can be gigabytes.
        self._archive.compression = ZIP_STORED if name.endswith((".npz", ".safetensors")) else ZIP_DEFLATED
        digest, size = hashlib.sha256(), 0
        with self._archive.open(name, "w", force_zip64=True) as output:
            for chunk in chunks:
                digest.update(chunk)
                size += output.write(chunk)
        return Entry(name, size, digest.hexdigest())

    def finish(self, manifest: Manifest) -> None:
        self.add(MANIFEST, [msgspec.json.encode(manifest)])


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file gets its name once it is whole and on disk, so a failure leaves an earlier backup as it was."""
    path = Path(os.path.realpath(path))
    try:
        _check_replaceable(path)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".labelapp-backup-")  # for its owner only
        try:
            with open(descriptor, "wb") as file:
                with ZipFile(file, "w", compresslevel=1) as archive:
                    yield Writer(archive)
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}. Choose a folder that exists, is yours and has room."
        ) from None
    with suppress(OSError):  # Not every file system can sync a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _check_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InvalidInput(f"{path} is not a plain file. Give a file's name, such as site.zip.")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if not _is_marked(file):
                raise InvalidInput(f"{path} exists and is not a labelapp backup. Choose another name, or remove it.")


def _is_marked(file: IO[bytes]) -> bool:
    file.seek(_MARK_OFFSET)
    return file.read(len(_MARK)) == _MARK.encode()


class Backup:
    """An open backup, every byte of which has been checked."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path = path
        self._archive = archive
        self.manifest = self._read_manifest()
        files = self.manifest.files or {}
        for name in files:
            if not _stays_inside(name):
                raise _damaged(path, f"it names the file {name[:200]!a}, which is outside the file storage")
        for entry in (*(table.entry for table in self.manifest.tables.values()), *files.values()):
            self._check(entry)

    def open(self, entry: Entry) -> IO[bytes]:
        return self._archive.open(entry.name)

    def _read_manifest(self) -> Manifest:
        with self._archive.open(MANIFEST) as file:
            text = file.read(_MAX_MANIFEST_BYTES)
        try:
            version = msgspec.json.decode(text, type=Version)
            if version.format > FORMAT:
                raise too_new(self.path, version)
            return msgspec.json.decode(text, type=Manifest)
        except msgspec.DecodeError as error:
            raise _damaged(self.path, f"its manifest cannot be read ({error})") from None

    def _check(self, entry: Entry) -> None:
        with self.open(entry) as file:
            if self._archive.getinfo(entry.name).file_size != entry.size or sha256_of(file) != entry.sha256:
                raise _damaged(self.path, f"{entry.name[:200]!a} does not have its checksum")


@contextmanager
def reading(path: Path) -> Iterator[Backup]:
    try:
        if path.exists() and not path.is_file():
            raise InvalidInput(f"{path} is not a plain file. Give the file that labelapp backup wrote.")
        file = path.open("rb")
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None
    with file:
        if not _is_marked(file):
            raise InvalidInput(
                f"{path} is not a labelapp backup. Give a file that labelapp backup wrote, unpacked if it was "
                "compressed since. To load a dataset or an export, use labelapp import."
            )
        try:
            backup = Backup(path, ZipFile(file))
        except _ZIP_ERRORS as error:
            raise _damaged(path, "it is cut off, or some of its bytes have changed") from error
        yield backup


def sha256_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()


def too_new(path: Path, version: Version) -> InvalidInput:
    return InvalidInput(
        f"{path} comes from a newer labelapp, release {version.release[:40]!a}. Upgrade to that release or a later "
        "one, then restore it."
    )


def _damaged(path: Path, how: str) -> InvalidInput:
    return InvalidInput(f"{path} is damaged: {how}. Copy it again, or use another backup.")


def _stays_inside(name: str) -> bool:
    return "\\" not in name and "\0" not in name and not {"", ".", ".."} & set(name.split("/"))
