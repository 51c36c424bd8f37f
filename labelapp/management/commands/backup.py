import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from labelapp.backup.making import make_backup, nothing_to_back_up
from labelapp.database import never_started, running_database


class Command(BaseCommand):
    help = "Write the database and the stored files into one file. People can go on labelling."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help="The file to write. It replaces an older backup.")
        parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if never_started():
            raise nothing_to_back_up()
        with running_database():
            manifest = make_backup(path)
        files, size = len(manifest.files or {}), path.stat().st_size
        if options["json"]:
            self.stdout.write(json.dumps({"path": str(path), "bytes": size, "files": files}))
        else:
            self.stdout.write(f"Wrote {path} ({size / 1e6:,.1f} MB): the database, and stored files: {files:,}.")
