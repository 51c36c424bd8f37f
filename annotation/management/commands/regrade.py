from argparse import ArgumentParser
from typing import Any

from annotation.core.nouns import counted
from annotation.core.vocabulary import GraderName
from annotation.management.base import ProjectCommand, add_word, progress_bar
from annotation.services.access import CONSOLE
from annotation.services.datasets.outcomes import change_grader


class Command(ProjectCommand):
    help = "Grade a project's final answers again, perhaps with another grader. Overruled outcomes stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_word(parser, "--grader", GraderName, "The project's grader from now on. By default, the present one.")

    def handle(self, *args: Any, **options: Any) -> None:
        with progress_bar() as progress:
            done = change_grader(actor=CONSOLE, slug=options["project"], grader=options["grader"], progress=progress)
        changed = f"{counted(done.final_answers, 'final answer')} and {counted(done.outcomes, 'outcome')} changed"
        self.report(options, done, f'Graded with "{done.grader}": {changed}.')
