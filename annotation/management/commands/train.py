from argparse import ArgumentParser
from typing import Any

from annotation.core.words import ModelKind, SourceFilter
from annotation.management.base import ProjectCommand, add_word, progress_bar
from annotation.ml.backends import BACKEND_NAMES
from annotation.services.access import CONSOLE
from annotation.services.reward_models import make_current
from annotation.services.training import train_model


class Command(ProjectCommand):
    help = "Train a reward model on the train split."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", required=True, help="The new model's name.")
        add_word(parser, "--kind", ModelKind, "From step labels, or from final answers.", default=ModelKind.PRM)
        parser.add_argument("--backend", default="builtin", help=f"One of: {', '.join(BACKEND_NAMES)}.")
        add_word(parser, "--source", SourceFilter, "Whose labels. By default, the project's setting.")
        parser.add_argument("--seed", type=int, default=0, metavar="N")
        parser.add_argument("--make-current", action="store_true", help="The next rounds come from this model.")

    def handle(self, *args: Any, **options: Any) -> None:
        slug, name = options["project"], options["name"]
        wanted = {key: options[key] for key in ("kind", "backend", "source", "seed")}
        with progress_bar() as progress:
            trained = train_model(actor=CONSOLE, slug=slug, name=name, progress=progress, **wanted)
        if options["make_current"]:
            make_current(actor=CONSOLE, slug=slug, name=name)
        figures = [f"  {key.replace('_', ' ')}: {value}" for key, value in trained["figures"].items()]
        self.report(options, trained, "\n".join([f"Trained {name}.", *figures]))
