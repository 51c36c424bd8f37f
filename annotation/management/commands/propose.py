from argparse import ArgumentParser
from typing import Any

from annotation.core.errors import InvalidInput
from annotation.core.options import options_of
from annotation.management.base import ProjectCommand, progress_bar
from annotation.management.sampling import add_sampling
from annotation.ml.sampling import StepPlan, StepRun, Supply
from annotation.services.access import CONSOLE
from annotation.services.generation import steps


class Command(ProjectCommand):
    help = "Sample alternative or next steps for the waiting items, once or from now on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_sampling(parser, options_of(StepPlan, StepRun, Supply))
        standing = parser.add_mutually_exclusive_group()
        standing.add_argument("--keep-ready", action="store_true", help="Have the workers keep steps ready instead.")
        standing.add_argument("--stop", action="store_true", help="Stop keeping steps ready.")

    def handle(self, *args: Any, **options: Any) -> None:
        slug = options["project"]
        once, standing = StepRun.given(options), Supply.given(options)
        if once if options["keep_ready"] else standing:
            raise InvalidInput("--ahead and --daily-budget go with --keep-ready, and --round and --budget without it.")
        plan = StepPlan.read(options)
        if options["stop"]:
            steps.stop_keeping_steps_ready(actor=CONSOLE, slug=slug)
            self.report(options, {"keep_ready": False}, "No more steps are sampled by themselves.")
        elif options["keep_ready"]:
            supply = steps.keep_steps_ready(actor=CONSOLE, slug=slug, plan=plan, **standing)
            text = f"While labelapp is up, {plan.provider} keeps steps ready. Requests a day: {supply.daily_budget:,}."
            self.report(options, {"keep_ready": True, "daily_budget": supply.daily_budget}, text)
        else:
            with progress_bar() as progress:
                result = steps.propose_steps(actor=CONSOLE, slug=slug, plan=plan, progress=progress, **once)
            text = f"New steps: {result.steps:,}. Waiting items: {result.items:,}. Requests: {result.requests:,}."
            self.report(options, result, text, result.notes)
