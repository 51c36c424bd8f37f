"""Keeps a model's files in Django's file storage, which web and workers share, and opens the model for scoring."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from annotation.core.errors import InvalidInput
from annotation.core.words import ModelKind
from annotation.ml.backends import get_backend
from annotation.ml.interfaces import Scorer, Setup
from annotation.models import RewardModel
from annotation.services.model_origins import provider_of
from annotation.services.providers import hiding_key


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="labelapp-model-") as folder:
        yield Path(folder)


def store_files(folder: Path) -> dict[str, str]:
    # The model's name comes from a user, so it is no part of the path.
    place = f"models/{uuid4().hex}"
    stored = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = path.relative_to(folder).as_posix()
        with path.open("rb") as file:
            stored[name] = default_storage.save(f"{place}/{name}", File(file))
    return stored


def delete_files(files: Mapping[str, str]) -> None:
    for stored in files.values():
        default_storage.delete(stored)


@contextmanager
def open_scorer(model: RewardModel) -> Iterator[Scorer]:
    backend = get_backend(model.backend)
    backend.check_installed()
    provider = provider_of(model, backend)
    with scratch_folder() as folder, hiding_key(provider):
        for name, stored in model.files.items():
            if not default_storage.exists(stored):
                raise InvalidInput(
                    f'The file {stored} of the model "{model}" is missing from the file storage. '
                    "Give every process the same LABELAPP_HOME, or train a new model."
                )
            _fetch(stored, folder / name)
        revision = model.origin.get("revision", "")
        yield backend.load(Setup(kind=ModelKind(model.kind), folder=folder, provider=provider, revision=revision))


def _fetch(stored: str, path: Path) -> None:
    """Weights can be gigabytes, so a file on this machine's disk is linked rather than copied."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.symlink_to(default_storage.path(stored))
    except NotImplementedError:
        with default_storage.open(stored) as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
