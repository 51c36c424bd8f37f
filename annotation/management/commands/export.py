from argparse import ArgumentParser
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any

from annotation.core.errors import InvalidInput
from annotation.core.formats import NEUTRAL_RULES, WRITERS
from annotation.core.words import SourceFilter
from annotation.management.base import ProjectCommand, add_word, given
from annotation.management.files import write_output
from annotation.services.access import CONSOLE
from annotation.services.exports import EXPORT_HELP, SPLIT_CHOICES, ExportOptions, export_project


class Command(ProjectCommand):
    help = "Write a project's solutions and labels, from one consistent snapshot."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", required=True, help=f"One of: {', '.join(WRITERS)}.")
        parser.add_argument("--output", type=Path, metavar="PATH", help="By default, standard output.")
        parser.add_argument("--split", choices=SPLIT_CHOICES, help=EXPORT_HELP["split"])
        add_word(parser, "--source", SourceFilter, EXPORT_HELP["source"])
        parser.add_argument("--round", type=int, metavar="N", help=EXPORT_HELP["round"])
        parser.add_argument("--annotator", metavar="NAME", help=EXPORT_HELP["annotator"])
        parser.add_argument("--since", type=date.fromisoformat, metavar="YYYY-MM-DD", help=EXPORT_HELP["since"])
        parser.add_argument("--until", type=date.fromisoformat, metavar="YYYY-MM-DD", help=EXPORT_HELP["until"])
        parser.add_argument("--unfinished", action="store_true", help=EXPORT_HELP["unfinished"])
        parser.add_argument("--neutral", choices=NEUTRAL_RULES, help=EXPORT_HELP["neutral"])

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["output"]
        if options["json"] and not path:
            raise InvalidInput("The export and the --json result would both go to standard output. Add --output PATH.")
        wanted = ExportOptions(**given(options, ExportOptions))
        export = export_project(actor=CONSOLE, slug=options["project"], format=options["format"], options=wanted)
        with closing(export.chunks):
            write_output(export.chunks, path, export.writer)
        for note in export.notes:
            self.stderr.write(note, style_func=str)
        if path:
            self.report(options, {"output": str(path)}, f"Wrote {path}.")
