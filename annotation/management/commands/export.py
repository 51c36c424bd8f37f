from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from annotation.core.options import options_of
from annotation.formats import WRITERS
from annotation.management.base import ProjectCommand
from annotation.management.files import check_one_output, write_output
from annotation.management.options import add_options
from annotation.services.access import CONSOLE
from annotation.services.datasets.exports import ExportOptions, export_project


class Command(ProjectCommand):
    help = "Write a project's solutions and labels, from one consistent snapshot."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", required=True, help=f"One of: {', '.join(WRITERS)}.")
        parser.add_argument("--output", type=Path, metavar="PATH", help="By default, standard output.")
        add_options(parser, options_of(ExportOptions))

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["output"]
        check_one_output(options)
        wanted = ExportOptions.read(options)
        export = export_project(actor=CONSOLE, slug=options["project"], format=options["format"], options=wanted)
        with closing(export.chunks):
            write_output(export.chunks, path, export.writer)
        for note in export.notes:
            self.stderr.write(note, style_func=str)
        if path:
            self.report(options, {"output": str(path)}, f"Wrote {path}.")
