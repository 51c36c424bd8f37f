import json
from dataclasses import asdict
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Check each part of the site, and say how to mend what is wrong. Exits 1 on a fault."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")

    def handle(self, *args: Any, **options: Any) -> None:
        # Imported here, so that listing the commands stays quick.
        from labelapp.doctor import examine

        findings = []
        for finding in examine():
            findings.append(finding)
            if not options["json"]:
                self.stdout.write(f"{finding.state:8} {finding.part:13} {finding.detail}")
                if finding.remedy:
                    self.stdout.write(f"{'':22} {finding.remedy}")
        faulty = dict.fromkeys(finding.part for finding in findings if finding.state == "fault")
        if options["json"]:
            self.stdout.write(json.dumps({"ok": not faulty, "findings": list(map(asdict, findings))}))
        if faulty:
            raise CommandError(f"Something is wrong with: {', '.join(faulty)}.")
