"""Reads every file format into records, and writes records in every format. docs/formats.md describes them."""

from annotation.core.formats.columns import FIELDS
from annotation.core.formats.options import (
    NEUTRAL_RULES,
    SPLIT_CHOICES,
    NeutralRule,
    ReadOptions,
    SplitChoice,
    WriteOptions,
)
from annotation.core.formats.reading import Reading, Reject
from annotation.core.formats.registry import READERS, WRITERS
from annotation.core.formats.writer import Unit, Writer, as_unit
from annotation.core.formats.writing import find_writer

__all__ = [
    "FIELDS",
    "NEUTRAL_RULES",
    "READERS",
    "SPLIT_CHOICES",
    "WRITERS",
    "NeutralRule",
    "ReadOptions",
    "Reading",
    "Reject",
    "SplitChoice",
    "Unit",
    "WriteOptions",
    "Writer",
    "as_unit",
    "find_writer",
]
