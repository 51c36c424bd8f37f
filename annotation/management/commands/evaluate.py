from argparse import ArgumentParser
from io import StringIO
from pathlib import Path
from typing import Any

from annotation.core.errors import InvalidInput
from annotation.core.evaluation.finding import Finding, Table
from annotation.core.options import options_of
from annotation.core.plots import Kind, Plot, render
from annotation.management.base import ProjectCommand, progress_bar
from annotation.management.files import write_file
from annotation.management.options import add_options
from annotation.services.access import CONSOLE
from annotation.services.evaluation.experiments import EXPERIMENTS, evaluate
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.report import make_report, report_html

_OPTIONS = options_of(EvaluationOptions)


class Command(ProjectCommand):
    help = "Run one of the paper's experiments on a project, or write them all into one HTML report."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("experiment", choices=[*EXPERIMENTS, "report"])
        super().add_arguments(parser)
        add_options(parser, _OPTIONS)
        parser.add_argument("--plot", type=Path, metavar="FILE", help="Draw the first plot, as .svg or .png.")
        parser.add_argument("--output", type=Path, metavar="FILE", help="The report. By default, SLUG-report.html.")

    def handle(self, *args: Any, **options: Any) -> None:
        name, slug, plot = options["experiment"], options["project"], options["plot"]
        taken = (*EXPERIMENTS[name].options, "plot") if name in EXPERIMENTS else (*_OPTIONS, "output")
        for option in (*_OPTIONS, "plot", "output"):
            if options[option] is not None and option not in taken:
                raise InvalidInput(f"{name} has no use for --{option}. It takes: --{', --'.join(taken)}.")
        if plot and plot.suffix.lower() not in (".svg", ".png"):
            raise InvalidInput(f"{plot} is neither .svg nor .png. Give the file one of those endings.")
        wanted = EvaluationOptions.read(options)
        if name == "report":
            with progress_bar() as progress:
                report = make_report(actor=CONSOLE, slug=slug, options=wanted, progress=progress)
            path = options["output"] or Path(f"{slug}-report.html")
            write_file([report_html(report).encode()], path)
            self.report(options, {"output": str(path), **report}, f"Wrote {path}.")
            return
        with progress_bar() as progress:
            result = evaluate(actor=CONSOLE, slug=slug, name=name, options=wanted, progress=progress)
        finding = Finding.from_json(result)
        if plot:
            bare = Plot(title=finding.title, kind=Kind.LINES, x_label="Too few to plot", y_label="", x=[], series=[])
            write_file([render(finding.plots[0] if finding.plots else bare, plot.suffix.lower()[1:])], plot)
            if not finding.plots:
                finding.notes.append(f"There is too little to plot, so {plot} holds only the axes.")
        self.report(options, result, _as_text(finding), finding.notes)


def _as_text(finding: Finding) -> str:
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
