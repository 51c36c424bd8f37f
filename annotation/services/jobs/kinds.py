"""What each kind of job does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from django.conf import settings
from django.utils.module_loading import import_string

from annotation.core.progress import Progress
from annotation.models import Job


@dataclass(frozen=True, slots=True)
class Kind:
    title: str
    # It takes `actor`, `slug`, `progress` and the job's arguments, typed by its annotations. By name, because
    # services also start jobs.
    service: str
    # The work and the job's end are one transaction, so that it takes effect exactly once.
    # Work that is not atomic keeps what it has done, and must be safe to run again.
    atomic: bool = True
    # Model work has a queue of its own, so that it cannot hold up imports and exports.
    slow: bool = False
    # A function of the job that gives the model work to do before its transaction, which also makes it slow.
    preparation: str = ""
    # A second job with the same arguments makes something more, so it may be asked for on purpose.
    adds_up: bool = False

    @property
    def work(self) -> Callable[..., Any]:
        return cast(Callable[..., Any], import_string(f"annotation.services.{self.service}"))


KINDS = {
    "import": Kind("Import a file", "datasets.imports.import_upload"),
    "gold": Kind("Import gold items", "gold.importing.import_gold_upload"),
    "select": Kind(
        "Pick a round", "rounds.selection.pick_round", preparation="rounds.selection.scoring_to_do", adds_up=True
    ),
    "train": Kind("Train a model", "reward_models.training.train_and_score", atomic=False, slow=True),
    "score": Kind("Score the pool", "reward_models.scoring.score_pool", atomic=False, slow=True),
    "correct": Kind("Correct a reference answer", "datasets.outcomes.correct_answer"),
    "regrade": Kind("Regrade the pool", "datasets.outcomes.change_grader"),
    # Its export needs a transaction of its own.
    "snapshot": Kind("Freeze a snapshot", "datasets.snapshots.freeze_snapshot", atomic=False),
    "generate": Kind("Generate solutions", "generation.solutions.generate_solutions", atomic=False, slow=True),
    "propose": Kind("Generate candidate steps", "generation.steps.propose_steps", atomic=False, slow=True),
    "synthetic": Kind("Label with a model", "model_labels.teacher.label_with_model", atomic=False, slow=True),
    "evaluate": Kind("Evaluate", "evaluation.experiments.evaluate", atomic=False, slow=True),
    "evaluation-report": Kind("Write the report", "evaluation.report.make_report", atomic=False, slow=True),
    "autopilot": Kind("Autopilot", "autopilot.run_turn", atomic=False, slow=True),
}


def queue_of(job: Job) -> str:
    """Keeps model work apart from the jobs that people wait for."""
    return settings.MODEL_QUEUE if KINDS[job.kind].slow or preparations_of(job) else settings.QUICK_QUEUE


def preparations_of(job: Job) -> list[Callable[[Progress], Any]]:
    name = KINDS[job.kind].preparation
    return import_string(f"annotation.services.{name}")(job) if name else []
