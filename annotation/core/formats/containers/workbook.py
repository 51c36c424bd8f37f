"""Excel workbooks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from annotation.core.formats.containers.grid import Cells, Grid
from annotation.core.formats.containers.rows import Row, Source

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def read_rows(source: Source) -> Iterator[Row]:
    """Reads the sheet that looks most like data, and every other sheet with the same columns."""
    from python_calamine import CalamineError, CalamineWorkbook

    source.stream.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(source.stream)

        def grid_of(name: str) -> Grid:
            return Grid(_cells(book.get_sheet_by_name(name), source, book.sheet_names))

        grids = {name: grid for name in book.sheet_names if (grid := grid_of(name)).names}
        best = max(grids.values(), key=lambda grid: grid.score, default=None)
        for name, grid in grids.items():
            if best and set(grid.names) == set(best.names):
                source.notes += grid.notes()
                yield from grid.rows()
            else:
                source.notes.append(f'Skipped the sheet "{name}", which has other columns.')
    except CalamineError as error:
        raise source.error(f"the workbook cannot be read ({error}). Open it and save it again as xlsx.") from None


def _cells(sheet: "CalamineSheet", source: Source, names: list[str]) -> Iterator[Cells]:
    if sheet.end is None:
        return
    index, height = names.index(sheet.name), sheet.end[0] + 1
    for number, cells in enumerate(sheet.iter_rows(), 1):
        source.share_read = (index + min(number / height, 1)) / len(names)
        yield f'sheet "{sheet.name}", row {number}', [_plain(cell) for cell in cells], ""


def _plain(cell: Any) -> Any:
    """A sheet stores every number as a float, and a line end as the system that wrote it does."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return cell.replace("\r\n", "\n") if isinstance(cell, str) else cell
