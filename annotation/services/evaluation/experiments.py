"""Runs one experiment, or all of them."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from annotation.core.errors import NotFound
from annotation.core.evaluation.finding import Finding
from annotation.core.progress import Progress, silent
from annotation.core.vocabulary import Role
from annotation.models import Job, Project, User
from annotation.models.jobs import JobState
from annotation.services.access import Actor, get_project
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.jobs.queue import enqueue, list_jobs
from annotation.services.reward_models.catalogue import find_model


@dataclass(frozen=True, slots=True)
class Experiment:
    name: str
    title: str
    question: str
    # The fields of `EvaluationOptions` that it reads.
    options: tuple[str, ...]

    def run(self, project: Project, options: EvaluationOptions, progress: Progress) -> Finding:
        # Imported here, because only an evaluation should wait for the numerical libraries.
        module = import_module(f"annotation.services.evaluation.{self.name.replace('-', '_')}")
        finding: Finding = module.run(project, options, progress)
        return finding


EXPERIMENTS = {
    experiment.name: experiment
    for experiment in (
        Experiment(
            "best-of-n",
            "Best of N",
            "How often does the model pick a correct solution among N, beside a majority vote?",
            ("model", "orm", "split", "n", "by", "seed"),
        ),
        Experiment(
            "first-error",
            "First error",
            "Does the model name the same first error as the labels, and is it getting better?",
            ("model", "split", "threshold", "seed"),
        ),
        Experiment(
            "supervision",
            "Process against outcome supervision",
            "Do step labels teach the same model more than a verdict on the whole solution, or its final answer?",
            ("teacher", "threshold", "split", "n", "seed"),
        ),
        Experiment(
            "label-efficiency",
            "Label efficiency",
            "Does picking solutions by score save labels, beside picking them at random?",
            ("teacher", "threshold", "seeds", "seed"),
        ),
        Experiment(
            "wrong-reasoning",
            "Right answer, wrong reasoning",
            "How often does a correct final answer rest on a wrong step?",
            ("model", "seed"),
        ),
        Experiment(
            "assist",
            "Assisted labelling",
            "How much of the work that people did here would a campaign have saved?",
            ("max_error", "ask", "confidence", "models", "seeds", "seed"),
        ),
    )
}


def find_experiment(name: str) -> Experiment:
    if name not in EXPERIMENTS:
        raise NotFound(f'There is no experiment "{name}". Choose one of: {", ".join(EXPERIMENTS)}.')
    return EXPERIMENTS[name]


def evaluate(
    *, actor: Actor, slug: str, name: str, options: EvaluationOptions, progress: Progress = silent
) -> dict[str, Any]:
    """`Finding.to_json` of the result."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    return find_experiment(name).run(project, options, progress).to_json()


def start_evaluation(*, actor: User, slug: str, name: str, options: EvaluationOptions) -> Job:
    project = checked_project(actor, slug, options)
    return enqueue(project, actor, "evaluate", name=find_experiment(name).name, options=options)


def latest_evaluation(*, actor: Actor, slug: str, name: str) -> Job | None:
    return list_jobs(actor=actor, slug=slug).filter(kind="evaluate", arguments__name=name, state=JobState.DONE).first()


def checked_project(actor: Actor, slug: str, options: EvaluationOptions) -> Project:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    for name in filter(None, (options.model, options.orm, options.teacher)):
        find_model(project, name)
    return project
