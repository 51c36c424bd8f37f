"""How the panel and each of its members agree with people, for a page or a terminal."""

from annotation.core.assist import Agreement, PanelFigures
from annotation.core.evaluation.finding import TOO_FEW, Finding, Table, percent
from annotation.core.nouns import counted
from annotation.core.shares import enough


def panel_finding(name: str, figures: PanelFigures) -> Finding:
    agreement = Table(
        "Agreement with people on whether a step is negative",
        ["Model", "Steps", "Agrees", "Errors found", "False alarms"],
        [_row(each) for each in (figures.panel, *figures.members)],
    )
    calibration = Table(
        "How sure the panel is, and how often it is right",
        ["Its chance of a negative", "Steps", "People rated negative"],
        [
            [f"{band.low:.0%} to {band.high:.0%}", f"{band.steps:,}", _share(band.errors, band.steps)]
            for band in figures.calibration
        ],
    )
    return Finding(
        title="The panel",
        summary=f"{name} combines {counted(len(figures.members), 'model')}, and is fitted on "
        f"{counted(figures.solutions, 'solution')} that people labelled.",
        basis="The panel is judged by fits that left each problem out. A campaign gives people the doubtful steps, so "
        "on its labels every model looks worse than it is on the pool.",
        tables=[agreement, calibration],
        has_intervals=False,
    )


def _row(each: Agreement) -> list[str]:
    shares = (each.agreed, each.steps), (each.found, each.errors), (each.false_alarms, each.steps - each.errors)
    return [each.name, f"{each.steps:,}", *(_share(count, total) for count, total in shares)]


def _share(count: int, total: int) -> str:
    return percent(count / total) if enough(total) else TOO_FEW
