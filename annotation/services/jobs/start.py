"""Checks what can be checked at once, then hands the work to a worker."""

from typing import Any
from uuid import uuid4

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.core.selection import Plan
from annotation.core.words import GraderName, ModelKind, Role
from annotation.models import Job, User
from annotation.services.datasets.exports import ExportOptions
from annotation.services.datasets.importing import ImportOptions
from annotation.services.datasets.outcomes import get_problem
from annotation.services.datasets.snapshots import check_new_snapshot
from annotation.services.datasets.uploads import get_upload, store_upload
from annotation.services.jobs.table import enqueue
from annotation.services.modelling.reward_models import add_model, find_model
from annotation.services.modelling.scoring import find_scorer
from annotation.services.modelling.sent_scores import receiving_model
from annotation.services.modelling.training import Recipe, check_recipe
from annotation.services.projects import get_project


def start_import(*, actor: User, slug: str, upload_id: int, options: ImportOptions) -> Job:
    upload = get_upload(actor=actor, slug=slug, upload_id=upload_id)
    return enqueue(upload.project, actor, "import", upload_id=upload_id, options=options)


def start_round(*, actor: User, slug: str, plan: Plan) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    if plan.model:
        find_model(project, plan.model)
    return enqueue(project, actor, "select", plan=plan)


def start_training(*, actor: User, slug: str, name: str, recipe: Recipe, make_current: bool = False) -> Job:
    """The job trains the model and scores the pool with it."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_recipe(project, name, recipe)
    return enqueue(project, actor, "train", name=name, recipe=recipe, make_current=make_current, key=uuid4())


def start_scoring(*, actor: User, slug: str, name: str) -> Job:
    return enqueue(find_scorer(actor=actor, slug=slug, name=name).project, actor, "score", name=name)


def start_taking_scores(
    *, actor: User, slug: str, name: str, file: "UploadedFile[bytes]", kind: ModelKind | None = None
) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    receiving_model(project, name, kind)
    upload = store_upload(actor=actor, slug=slug, file=file)
    return enqueue(project, actor, "score", name=name, upload_id=upload.pk, kind=kind)


@transaction.atomic
def start_adding_model(*, actor: User, slug: str, name: str, **choice: Any) -> Job:
    """Takes the arguments of `add_model`. The job scores the pool with it."""
    return enqueue(add_model(actor=actor, slug=slug, name=name, **choice).project, actor, "score", name=name)


def start_correction(*, actor: User, slug: str, problem_id: int, answer: str | None) -> Job:
    problem = get_problem(actor=actor, slug=slug, problem_id=problem_id)
    return enqueue(problem.project, actor, "correct", problem_id=problem_id, answer=answer)


def start_regrading(*, actor: User, slug: str, grader: GraderName | None = None) -> Job:
    return enqueue(get_project(actor=actor, slug=slug, need=Role.ADMIN), actor, "regrade", grader=grader)


def start_snapshot(*, actor: User, slug: str, name: str, format: str, options: ExportOptions) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_new_snapshot(project, name, format)
    return enqueue(project, actor, "snapshot", name=name, format=format, options=options, key=uuid4())
