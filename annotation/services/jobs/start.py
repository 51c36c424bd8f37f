"""Checks what can be checked at once, then hands the work to a worker."""

from uuid import uuid4

from annotation.core.selection import Plan
from annotation.core.words import GraderName, ModelKind, Role, SourceFilter
from annotation.models import Job, RewardModel, User
from annotation.services.exports import ExportOptions
from annotation.services.importing import ImportOptions
from annotation.services.jobs.table import enqueue
from annotation.services.outcomes import get_problem
from annotation.services.projects import get_project
from annotation.services.reward_models import find_model
from annotation.services.scoring import find_scorer
from annotation.services.snapshots import check_new_snapshot
from annotation.services.training import check_new_model
from annotation.services.uploads import get_upload


def start_import(*, actor: User, slug: str, upload_id: int, options: ImportOptions) -> Job:
    upload = get_upload(actor=actor, slug=slug, upload_id=upload_id)
    return enqueue(upload.project, actor, "import", upload_id=upload_id, options=options)


def start_round(*, actor: User, slug: str, plan: Plan) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    if plan.model:
        find_model(project, plan.model)
    return enqueue(project, actor, "select", plan=plan)


def start_training(
    *,
    actor: User,
    slug: str,
    name: str,
    kind: ModelKind = ModelKind.PRM,
    backend: str = "builtin",
    source: SourceFilter | None = None,
    seed: int = 0,
    make_current: bool = False,
) -> Job:
    """The job trains the model and scores the pool with it."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_new_model(RewardModel(project=project, name=name, kind=kind, backend=backend))
    arguments = {"name": name, "kind": kind, "backend": backend, "source": source, "seed": seed}
    return enqueue(project, actor, "train", **arguments, make_current=make_current)


def start_scoring(*, actor: User, slug: str, name: str) -> Job:
    return enqueue(find_scorer(actor=actor, slug=slug, name=name).project, actor, "score", name=name)


def start_correction(*, actor: User, slug: str, problem_id: int, answer: str | None) -> Job:
    problem = get_problem(actor=actor, slug=slug, problem_id=problem_id)
    return enqueue(problem.project, actor, "correct", problem_id=problem_id, answer=answer)


def start_regrading(*, actor: User, slug: str, grader: GraderName | None = None) -> Job:
    return enqueue(get_project(actor=actor, slug=slug, need=Role.ADMIN), actor, "regrade", grader=grader)


def start_snapshot(*, actor: User, slug: str, name: str, format: str, options: ExportOptions) -> Job:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    check_new_snapshot(project, name, format)
    return enqueue(project, actor, "snapshot", name=name, format=format, options=options, key=uuid4())
