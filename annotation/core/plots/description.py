import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum


class Kind(StrEnum):
    BARS = "bars"
    STACKED = "stacked"
    LINES = "lines"


class Tone(Enum):
    """Each is named after a colour of the stylesheet, and holds that colour's value in the light theme."""

    ACCENT = "#3651c4"
    GOOD = "#17693f"
    WARN = "#7d5500"
    BAD = "#b0271f"
    MUTED = "#5a606a"
    TEXT = "#1d2127"
    LINE = "#e2e2de"
    SURFACE = "#ffffff"


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    # One for each x. None leaves a gap.
    values: Sequence[float | None]
    # An interval around each value: a band around a line, or a whisker on a bar.
    intervals: Sequence[tuple[float, float] | None] | None = None
    tone: Tone | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Plot:
    title: str
    kind: Kind
    x_label: str
    y_label: str
    # Numbers are placed to scale under lines. Text, and anything under bars, is spaced evenly.
    x: Sequence[str] | Sequence[float]
    series: Sequence[Series]
    log_x: bool = False
    # The values run from 0 to 1, and are shown in per cent.
    shares: bool = False

    def __post_init__(self) -> None:
        for series in self.series:
            if any(len(column) != len(self.x) for column in (series.values, series.intervals or self.x)):
                raise ValueError(f'The series "{series.name}" needs {len(self.x)} values, one for each x.')

    @property
    def x_texts(self) -> list[str]:
        return [x if isinstance(x, str) else number_text(x) for x in self.x]

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        """The plot as a table: each x with a cell for each series."""
        return [(x, [self._cell(series, index) for series in self.series]) for index, x in enumerate(self.x_texts)]

    def _cell(self, series: Series, index: int) -> str:
        value, interval = series.values[index], series.intervals and series.intervals[index]
        if value is None or not math.isfinite(value):
            return ""
        text, *ends = (f"{n:.1%}" if self.shares else number_text(n) for n in (value, *(interval or ())))
        return f"{text} ({' to '.join(ends)})" if ends else text


def number_text(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"
