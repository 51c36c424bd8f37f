from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from annotation.db import prepared

Row = TypeVar("Row")


def in_batches(rows: QuerySet[Any, Row], size: int = 500) -> Iterator[list[Row]]:
    """Reads through a server-side cursor, so that memory stays flat."""
    stream = rows.iterator(chunk_size=size)
    while batch := list(islice(stream, size)):
        yield batch


def among(ids: Iterable[int]) -> RawSQL:
    """For `__in`, which would otherwise check and bind each id by itself."""
    return RawSQL("SELECT unnest(%s::int8[])", [prepared.array(ids)])
