"""Runs a table's field validators and reports in this product's way."""

from django.core.exceptions import ValidationError
from django.db.models import Model

from annotation.core.errors import InvalidInput
from annotation.core.limits import MAX_REMARK


def check_fields(row: Model, *, exclude: tuple[str, ...] = ()) -> None:
    try:
        row.clean_fields(exclude=exclude)
    except ValidationError as error:
        faults = (f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items())
        raise InvalidInput(" ".join(faults)) from error


def checked_remark(text: str, noun: str) -> str:
    if len(text) > MAX_REMARK:
        raise InvalidInput(f"The {noun} has {len(text):,} characters. Shorten it to {MAX_REMARK:,}.")
    return text.replace("\r\n", "\n").strip()
