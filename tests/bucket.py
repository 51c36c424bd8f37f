"""A storage that behaves as an object store does: its files have no path, no descriptor and no folders."""

from io import BytesIO
from pathlib import Path

from django.core.files import File
from django.core.files.storage import Storage


class Bucket(Storage):
    def __init__(self, folder):
        self._folder = Path(folder)

    def _object(self, name):
        return self._folder / name.encode().hex()

    def _open(self, name, mode="rb"):
        return File(BytesIO(self._object(name).read_bytes()), name)

    def _save(self, name, content):
        self._object(name).write_bytes(b"".join(content.chunks()))
        return name

    def exists(self, name):
        return self._object(name).exists()

    def delete(self, name):
        self._object(name).unlink(missing_ok=True)
