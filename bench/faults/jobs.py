"""An admin who starts jobs, and knows what each should add."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from bench.faults.clients import Caller
from bench.scale.pool import records

# People label in the first. The second does not grow, so that training takes as long at the end as at the start.
# The third takes so long to score that an idle worker is called in to help.
WORK, MODELS, LARGE = "work", "models", "large"
# One to download, and one whose rounds are closed.
BULKY, CLOSING = "bulky", "closing"
OVERLAP = 2


@dataclass(frozen=True)
class File:
    # Each of its problems begins "Problem NUMBER-".
    number: int
    content: bytes = field(repr=False)
    # Its solutions, their occurrences and scores, and its labels.
    counts: tuple[int, int, int, int]


def make_file(number: int, solutions: int, *, labelled: float) -> File:
    lines = list(records(solutions, labelled=labelled, seed=number))
    labels = sum(len(review["ratings"]) for line in lines for review in line.get("reviews", ()))
    content = b"".join(msgspec.json.encode(line) + b"\n" for line in lines)
    return File(number, content, (solutions, solutions, solutions, labels))


@dataclass
class Admin:
    caller: Caller
    # By job: its kind, and for an import its file.
    jobs: dict[int, str] = field(default_factory=dict)
    files: dict[int, File] = field(default_factory=dict)
    # The jobs that met a full disk, and so may fail.
    starved: set[int] = field(default_factory=set)

    def start_import(self, file: File, project: str = WORK) -> int:
        job = self.start("import", project, "imports", files={"file": (f"{file.number}.jsonl", file.content)})
        self.files[job] = file
        return job

    def start_round(self, size: int) -> int:
        plan = {"size": size, "overlap": OVERLAP, "per_problem": 10, "seed": len(self.jobs)}
        return self.start("select", WORK, "rounds", json=plan)

    def start_snapshot(self) -> int:
        return self.start("snapshot", WORK, "snapshots", json={"name": f"s{len(self.jobs)}", "format": "native"})

    def start_training(self, project: str = MODELS) -> int:
        return self.start("train", project, "models", json={"name": f"m{len(self.jobs)}"})

    def start(self, kind: str, project: str, route: str, **options: Any) -> int:
        job: int = self.caller.call("POST", f"projects/{project}/{route}/", **options).json()["job"]
        self.jobs[job] = kind
        return job
