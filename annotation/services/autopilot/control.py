"""What an admin does with the autopilot."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.core.autopilot import Action, Policy
from annotation.core.errors import Conflict
from annotation.core.vocabulary import ModelKind, Role
from annotation.ml.backends import working_backends
from annotation.ml.interfaces import TrainableBackend
from annotation.models.autopilot import Autopilot, Decision
from annotation.models.jobs import JobState
from annotation.models.rounds import RoundState
from annotation.services import audit
from annotation.services.access import Actor, get_project, name_of, user_of
from annotation.services.autopilot.decisions import decide, find_pilot, lock_pilot
from annotation.services.autopilot.queries import awaiting_approval, situation_of
from annotation.services.autopilot.schedule import acting_user
from annotation.services.autopilot.turn import check_backend
from annotation.services.jobs.queue import cancel_job
from annotation.services.providers import provider_names
from annotation.services.rounds.control import update_round


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    enabled: bool
    policy: Policy
    summary: str
    queued: int
    new_reviews: int
    spent: int
    models_trained: int
    # The round that waits for approval.
    paused_round: int | None
    # The turn that is under way.
    job: int | None
    # Why the last turn failed, until one succeeds or an admin saves the settings.
    error: str | None
    retry_at: datetime | None


def get_status(*, actor: Actor, slug: str) -> Status:
    pilot = find_pilot(get_project(actor=actor, slug=slug, need=Role.ADMIN))
    situation, job = situation_of(pilot), pilot.job
    error = job.error if job and job.state == JobState.FAILED else None
    if pilot.failures and not error:
        error = pilot.project.decisions.filter(action=Action.FAILED).latest("pk").reason
    if pilot.enabled and acting_user(pilot) is None:
        error = "The site has no operator in whose name the autopilot could work. Run `labelapp operator`."
    return Status(
        enabled=pilot.enabled,
        policy=situation.policy,
        summary=situation.summary if pilot.enabled else "It trains nothing and picks no round.",
        queued=situation.queued,
        new_reviews=situation.new_reviews,
        spent=situation.spent,
        models_trained=pilot.models_trained,
        paused_round=situation.paused.number if situation.paused and situation.unapproved else None,
        job=job.pk if job and not job.finished else None,
        error=error,
        retry_at=pilot.retry_at,
    )


def list_decisions(*, actor: Actor, slug: str) -> QuerySet[Decision]:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    return project.decisions.select_related("round", "model").order_by("-pk")


def training_choices() -> tuple[list[str], list[str]]:
    """The back ends that can train a PRM, and the providers that they can start from."""
    trainers = {
        name: backend
        for name, backend in working_backends().items()
        if isinstance(backend, TrainableBackend) and ModelKind.PRM in backend.kinds
    }
    return list(trainers), provider_names(
        {backend.provider_kind for backend in trainers.values() if backend.provider_kind}
    )


@transaction.atomic
def update_autopilot(*, actor: Actor, slug: str, enabled: bool | None = None, **settings: Any) -> Status:
    """`settings` are fields of `Policy`; the others keep their values. Switching off cancels a turn under way."""
    pilot = lock_pilot(get_project(actor=actor, slug=slug, need=Role.ADMIN))
    before, policy = asdict(pilot.policy), replace(pilot.policy, **settings)
    if settings or enabled:
        check_backend(pilot.project, policy)
    pilot.settings = asdict(policy)
    if enabled is not False:
        # The admin may have removed the cause of a failure or of an empty pick.
        pilot.failures, pilot.retry_at, pilot.exhausted_at, pilot.started_by = 0, None, "", user_of(actor)
        if pilot.job and pilot.job.state == JobState.FAILED:
            decide(pilot, Action.FAILED, pilot.job.error or "")
            pilot.job = None
    if changes := {name: value for name, value in pilot.settings.items() if value != before[name]}:
        listed = ", ".join(f"{name} to {_in_words(value)}" for name, value in changes.items())
        decide(pilot, Action.CHANGED, f"{name_of(actor)} set {listed}.")
        audit.record(pilot.project, actor, "autopilot.changed", **changes)
    if enabled is not None and enabled != pilot.enabled:
        _switch(pilot, actor, enabled)
    pilot.save()
    return get_status(actor=actor, slug=slug)


@transaction.atomic
def answer_round(*, actor: Actor, slug: str, number: int, approve: bool) -> Status:
    """Rejecting closes the round and switches the autopilot off, since it would pick the same solutions again."""
    pilot = lock_pilot(get_project(actor=actor, slug=slug, need=Role.ADMIN))
    round_ = awaiting_approval(pilot.project).filter(number=number).first()
    if round_ is None:
        raise Conflict(f"Round {number} does not wait for approval. Look at the autopilot's status for one that does.")
    update_round(actor=actor, slug=slug, number=number, state=RoundState.OPEN if approve else RoundState.CLOSED)
    action = Action.APPROVED if approve else Action.REJECTED
    decide(pilot, action, f"{name_of(actor)} {action} round {number}.", round=round_)
    if pilot.enabled and not approve:
        _switch(pilot, actor, False)
    return get_status(actor=actor, slug=slug)


def _switch(pilot: Autopilot, actor: Actor, enabled: bool) -> None:
    if pilot.job_id:
        cancel_job(actor=actor, job_id=pilot.job_id)
    pilot.enabled, pilot.job, pilot.retry_at = enabled, None, None
    action = Action.STARTED if enabled else Action.STOPPED
    decide(pilot, action, f"{name_of(actor)} switched the autopilot {_in_words(enabled)}.")
    audit.record(pilot.project, actor, f"autopilot.{action}")


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value in (None, "") else str(value)
