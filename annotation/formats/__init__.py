"""Reads every file format into records, and writes records in every format. docs/formats.md describes them."""

from annotation.formats.columns import FIELDS
from annotation.formats.files.encoding import ENCODINGS, EncodingError, find_encoding
from annotation.formats.options import (
    NEUTRAL_RULES,
    SPLIT_CHOICES,
    NeutralRule,
    ReadOptions,
    SplitChoice,
    WriteOptions,
)
from annotation.formats.reading import Reading, Reject
from annotation.formats.registry import READERS, WRITERS
from annotation.formats.writer import Unit, Writer, as_unit
from annotation.formats.writing import find_writer

__all__ = [
    "ENCODINGS",
    "FIELDS",
    "NEUTRAL_RULES",
    "READERS",
    "SPLIT_CHOICES",
    "WRITERS",
    "EncodingError",
    "NeutralRule",
    "ReadOptions",
    "Reading",
    "Reject",
    "SplitChoice",
    "Unit",
    "WriteOptions",
    "Writer",
    "as_unit",
    "find_encoding",
    "find_writer",
]
