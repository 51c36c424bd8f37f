"""JSON Lines, a JSON array of any size, and indented objects one after another."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from annotation.core.limits import MAX_RECORD_BYTES
from annotation.formats.columns import could_be_header
from annotation.formats.fields import show
from annotation.formats.files.rows import TOO_LARGE, Row, Source, cleaned_row
from annotation.formats.files.text import lines, text_head, unix_blocks
from annotation.formats.values import BadRecord, BadSyntax, parse_json, too_deep

_COMMENTS = rb"(?:\s*+(?:#|//|```)[^\n]*+)*+\s*+"
_OBJECT = re.compile(_COMMENTS + rb'\{\s*(?:["\'}]|$)')
_ARRAY = re.compile(_COMMENTS + rb'\[\s*(?:[{\[\]"]|[-\d]+\s*,|$)')
_WHOLE_LINE = re.compile(rb'^\{ ?".*\}[ \t,]*$', re.M)
_OPEN_LINE = re.compile(_COMMENTS + rb"\{[^\n]*+\n")
_ASIDE = (b"#", b"//", b"```")
_GAP = re.compile(r"(?:[\s,\ufeff\x1a]+|(?:#|//|```)[^\n]*(?=\n)|```\Z)*")
_CUT_OFF = "is cut off, so the file was not written or copied in full. Get the whole file, or leave this record out."


def is_json(source: Source) -> bool:
    head = text_head(source)
    if _OBJECT.match(head) or _ARRAY.match(head):
        return True
    # JSON Lines whose first line is broken.
    first = [line for line in head.split(b"\n", 5)[:5] if line.strip()]
    return sum(bool(_WHOLE_LINE.match(line)) for line in first) * 2 >= len(first) > 0


def read_rows(source: Source) -> Iterator[Row]:
    head = text_head(source)
    is_indented = _OPEN_LINE.match(head) and not _WHOLE_LINE.search(head)
    rows = _Scanner(source).rows() if _ARRAY.match(head) or is_indented else _line_rows(source)
    first = list(islice(rows, 2))
    yield from _unwrapped(first[0]) if len(first) == 1 else chain(first, rows)


def _unwrapped(row: Row) -> Iterator[Row]:
    """The records of a file that is one object around them, such as {"data": [...]} or {"train": ..., "test": ...}."""
    lists = {
        key: items
        for key, items in row.value.items()
        if isinstance(items, list) and items and isinstance(items[0], dict) and could_be_header(items[0])
    }
    if not lists or could_be_header(row.value):
        yield row
        return
    for key, items in lists.items():
        split = {"split": key} if key in ("train", "test", "validation") else {}
        for number, item in enumerate(items, 1):
            place = f'record {number} of "{key}"'
            inner = (
                cleaned_row(place, split | item) if isinstance(item, dict) else _row(place, json.dumps(item).encode())
            )
            inner.notes, row.notes = row.notes, ()
            yield inner


def _row(place: str, raw: bytes, *, may_be_cut_off: bool = False) -> Row:
    if len(raw) > MAX_RECORD_BYTES:
        return Row(place, {}, raw[:1000], fault=TOO_LARGE)
    try:
        value, notes = parse_json(raw)
    except BadRecord as error:
        is_cut_off = may_be_cut_off and isinstance(error, BadSyntax) and _ends_early(raw)
        return Row(place, {}, raw, fault=f"the last line {_CUT_OFF}" if is_cut_off else str(error))
    if not isinstance(value, dict):
        return Row(
            place, {}, raw, fault=f"the record is {show(value)}, but must be a JSON object. Give it named fields."
        )
    return Row(place, value, raw, notes)


def _ends_early(raw: bytes) -> bool:
    try:
        json.loads(raw.decode(errors="ignore"), strict=False)
    except json.JSONDecodeError as error:
        return _wants_more(error)
    except (ValueError, RecursionError):
        pass
    return False


def _wants_more(error: json.JSONDecodeError) -> bool:
    rest = error.doc[error.pos : error.pos + 20]
    return error.msg.startswith("Unterminated") or bool(re.fullmatch(r"[-+.\w\\]{0,12}\s*", rest))


def _line_rows(source: Source) -> Iterator[Row]:
    # Files that were joined keep their byte-order marks.
    stripped = (line.removeprefix(codecs.BOM_UTF8).strip(b" \t\n\0\x1a,") for line in lines(source))
    held: tuple[str, bytes] | None = None
    for number, line in enumerate(stripped, 1):
        if line and not line.startswith(_ASIDE):
            if held:
                yield _row(*held)
            held = f"line {number}", line
    if held:
        yield _row(*held, may_be_cut_off=True)


class _Scanner:
    """Finds where each record ends, holding little more than one record in memory."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._blocks = codecs.iterdecode(unix_blocks(source), "utf-8", "surrogateescape")
        self._decode = json.JSONDecoder(strict=False, parse_int=str).raw_decode
        self._text, self._at, self._line = "", 0, 1

    def rows(self) -> Iterator[Row]:
        in_array, number = False, 0
        while mark := self._next_mark():
            if mark == ("]" if in_array else "["):
                in_array = not in_array
                self._advance(self._at + 1)
                continue
            number += 1
            place = f"line {self._line} (record {number})"
            end = self._record_end(place)
            raw = self._text[self._at : end].encode(errors="surrogateescape")
            if end is None:
                yield Row(place, {}, raw, fault=f"the last record {_CUT_OFF}")
                return
            yield _row(place, raw)
            self._advance(end)
        if in_array:
            yield Row(f"line {self._line}", {}, fault=f'the list has no closing "]" and {_CUT_OFF}')

    def _next_mark(self) -> str:
        while True:
            gap = _GAP.match(self._text, self._at)
            self._advance(gap.end() if gap else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _record_end(self, place: str) -> int | None:
        while True:
            try:
                return self._decode(self._text, self._at)[1]
            except RecursionError:
                raise self._source.error(str(too_deep()), place) from None
            except json.JSONDecodeError as error:
                if not _wants_more(error):
                    line = self._line + self._text.count("\n", self._at, error.pos)
                    message = f"the JSON is not valid ({error.msg}), so the records from here on cannot be told apart."
                    raise self._source.error(f"{message} Correct it there.", f"line {line}") from None
            if len(self._text) - self._at > MAX_RECORD_BYTES:
                raise self._source.error(TOO_LARGE, place)
            if not self._read_more():
                return None

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Doubles the unread text, so that a long record is not scanned once for every block."""
        parts, added = [self._text[self._at :]], 0
        for block in self._blocks:
            parts.append(block)
            added += len(block)
            if added > len(parts[0]):
                break
        self._text, self._at = "".join(parts), 0
        return added > 0
