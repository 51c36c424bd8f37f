from argparse import ArgumentParser
from typing import Any

from annotation.management.base import ProjectCommand, progress_bar
from annotation.services.access import CONSOLE
from annotation.services.reward_models import make_current
from annotation.services.scoring import score_pool


class Command(ProjectCommand):
    help = "Score the solutions that a model has not scored yet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--model", required=True, metavar="NAME")
        parser.add_argument("--make-current", action="store_true", help="The next rounds come from this model.")

    def handle(self, *args: Any, **options: Any) -> None:
        slug, name = options["project"], options["model"]
        with progress_bar() as progress:
            scored = score_pool(actor=CONSOLE, slug=slug, name=name, progress=progress)
        if options["make_current"]:
            make_current(actor=CONSOLE, slug=slug, name=name)
        self.report(options, scored, f"{name} scored {scored['scored']:,} solutions.")
