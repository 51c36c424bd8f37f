"""The default file storage: a folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


class FolderStorage(FileSystemStorage):
    """A saved file is on the disk before a row can name it, and a failed one leaves nothing to take up room."""

    def _save(self, name: str, content: Any) -> str:
        try:
            name = str(super()._save(name, content))  # type: ignore[misc]
            _sync(Path(self.path(name)))
        except BaseException:
            with suppress(OSError):
                self.delete(name)
            raise
        for folder in Path(name).parents:
            with suppress(OSError):  # Not every file system can sync a folder.
                _sync(Path(self.location, folder))
        return name


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
