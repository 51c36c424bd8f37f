"""A form that starts a job opens with what its last run was given."""

from typing import Any

from annotation.models import User
from annotation.services.jobs.queue import list_jobs


def last_arguments(actor: User, slug: str, kind: str, **having: str) -> dict[str, Any]:
    """Of the latest such job, however it ended. Empty if there was none."""
    wanted = {f"arguments__{name}": value for name, value in having.items()}
    jobs = list_jobs(actor=actor, slug=slug).filter(kind=kind, **wanted)
    return jobs.values_list("arguments", flat=True).first() or {}
