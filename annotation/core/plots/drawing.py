"""Draws a plot with matplotlib, which is imported on first use because that takes a second."""

import math
import threading
import warnings
from collections.abc import Iterable
from io import BytesIO
from itertools import cycle
from typing import Any, Literal

from annotation.core.plots.description import Kind, Plot, Series, Tone, number_text

# Small, so that its text can still be read when it is as wide as a phone.
_INCHES = (4.1, 2.9)
_CHARACTERS_ACROSS = 37
_TONES = (Tone.ACCENT, Tone.BAD, Tone.GOOD, Tone.WARN, Tone.MUTED, Tone.TEXT)
_HATCHES = ("", "....", "////", "xxx", "\\\\\\\\", "---", "++")
_MARKERS = "os^DvPX"
_DASHES = ("-", "--", ":", "-.")
_STYLE = {
    "font.size": 10.5,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "labelapp",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "figure.facecolor": Tone.SURFACE.value,
    "grid.color": Tone.LINE.value,
    "text.color": Tone.TEXT.value,
    "legend.frameon": False,
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), Tone.MUTED.value),
}
# matplotlib's settings and fonts belong to the whole process.
_DRAWING = threading.Lock()


def render(plot: Plot, format: Literal["svg", "png"], *, titled: bool = True) -> bytes:
    """A file's bytes, the same for the same plot."""
    with _DRAWING, warnings.catch_warnings():
        from matplotlib import style
        from matplotlib.figure import Figure

        # The reader's own fonts draw an SVG's text.
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        with style.context(["default", _STYLE]):
            figure = Figure(figsize=_INCHES, layout="constrained")
            _draw(plot, figure)
            if titled:
                figure.axes[0].set_title(_label(plot.title, 44), fontsize="medium")
            file = BytesIO()
            figure.savefig(file, format=format, dpi=200, metadata={"Date": None} if format == "svg" else None)
    return file.getvalue()


def _draw(plot: Plot, figure: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    axes = figure.add_subplot(xlabel=_label(plot.x_label, 44), ylabel=_label(plot.y_label, 28))
    numbers = [x for x in plot.x if not isinstance(x, str)]
    to_scale = plot.kind is Kind.LINES and bool(numbers)
    places = numbers if to_scale else list(range(len(plot.x)))
    handles = list((_lines if plot.kind is Kind.LINES else _bars)(plot, axes, places))

    if to_scale and plot.log_x:
        axes.set_xscale("log")
        axes.minorticks_off()
    if to_scale and not (plot.log_x and len(places) <= 8):
        axes.xaxis.set_major_formatter(lambda x, _: number_text(x))
    else:
        _name_places(axes, places, plot.x_texts)
    whole = all(value == int(value) for s in plot.series for value in _finite(s.values) if not math.isnan(value))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole and not plot.shares))
    axes.yaxis.set_major_formatter(lambda y, _: f"{y * 100:g}%" if plot.shares else number_text(y))
    axes.grid(axis="y")
    if len(handles) > 1:
        names = [_label(series.name, 34) for series in plot.series]
        columns = max(1, (_CHARACTERS_ACROSS + 6) // (max(map(len, names)) + 6))
        figure.legend(handles, names, loc="outside lower center", ncols=columns, columnspacing=1, handletextpad=0.4)
        figure.set_figheight(_INCHES[1] + 0.22 * ((len(names) - 1) // columns))


def _name_places(axes: Any, places: list[Any], texts: list[str]) -> None:
    labels = [_label(text, 16) for text in texts]
    fitting = _CHARACTERS_ACROSS // (max(map(len, labels), default=0) + 2)
    # Slanted while that lets each be named. Beyond that they are a sequence, of which a few are enough.
    if fitting < len(labels) <= 12:
        axes.set_xticks(places, labels, rotation=40, ha="right", rotation_mode="anchor")
    else:
        stride = math.ceil(len(labels) / fitting) or 1
        axes.set_xticks(places[::stride], labels[::stride])


def _bars(plot: Plot, axes: Any, places: list[Any]) -> Iterable[Any]:
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch
    from matplotlib.transforms import Bbox

    stacked = plot.kind is Kind.STACKED
    width, floors = 0.8 / (1 if stacked else len(plot.series) or 1), [0.0] * len(places)
    for index, (series, colour, hatch) in enumerate(zip(plot.series, _colours(plot), cycle(_HATCHES))):
        heights = [0 if math.isnan(value) else value for value in _finite(series.values)]
        centres = places if stacked else [place - 0.4 + width * (index + 0.5) for place in places]
        fill = Tone.SURFACE.value if hatch else colour
        look: dict[str, Any] = {"facecolor": fill, "edgecolor": colour, "hatch": hatch, "linewidth": 0.7}
        # Its outline would make a bar of no height look like a small one.
        boxes = [
            Bbox.from_bounds(centre - width / 2, floor, width, height).corners()[[0, 2, 3, 1]]
            for centre, floor, height in zip(centres, floors, heights, strict=True)
            if height
        ]
        # One collection is drawn several times faster than a patch for each bar.
        bars = axes.add_collection(PolyCollection(boxes, joinstyle="miter", **look))
        bars.sticky_edges.y.append(0)
        yield Patch(**look)
        if stacked:
            floors = [floor + height for floor, height in zip(floors, heights, strict=True)]
        elif series.intervals:
            axes.vlines(centres, *_ends(series), color=Tone.TEXT.value)
    axes.autoscale_view()
    # A bar or two would otherwise fill the whole width.
    spare = max(0, 4 - len(places)) / 2
    axes.set_xlim(-0.6 - spare, len(places) - 0.4 + spare)


def _lines(plot: Plot, axes: Any, places: list[Any]) -> Iterable[Any]:
    # However many bands overlap, the lines have to show against them.
    shade = 0.2 / max(sum(bool(series.intervals) for series in plot.series), 1)
    for series, colour, marker, dash in zip(plot.series, _colours(plot), cycle(_MARKERS), cycle(_DASHES)):
        if series.intervals:
            axes.fill_between(places, *_ends(series), color=colour, alpha=shade, linewidth=0)
            # A point without neighbours has no band.
            axes.vlines(places, *_ends(series), color=colour, alpha=0.16)
        look = {"color": colour, "marker": marker, "linestyle": dash, "markersize": 4.5}
        yield from axes.plot(places, _finite(series.values), markevery=len(places) // 25 + 1, **look)


def _colours(plot: Plot) -> list[str]:
    return [(series.tone or tone).value for series, tone in zip(plot.series, cycle(_TONES))]


def _finite(values: Iterable[float | None]) -> list[float]:
    return [value if value is not None and math.isfinite(value) else math.nan for value in values]


def _ends(series: Series) -> list[list[float]]:
    return [_finite(interval[end] if interval else None for interval in series.intervals or ()) for end in (0, 1)]


def _label(text: str, limit: int) -> str:
    """One line, without the control characters that XML forbids."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
