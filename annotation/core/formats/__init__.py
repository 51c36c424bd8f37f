"""Reads every file format into records, and writes records in every format. docs/formats.md describes them."""

from annotation.core.formats.columns import FIELDS
from annotation.core.formats.options import NEUTRAL_RULES, ReadOptions, WriteOptions
from annotation.core.formats.reading import Reading, Reject
from annotation.core.formats.registry import READERS, WRITERS
from annotation.core.formats.writer import Unit, Writer, as_unit

__all__ = [
    "FIELDS",
    "NEUTRAL_RULES",
    "READERS",
    "WRITERS",
    "ReadOptions",
    "Reading",
    "Reject",
    "Unit",
    "WriteOptions",
    "Writer",
    "as_unit",
]
