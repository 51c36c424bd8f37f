"""All experiments, with the dataset's counts and agreement, in one HTML file that needs nothing else."""

from pathlib import Path
from typing import Any

import msgspec
from django.contrib.staticfiles import finders
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from annotation.core.errors import NotFound
from annotation.core.evaluation.finding import TOO_FEW, Finding, Table, decimal, percent
from annotation.core.nouns import counted
from annotation.core.progress import Progress, part, silent
from annotation.core.shares import enough
from annotation.models import Job, Project, User
from annotation.models.jobs import JobState
from annotation.queries.campaigns import certificate_of, latest_campaign
from annotation.queries.progress import project_progress
from annotation.services import audit
from annotation.services.access import Actor
from annotation.services.adjudication.agreement import get_agreement
from annotation.services.evaluation.experiments import EXPERIMENTS, checked_project
from annotation.services.evaluation.inputs import MissingData
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.jobs.queue import enqueue, list_jobs


def make_report(*, actor: Actor, slug: str, options: EvaluationOptions, progress: Progress = silent) -> dict[str, Any]:
    """What `report_html` takes. A part whose data is missing says what to import or label."""
    project = checked_project(actor, slug, options)
    parts = {"dataset": _dataset(project), "agreement": _agreement(actor, slug, options.seed)}
    if certificate := certificate_of(latest_campaign(project)):
        parts["certificate"] = Finding(
            title="Certificate",
            summary=certificate.claim,
            notes=certificate.assumptions,
            figures={"certificate": msgspec.to_builtins(certificate)},
        )
    for index, experiment in enumerate(EXPERIMENTS.values()):
        share = part(progress, index / len(EXPERIMENTS), (index + 1) / len(EXPERIMENTS))
        try:
            parts[experiment.name] = experiment.run(project, options, share)
        except MissingData as error:
            parts[experiment.name] = Finding(title=experiment.title, summary=str(error), figures={"missing": True})
    audit.record(project, actor, "report.made")
    return {
        "project": project.name,
        "made_on": timezone.now().date().isoformat(),
        "parts": [{"name": name, **finding.to_json()} for name, finding in parts.items()],
    }


def report_html(report: dict[str, Any]) -> str:
    styles = "".join(Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8") for name in ("app", "insight"))
    findings = [Finding.from_json(each) for each in report["parts"]]
    return render_to_string("evaluation/report.html", {**report, "findings": findings, "styles": styles})


def start_report(*, actor: User, slug: str, options: EvaluationOptions) -> Job:
    return enqueue(checked_project(actor, slug, options), actor, "evaluation-report", options=options)


def list_reports(*, actor: Actor, slug: str) -> QuerySet[Job]:
    """The finished ones, newest first."""
    return list_jobs(actor=actor, slug=slug).filter(kind="evaluation-report", state=JobState.DONE)


def finished_report(*, actor: Actor, slug: str, job_id: int) -> str:
    job = list_reports(actor=actor, slug=slug).filter(pk=job_id).first()
    if job is None or job.result is None:
        raise NotFound(f"Job {job_id} is no finished report of this project. Wait for it, or start a new one.")
    return report_html(job.result)


def _dataset(project: Project) -> Finding:
    counts = project_progress(project)
    figures = {
        "problems": counts.problems,
        "held-out problems": counts.test_problems,
        "distinct solutions": counts.solutions,
        **{f"with the outcome {name}": count for name, count in counts.outcomes.items()},
        "human reviews": counts.reviews["human"],
        "model-labelled reviews": counts.reviews["model"],
        **{f"{name} labels": count for name, count in counts.labels.items()},
    }
    return Finding(
        title="The dataset",
        summary=f"{counted(counts.solutions, 'solution')} of {counted(counts.problems, 'problem')}, with "
        f"{counts.reviews['human']:,} human and {counted(counts.reviews['model'], 'model-labelled review')}.",
        tables=[Table("Counts", ["What", "Count"], [[name.capitalize(), f"{n:,}"] for name, n in figures.items()])],
        figures={"counts": figures},
    )


def _agreement(actor: Actor, slug: str, seed: int) -> Finding:
    figures = get_agreement(actor=actor, slug=slug, seed=seed).project
    if not figures.solutions:
        summary = "No solution was reviewed by two people. Pick a round with an overlap of 2 or more."
        return Finding(title="Agreement", summary=summary, figures={"missing": True})
    measures = (
        ("Krippendorff's alpha, three ratings", figures.alpha, decimal, "steps"),
        ("Krippendorff's alpha, negative or not", figures.alpha_binary, decimal, "steps"),
        ("Same first error", figures.exact, percent, "pairs of reviews"),
        ("First error within one step", figures.within_one, percent, "pairs of reviews"),
    )
    rows = [
        [
            name,
            show(e.value, None if e.low is None or e.high is None else (e.low, e.high))
            if enough(figures.solutions, e.count)
            else TOO_FEW,
            f"{e.count:,} {unit}",
        ]
        for name, e, show, unit in measures
    ]
    return Finding(
        title="Agreement",
        summary=f"More than one person reviewed {counted(figures.solutions, 'solution')}.",
        basis=f"Human reviews; intervals over solutions; seed {seed}.",
        tables=[Table("Between people", ["Measure", "Value", "Over"], rows)],
        figures={"solutions": figures.solutions, "alpha": figures.alpha.value, "exact": figures.exact.value},
    )
