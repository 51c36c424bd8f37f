"""What a reader is, and the state that it keeps over one file."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from annotation.core.records import Record
from annotation.formats.fields import Fields
from annotation.formats.options import ReadOptions


@dataclass(slots=True)
class Context:
    options: ReadOptions
    # Of the first records.
    columns: list[str]
    is_csv: bool
    # Our field -> the file's column.
    mapping: dict[str, str] = field(default_factory=dict)
    # Why the mapping is not enough to read the file.
    incomplete: str = ""
    # The file's conventions, as its first records show them, such as that a rating of 0 is neutral.
    conventions: set[str] = field(default_factory=set)
    # How often each note applied. A note may hold {count}, or {records} or {solutions} for the count with its noun.
    notes: Counter[str] = field(default_factory=Counter)
    # Solutions so far whose steps the file had cut.
    cuts_seen: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Reader:
    name: str
    # Whether one source record looks like this format. It must not raise.
    detects: Callable[[Fields], bool]
    # Raises BadRecord.
    read: Callable[[Fields, Context], list[Record]]
    # Sees the first records before any is read, and sets the context's mapping and conventions.
    prepare: Callable[[Sequence[Fields], Context], None] | None = None
    # The reader applies the user's mapping itself, and may be detected although one is given.
    takes_mapping: bool = False
    # Neighbouring rows with the same key are one source record, which `read` gets as {"rows": [...]}.
    group: Callable[[Fields], Hashable] | None = None
