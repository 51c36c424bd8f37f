from argparse import ArgumentParser
from collections import Counter
from typing import Any

from annotation.core.selection import PLAN_HELP, STRATEGIES, Plan
from annotation.core.words import Split
from annotation.management.base import ProjectCommand, add_word, given, progress_bar
from annotation.services.access import CONSOLE
from annotation.services.rounds import pick_round


class Command(ProjectCommand):
    help = "Pick a round of solutions for people to label."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        defaults = Plan(size=1)
        explained = {name: f"{text} Default: {getattr(defaults, name)}." for name, text in PLAN_HELP.items()}
        parser.add_argument("--size", type=int, required=True, metavar="N", help=PLAN_HELP["size"])
        parser.add_argument("--strategy", choices=STRATEGIES, help=explained["strategy"])
        parser.add_argument("--model", metavar="NAME", help=PLAN_HELP["model"])
        parser.add_argument("--per-problem", type=int, metavar="K", help=explained["per_problem"])
        parser.add_argument("--right-share", type=float, metavar="F", help=explained["right_share"])
        parser.add_argument("--control", type=float, metavar="F", help=explained["control"])
        parser.add_argument("--overlap", type=int, metavar="K", help=explained["overlap"])
        parser.add_argument("--overlap-share", type=float, metavar="F", help=explained["overlap_share"])
        add_word(parser, "--split", Split, PLAN_HELP["split"])
        parser.add_argument("--seed", type=int, metavar="N", help=PLAN_HELP["seed"])

    def handle(self, *args: Any, **options: Any) -> None:
        plan = Plan(**given(options, Plan))
        with progress_bar() as progress:
            picked = pick_round(actor=CONSOLE, slug=options["project"], plan=plan, progress=progress)
        reasons = Counter(item["reason"] for item in picked["items"])
        mix = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        self.report(options, picked, f"Round {picked['round']}: {mix} (seed {picked['seed']}).", picked["notes"])
