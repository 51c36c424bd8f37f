"""CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from annotation.core.limits import MAX_COLUMNS, MAX_RECORD_BYTES
from annotation.formats.files.grid import HEADER_SEARCH_ROWS, Cells, Grid, find_header
from annotation.formats.files.rows import TOO_LARGE, Row, Source
from annotation.formats.files.text import lines, text_head

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^"\n])"?\n')
_TOO_WIDE = f"the row has more cells than the limit of {MAX_COLUMNS:,}. Check the separator, or use JSON Lines."


def read_rows(source: Source) -> Iterator[Row]:
    source.is_csv = True
    csv.field_size_limit(MAX_RECORD_BYTES)
    head = text_head(source).decode(errors="replace")
    declared = _DECLARED.match(head)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda candidate: _fit(head, candidate))
    grid = Grid(islice(_Cells(source, separator, head), 1 if declared else 0, None))
    source.notes += grid.notes()
    yield from grid.rows()


def _first_rows(head: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, csv.reader(io.StringIO(head), delimiter=separator)), HEADER_SEARCH_ROWS))
    return rows


def _fit(head: str, separator: str) -> tuple[int, int]:
    """Judged by the header alone, because the text below it is full of commas and semicolons."""
    rows = _first_rows(head, separator)
    index, (known, width) = find_header(rows)
    return (known, width) if known else (0, sum(len(row) == width > 1 for row in rows[index:]))


class _Cells:
    def __init__(self, source: Source, separator: str, head: str) -> None:
        self._source, self._separator = source, separator
        rows = _first_rows(head, separator)
        header = rows[find_header(rows)[0]] if rows else []
        self._width = len(header)
        self._is_spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
        self._fault = ""
        self._line, self._row_bytes = 1, 0
        self._has_ended = self._lacks_line_end = False

    def __iter__(self) -> Iterator[Cells]:
        reader = csv.reader(self._lines(), delimiter=self._separator, skipinitialspace=self._is_spaced)
        try:
            for cells in reader:
                # The reader asks for a line past the last only while it is inside quotes.
                if self._has_ended:
                    self._fault = (
                        "a quote opens here and never closes, so the file is cut off or the quote is stray. "
                        'Get the whole file, or write a quote inside text as "".'
                    )
                elif self._lacks_line_end and self._line > 1 and len(cells) < self._width and any(cells):
                    self._fault = (
                        f"the last line has {len(cells)} of {self._width} cells, so the file seems cut off. "
                        "Get the whole file, or complete the line."
                    )
                if len(cells) > MAX_COLUMNS:
                    raise self._source.error(_TOO_WIDE, f"line {self._line}")
                yield f"line {self._line}", cells, self._fault
                self._line, self._row_bytes, self._fault = reader.line_num + 1, 0, ""
        except csv.Error:
            raise self._source.error(TOO_LARGE, f"line {self._line}") from None

    def _lines(self) -> Iterator[str]:
        for line in lines(self._source):
            self._row_bytes += len(line)
            # The reader would gather a row of any size, and where the next one starts cannot be told without it.
            if self._row_bytes > MAX_RECORD_BYTES + 1:
                raise self._source.error(TOO_LARGE, f"line {self._line}")
            self._lacks_line_end = not line.endswith(b"\n")
            try:
                yield line.decode(errors="surrogatepass").removeprefix("\ufeff").removesuffix("\x1a")
            except UnicodeDecodeError:
                self._fault = "the text is not valid UTF-8. Save the whole file with the encoding UTF-8."
                yield line.decode(errors="replace")
        self._has_ended = True
