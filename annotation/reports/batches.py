from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet

Row = TypeVar("Row")


def in_batches(rows: QuerySet[Any, Row], size: int = 500) -> Iterator[list[Row]]:
    """Reads through a server-side cursor, so that memory stays flat."""
    stream = rows.iterator(chunk_size=size)
    while batch := list(islice(stream, size)):
        yield batch
