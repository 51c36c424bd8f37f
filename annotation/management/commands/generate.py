from argparse import ArgumentParser
from typing import Any

from annotation.core.options import options_of
from annotation.management.base import ProjectCommand, progress_bar
from annotation.management.sampling import add_sampling
from annotation.ml.sampling import Run, SolutionPlan
from annotation.services.access import CONSOLE
from annotation.services.generation.solutions import generate_solutions


class Command(ProjectCommand):
    help = "Sample solutions from a generator. The same command again asks only for what is missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_sampling(parser, options_of(SolutionPlan, Run))

    def handle(self, *args: Any, **options: Any) -> None:
        plan = SolutionPlan.read(options)
        with progress_bar() as progress:
            result = generate_solutions(
                actor=CONSOLE, slug=options["project"], plan=plan, budget=options["budget"], progress=progress
            )
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in result.outcomes.items())
        text = (
            f"Samples: {result.samples:,} new, {result.earlier:,} from before, {result.missing:,} missing. "
            f"Requests: {result.requests:,}. Solutions added: {result.solutions:,}."
        )
        self.report(options, result, f"{text} Outcomes of the samples: {outcomes}." if outcomes else text, result.notes)
