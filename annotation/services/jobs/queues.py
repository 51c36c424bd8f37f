"""Keeps model work apart from the jobs that people wait for."""

from django.conf import settings

from annotation.models import Job, RewardModel
from annotation.services.jobs.kinds import KINDS


def queue_of(job: Job) -> str:
    return settings.MODEL_QUEUE if KINDS[job.kind].slow or scorers_to_run_first(job) else settings.QUICK_QUEUE


def scorers_to_run_first(job: Job) -> list[RewardModel]:
    return []
