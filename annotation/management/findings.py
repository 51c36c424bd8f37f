"""Shows a finding in the terminal, and draws its plot into a file."""

from io import StringIO
from pathlib import Path

from annotation.core.errors import InvalidInput
from annotation.core.evaluation.finding import Finding, Table
from annotation.core.plots import Kind, Plot, render
from annotation.management.files import write_file


def check_plot_file(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".svg", ".png"):
        raise InvalidInput(f"{path} is neither .svg nor .png. Give the file one of those endings.")


def draw_first_plot(finding: Finding, path: Path) -> None:
    bare = Plot(title=finding.title, kind=Kind.LINES, x_label="Too few to plot", y_label="", x=[], series=[])
    write_file(
        [render(finding.plots[0] if finding.plots else bare, "png" if path.suffix.lower() == ".png" else "svg")], path
    )
    if not finding.plots:
        finding.notes.append(f"There is too little to plot, so {path} holds only the axes.")


def as_text(finding: Finding) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid

    plotted = [
        Table(plot.title, [plot.x_label, *(series.name for series in plot.series)], [[x, *c] for x, c in plot.rows])
        for plot in finding.plots
    ]
    text = StringIO()
    # Names and problems are users' text, not markup.
    console = Console(file=text, width=200, markup=False, emoji=False, highlight=False, soft_wrap=False)
    for table in (*plotted, *finding.tables):
        grid = Grid(*table.header, title=table.title, title_justify="left", box=box.SIMPLE_HEAD)
        for row in table.rows:
            grid.add_row(*row)
        console.print(grid)
    return "\n".join([finding.summary, finding.basis, "", *map(str.rstrip, text.getvalue().splitlines())]).rstrip()
