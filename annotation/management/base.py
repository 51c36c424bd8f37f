"""What the commands share: results on stdout, progress and warnings on stderr."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, _ActionsContainer
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import msgspec
from django.core.management import BaseCommand

from annotation.core.errors import InvalidInput
from annotation.core.options import InvalidOption
from annotation.core.progress import Progress, silent


class OptionsCommand(BaseCommand):
    """Names the flag when an option is refused."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except InvalidOption as error:
            raise InvalidInput(error.worded(lambda name: flag_of(name) if name in options else name)) from error


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


class ProjectCommand(OptionsCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG", help="The project's short name.")
        parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")

    def report(self, options: Mapping[str, Any], result: Any, text: str, notes: Iterable[str] = ()) -> None:
        for note in notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(msgspec.json.encode(result).decode() if options["json"] else text)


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


def add_word(parser: _ActionsContainer, flag: str, words: type[StrEnum], help: str, **options: Any) -> None:
    """An option that takes a word from one of the closed vocabularies."""

    def word(text: str) -> StrEnum:
        if text not in list(words):
            raise ArgumentTypeError(f'"{text}" is not one of: {", ".join(words)}')
        return words(text)

    parser.add_argument(flag, type=word, metavar="|".join(words), help=help, **options)
