"""Runs a table's field validators and reports in this product's way."""

from django.core.exceptions import ValidationError
from django.db.models import Model

from annotation.core.errors import InvalidInput


def check_fields(row: Model, *, exclude: tuple[str, ...] = ()) -> None:
    try:
        row.clean_fields(exclude=exclude)
    except ValidationError as error:
        faults = (f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items())
        raise InvalidInput(" ".join(faults)) from error
