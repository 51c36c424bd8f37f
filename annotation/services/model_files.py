"""Keeps a trained model's files in Django's file storage, which web and workers share."""

from collections.abc import Mapping
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.core.errors import InvalidInput
from annotation.ml.backends import get_backend
from annotation.ml.interfaces import Scorer
from annotation.models import RewardModel


def store_files(files: Mapping[str, bytes]) -> dict[str, str]:
    # The model's name comes from a user, so it is no part of the path.
    folder = f"models/{uuid4().hex}"
    return {name: default_storage.save(f"{folder}/{name}", ContentFile(data)) for name, data in files.items()}


def load_scorer(model: RewardModel) -> Scorer:
    files = {}
    for name, stored in model.files.items():
        try:
            with default_storage.open(stored) as file:
                files[name] = file.read()
        except FileNotFoundError as error:
            raise InvalidInput(
                f'The file {stored} of the model "{model}" is missing from the file storage. '
                "Give every process the same LABELAPP_HOME, or train a new model."
            ) from error
    return get_backend(model.backend).load(files)
