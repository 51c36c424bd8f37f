from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.core.errors import InvalidInput
from annotation.core.evaluation.finding import Finding
from annotation.core.options import options_of
from annotation.management.base import ProjectCommand, flag_of, progress_bar
from annotation.management.files import write_file
from annotation.management.findings import as_text, check_plot_file, draw_first_plot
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
                raise InvalidInput(
                    f"{name} has no use for {flag_of(option)}. It takes: {', '.join(map(flag_of, taken))}."
                )
        check_plot_file(plot)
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
            draw_first_plot(finding, plot)
        self.report(options, result, as_text(finding), finding.notes)
