"""Keeps model work apart from the jobs that people wait for."""

import msgspec
from django.conf import settings

from annotation.core.errors import LabelappError
from annotation.core.selection import Plan
from annotation.models import Job, RewardModel
from annotation.services.jobs.kinds import KINDS
from annotation.services.picking.rounds import scorers_behind


def queue_of(job: Job) -> str:
    return settings.MODEL_QUEUE if KINDS[job.kind].slow or scorers_to_run_first(job) else settings.QUICK_QUEUE


def scorers_to_run_first(job: Job) -> list[RewardModel]:
    """Picking a round is quick, unless its models have solutions left to score."""
    if job.kind != "select":
        return []
    try:
        return scorers_behind(job.project, msgspec.convert(job.arguments["plan"], Plan))
    except LabelappError:
        # The job itself will fail, and say why.
        return []
