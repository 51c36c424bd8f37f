"""Excel workbooks."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from annotation.formats.files import reader_process
from annotation.formats.files.grid import Cells, Grid
from annotation.formats.files.rows import TOO_LARGE, Row, Source


def read_rows(source: Source, stated_bytes: int) -> Iterator[Row]:
    """Reads the sheet that looks most like data, and every other sheet with the same columns."""
    with TemporaryFile() as file:
        spans = _unpack(source, stated_bytes, file)
        size = file.tell()
        grids = {name: grid for name, span in spans.items() if (grid := Grid(_cells(file, *span))).names}
        best = max(grids.values(), key=lambda grid: grid.score, default=None)
        for name, grid in grids.items():
            if best and set(grid.names) == set(best.names):
                source.notes += grid.notes()
                for row in grid.rows():
                    source.share_read = max(source.share_read, min(file.tell(), spans[name][1]) / size)
                    yield row
            else:
                source.notes.append(f'Skipped the sheet "{name}", which has other columns.')


def _unpack(source: Source, stated_bytes: int, file: IO[bytes]) -> dict[str, list[int]]:
    """Writes the rows to `file`, and returns where each sheet starts and ends in it."""
    spans: dict[str, list[int]] = defaultdict(lambda: [file.tell()] * 2)
    name, number = "", 0
    for kind, content in reader_process.messages(source, "xlsx", stated_bytes=stated_bytes):
        match kind:
            case "sheet":
                name, number = content, 0
            case "rows":
                span, number = spans[name], number + 1
                pickle.dump((f'sheet "{name}", row {number}', [_plain(cell) for cell in content[0]], ""), file)
                span[1] = file.tell()
                # A repeated text is stored once, so the stated sizes can be far too low.
                source.check_size(span[1])
            case "large":
                raise source.error(TOO_LARGE, f'sheet "{name}", row {number + 1}')
            case "out_of_memory":
                raise source.error(
                    "the sheet takes too much memory to read. Delete any stray cells far below or beside the table, "
                    "or save it as CSV.",
                    f'sheet "{name}"' if name else "",
                )
            case _:
                raise source.error(f"the workbook cannot be read ({content}). Open it and save it again as xlsx.")
    return spans


def _cells(file: IO[bytes], start: int, end: int) -> Iterator[Cells]:
    while start < end:
        file.seek(start)
        cells = pickle.load(file)
        start = file.tell()
        yield cells


def _plain(cell: Any) -> Any:
    """A sheet stores every number as a float, and a line end as the system that wrote it does."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return cell.replace("\r\n", "\n") if isinstance(cell, str) else cell
