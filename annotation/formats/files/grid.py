"""Finds the header in rows of cells, as CSV files and sheets have them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from annotation.core.nouns import counted
from annotation.formats.columns import header_score
from annotation.formats.files.rows import Row, cleaned_row
from annotation.formats.values import clean

HEADER_SEARCH_ROWS = 30

# A place, the cells, and a fault if the container found one.
Cells = tuple[str, Sequence[Any], str]


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def _find_header(rows: Sequence[Sequence[Any]]) -> tuple[int, tuple[int, int]]:
    """The index of the row that is most like a header, and how like one it is. Titles and remarks may come first."""
    filled = [[str(cell) for cell in row if not is_blank(cell)] for row in rows]
    widest = max(map(len, filled), default=0)
    # A remark such as "Model: x" has a known word too, but it is narrower than the table.
    scores = [(header_score(cells) if len(cells) * 2 > widest else 0, len(cells)) for cells in filled]
    best = max(scores, key=lambda score: (min(score[0], 2), score[1] if not score[0] else 0), default=(0, 0))
    return (scores.index(best) if scores else 0), best


class Grid:
    def __init__(self, rows: Iterable[Cells]) -> None:
        filled = (row for row in rows if row[2] or not all(map(is_blank, row[1])))
        first = list(islice(filled, HEADER_SEARCH_ROWS))
        self.skipped, self.score = _find_header([cells for _, cells, _ in first])
        self._header = [str(clean(cell)[0]).strip() for cell in first[self.skipped][1]] if first else []
        self.names = _unique(self._header)
        # A header that is itself broken has swallowed the rows after it.
        self._rows = chain(first[self.skipped + (bool(first) and not first[self.skipped][2]) :], filled)

    def notes(self) -> list[str]:
        return [f"Skipped {counted(self.skipped, 'row')} above the header."] if self.skipped else []

    def rows(self) -> Iterator[Row]:
        width = len(self.names)
        for place, cells, fault in self._rows:
            if not fault and (list(cells) == self._header or all(map(_is_rule, cells))):
                continue
            named = zip(self.names, self._header, chain(cells, [None] * width), strict=False)
            row = cleaned_row(
                place,
                {name: None if is_blank(cell) else cell for name, title, cell in named if title or not is_blank(cell)},
            )
            if not fault and not all(map(is_blank, cells[width:])):
                found = counted(len(cells), "cell")
                fault = f"the row has {found}, but the header has {width}. Quote text that holds the separator."
                row = cleaned_row(place, row.value | {"further cells": cells[width:]})
            row.fault = fault or row.fault
            yield row


def _is_rule(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip("-= ")


def _unique(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, title in enumerate(header, 1):
        names[f"{title or 'column'} {number}" if not title or title in names else title] = None
    return list(names)
