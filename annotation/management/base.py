"""What the commands share: results on stdout, progress and warnings on stderr."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from enum import StrEnum
from typing import Any

import msgspec
from django.core.management import BaseCommand

from annotation.core.progress import Progress, silent


class ProjectCommand(BaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG", help="The project's short name.")
        parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")

    def report(self, options: Mapping[str, Any], result: Any, text: str, notes: Iterable[str] = ()) -> None:
        for note in notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(msgspec.json.encode(result).decode() if options["json"] else text)


def given(options: Mapping[str, Any], shape: Any) -> dict[str, Any]:
    """The options that were given and are fields of the dataclass `shape`, so that its defaults hold for the rest."""
    return {field.name: options[field.name] for field in fields(shape) if options.get(field.name) is not None}


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    # Only a terminal needs it, and it is slow to import.
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, stage: bar.update(task, completed=share, description=escape(stage))


def add_word(parser: ArgumentParser, flag: str, words: type[StrEnum], help: str, **options: Any) -> None:
    """An option that takes a word from one of the closed vocabularies."""

    def word(text: str) -> StrEnum:
        if text not in list(words):
            raise ArgumentTypeError(f'"{text}" is not one of: {", ".join(words)}')
        return words(text)

    parser.add_argument(flag, type=word, metavar="|".join(words), help=help, **options)
