"""What every export and conversion does around its writer."""

from collections.abc import Iterable, Iterator
from typing import Literal

from annotation.core.errors import NotFound
from annotation.core.records import Record
from annotation.formats.options import WriteOptions
from annotation.formats.registry import WRITERS
from annotation.formats.writer import Writer

HELD_OUT_NOTE = 'Held-out problems are left out. Choose the split "test" or "all" to have them.'
_NOTHING = {
    "solution": "there is no problem or solution",
    "review": "this format holds reviews, and there is none",
    "labelled": "this format holds step labels, and no solution has a final review",
}


def find_writer(format: str) -> Writer:
    if format not in WRITERS:
        raise NotFound(f'There is no export format "{format}". Choose one of: {", ".join(WRITERS)}.')
    return WRITERS[format]


def default_split(writer: Writer) -> Literal["train", "all"]:
    return "train" if writer.training else "all"


def write_records(
    writer: Writer, records: Iterable[Record], options: WriteOptions, notes: list[str]
) -> Iterator[bytes]:
    """Adds a note if the result is empty."""
    given = size = 0

    def counted() -> Iterator[Record]:
        nonlocal given
        for record in records:
            given += 1
            yield record

    for chunk in writer.write(counted(), options):
        size += len(chunk)
        yield chunk
    if not given:
        notes.append(f"The result is empty: {_NOTHING[writer.unit]} among what was asked for.")
    elif not size:
        notes.append(f'The result is empty: no record fits "{writer.name}". It holds: {writer.summary}')
