from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from annotation.core.vocabulary import ModelKind, SourceFilter
from annotation.management.base import ProjectCommand, add_word, given, progress_bar
from annotation.services.access import CONSOLE
from annotation.services.reward_models.catalogue import make_current
from annotation.services.reward_models.training import RECIPE_HELP, Recipe, train_model


class Command(ProjectCommand):
    help = "Train a reward model on the train split."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", required=True, help="The new model's name.")
        add_word(parser, "--kind", ModelKind, RECIPE_HELP["kind"])
        parser.add_argument("--backend", metavar="NAME", help=RECIPE_HELP["backend"])
        parser.add_argument("--provider", metavar="NAME", help=RECIPE_HELP["provider"])
        add_word(parser, "--source", SourceFilter, RECIPE_HELP["source"])
        parser.add_argument("--seed", type=int, metavar="N", help=RECIPE_HELP["seed"])
        parser.add_argument("--prefix-once", action=BooleanOptionalAction, help=RECIPE_HELP["prefix_once"])
        parser.add_argument("--reweight", action="store_true", help=RECIPE_HELP["reweight"])
        parser.add_argument("--validation-share", type=float, metavar="F", help=RECIPE_HELP["validation_share"])
        parser.add_argument("--epochs", type=int, metavar="N", help=RECIPE_HELP["epochs"])
        parser.add_argument("--learning-rate", type=float, metavar="F", help=RECIPE_HELP["learning_rate"])
        parser.add_argument("--batch-size", type=int, metavar="N", help=RECIPE_HELP["batch_size"])
        parser.add_argument("--make-current", action="store_true", help="The next rounds come from this model.")

    def handle(self, *args: Any, **options: Any) -> None:
        slug, name, recipe = options["project"], options["name"], Recipe(**given(options, Recipe))
        with progress_bar() as progress:
            trained = train_model(actor=CONSOLE, slug=slug, name=name, recipe=recipe, progress=progress)
        if options["make_current"]:
            make_current(actor=CONSOLE, slug=slug, name=name)
        figures = [f"  {key.replace('_', ' ')}: {value}" for key, value in trained["figures"].items()]
        self.report(options, trained, "\n".join([f"Trained {name}.", *figures]))
