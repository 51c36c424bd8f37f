from argparse import ArgumentParser
from typing import Any

from annotation.core.options import options_of
from annotation.core.training import NewModel, Recipe
from annotation.management.base import ProjectCommand, progress_bar
from annotation.management.options import add_options
from annotation.services.access import CONSOLE
from annotation.services.reward_models.catalogue import make_current
from annotation.services.reward_models.training import train_model


class Command(ProjectCommand):
    help = "Train a reward model on the train split."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_options(parser, options_of(NewModel, Recipe))

    def handle(self, *args: Any, **options: Any) -> None:
        slug, name, recipe = options["project"], options["name"], Recipe.read(options)
        with progress_bar() as progress:
            trained = train_model(actor=CONSOLE, slug=slug, name=name, recipe=recipe, progress=progress)
        if options["make_current"]:
            make_current(actor=CONSOLE, slug=slug, name=name)
        figures = [f"  {key.replace('_', ' ')}: {value}" for key, value in trained["figures"].items()]
        self.report(options, trained, "\n".join([f"Trained {name}.", *figures]))
