from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from annotation.core.assist import Goal, PanelFigures
from annotation.core.errors import InvalidInput
from annotation.core.evaluation.finding import Finding
from annotation.core.nouns import counted
from annotation.core.options import options_of
from annotation.management.base import ProjectCommand, flag_of, progress_bar
from annotation.management.findings import as_text, check_plot_file, draw_first_plot
from annotation.management.options import add_options
from annotation.services.access import CONSOLE
from annotation.services.assist import control
from annotation.services.assist.panel_report import panel_finding
from annotation.services.assist.status import Status, get_status

_OPTIONS = options_of(Goal)
# What each action takes.
_TAKES = {
    "start": tuple(_OPTIONS),
    **dict.fromkeys(("status", "advance", "stop"), ()),
    "forecast": ("max_error", "confidence", "ask", "models", "plot"),
    "panel": ("models",),
}


class Command(ProjectCommand):
    help = "Have people label what the models doubt, until a random audit certifies the error of the whole pool."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "action",
            choices=list(_TAKES),
            help="advance does at once what beat would do next. forecast estimates people's work before a start. "
            "panel stores the combined models as a PRM, and shows how each agrees with people.",
        )
        super().add_arguments(parser)
        add_options(parser, _OPTIONS)
        parser.add_argument("--plot", type=Path, metavar="FILE", help="Draw the forecast, as .svg or .png.")

    def handle(self, *args: Any, **options: Any) -> None:
        action, slug, plot = options["action"], options["project"], options["plot"]
        for name in (*_OPTIONS, "plot"):
            if options[name] is not None and name not in _TAKES[action]:
                raise InvalidInput(f"assist {action} has no use for {flag_of(name)}. Leave it out.")
        check_plot_file(plot)
        goal = Goal.read(options)
        result: Any
        with progress_bar() as progress:
            match action:
                case "start":
                    result = control.start_campaign(actor=CONSOLE, slug=slug, goal=goal, progress=progress)
                case "advance":
                    result = control.advance_campaign(actor=CONSOLE, slug=slug, progress=progress)
                case "stop":
                    result = control.stop_campaign(actor=CONSOLE, slug=slug)
                case "status":
                    result = get_status(actor=CONSOLE, slug=slug)
                case "forecast":
                    result = control.forecast_work(actor=CONSOLE, slug=slug, goal=goal, progress=progress)
                case "panel":
                    result = control.fit_panel(actor=CONSOLE, slug=slug, models=goal.models, progress=progress)
        if isinstance(result, Status):
            self.report(options, result, "\n".join(_lines(result)), result.notes)
            return
        if action == "panel":
            finding = panel_finding(result["model"], msgspec.convert(result["figures"], PanelFigures))
        else:
            finding = Finding.from_json(result)
        if plot:
            draw_first_plot(finding, plot)
        self.report(options, result, as_text(finding), finding.notes)


def _lines(status: Status) -> list[str]:
    if status.certificate:
        return [status.summary, *status.certificate.assumptions]
    lines = [
        status.summary,
        f"People have rated {counted(status.people.steps, 'step')} of {counted(status.people.solutions, 'solution')}.",
    ]
    if status.is_running:
        more = (
            "" if status.steps_to_come is None else f", and about {counted(status.steps_to_come, 'rating')} after that"
        )
        lines.append(f"In the queue: {counted(status.pending, 'solution')}{more}.")
    return lines
