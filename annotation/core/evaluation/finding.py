"""An experiment's result, which a page, a terminal and the report each show in their own way."""

from dataclasses import dataclass, field
from typing import Any, Self

import msgspec

from annotation.core.plots import Kind, Plot, Series
from annotation.core.shares import MIN_CASES

# In a table, in place of a figure whose set is too small.
TOO_FEW = "too few"


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    # The native id of each row's solution, where rows are solutions.
    solutions: list[str] = field(default_factory=list)
    # An admin can send those solutions to a round.
    for_a_round: bool = False
    # The opening of each row's problem as it was written, which HTML shows typeset in place of the first cell.
    problems: list[str] = field(default_factory=list)

    @property
    def linked_rows(self) -> list[tuple[str, str, list[str]]]:
        blank = [""] * len(self.rows)
        return list(zip(self.solutions or blank, self.problems or blank, self.rows, strict=True))


@dataclass(slots=True, kw_only=True)
class Finding:
    title: str
    # What was found, in a sentence or two. Where data is missing, what to import or label.
    summary: str
    # The model, data and seed behind it.
    basis: str = ""
    plots: list[Plot] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    # Warnings, and what was left out.
    notes: list[str] = field(default_factory=list)
    has_intervals: bool = True
    # JSON values, for programs.
    figures: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        """The figures at the top, with the rest under `shown`."""
        shown = msgspec.to_builtins(self)
        return {**shown.pop("figures"), "shown": shown}

    @classmethod
    def from_json(cls, result: dict[str, Any]) -> Self:
        shown = result["shown"]
        plots = [
            Plot(**plot | {"kind": Kind(plot["kind"]), "series": msgspec.convert(plot["series"], list[Series])})
            for plot in shown["plots"]
        ]
        return cls(**shown | {"plots": plots, "tables": msgspec.convert(shown["tables"], list[Table])})


def too_few(cases: str) -> str:
    """`cases` names the set, such as "3 test problems"."""
    return f"Too few for a figure: {cases}, where it takes {MIN_CASES}."


def percent(value: float | None, interval: tuple[float, float] | None = None) -> str:
    return _with_interval(value, interval, ".1%")


def decimal(value: float | None, interval: tuple[float, float] | None = None) -> str:
    return _with_interval(value, interval, ".3f")


def _with_interval(value: float | None, interval: tuple[float, float] | None, style: str) -> str:
    if value is None:
        return "none"
    # Where every problem gives the same result, the bootstrap has no width, and that is no sign of certainty.
    if not interval or interval[0] == interval[1]:
        return f"{value:{style}}"
    return f"{value:{style}} ({interval[0]:{style}} to {interval[1]:{style}})"
