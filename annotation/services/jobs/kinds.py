"""What each kind of job does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from annotation.services.outcomes import change_grader, correct_answer
from annotation.services.rounds import pick_round
from annotation.services.scoring import score_pool
from annotation.services.snapshots import freeze_snapshot
from annotation.services.training import train_and_score
from annotation.services.uploads import import_upload


@dataclass(frozen=True, slots=True)
class Kind:
    title: str
    # A service that takes `actor`, `slug`, `progress` and the job's arguments, typed by its annotations.
    work: Callable[..., Any]
    # The work and the job's end are one transaction, so that it takes effect exactly once.
    # Work that is not atomic keeps what it has done, and must be safe to run again.
    atomic: bool = True


KINDS = {
    "import": Kind("Import a file", import_upload),
    "select": Kind("Pick a round", pick_round),
    "train": Kind("Train a model", train_and_score),
    "score": Kind("Score the pool", score_pool, atomic=False),
    "correct": Kind("Correct a reference answer", correct_answer),
    "regrade": Kind("Regrade the pool", change_grader),
    # Its export needs a transaction of its own.
    "snapshot": Kind("Freeze a snapshot", freeze_snapshot, atomic=False),
}
