"""Hands solutions to annotators."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from annotation.core.labels import Label
from annotation.core.protocol import Protocol
from annotation.models import Assignment, Project, RoundItem, User
from annotation.models.rounds import LeaseState
from annotation.reports.labels import labels_by_review
from annotation.services import leases
from annotation.services.locks import Lock, take_turn
from annotation.services.projects import get_project


@dataclass(frozen=True, slots=True)
class Work:
    """All that an annotator may see of an assignment."""

    id: int
    solution: str
    problem: str
    answer: str | None
    steps: list[str]
    labels: list[Label]
    version: int
    expires_at: datetime
    protocol: Protocol


@dataclass(frozen=True, slots=True)
class OwnProgress:
    done_today: int
    done: int
    waiting: int


def next_work(*, actor: User, slug: str) -> Work | None:
    """The actor's open assignment, or else a new one. None when nothing is left for them."""
    project = get_project(actor=actor, slug=slug)
    # Before the transaction, so that the items it touches are not still locked while the claim waits for others.
    leases.release_lapsed(project, actor)
    with transaction.atomic():
        take_turn(Lock.PERSON, actor.pk)
        assignment_id = leases.renew_or_claim(project, actor)
        return None if assignment_id is None else _load_work(project, assignment_id)


def _load_work(project: Project, assignment_id: int) -> Work:
    digest, problem, answer, steps, expires_at, review_id, version = Assignment.objects.values_list(
        "item__solution__digest",
        "item__solution__problem__text",
        "item__solution__problem__answer",
        "item__solution__steps",
        "expires_at",
        "review__id",
        "review__version",
    ).get(pk=assignment_id)
    return Work(
        id=assignment_id,
        solution=digest,
        problem=problem,
        answer=None if project.hide_answer else answer,
        steps=steps,
        labels=labels_by_review([review_id])[review_id] if review_id else [],
        version=version or 0,
        expires_at=expires_at,
        protocol=project.protocol,
    )


def own_progress(*, actor: User, slug: str) -> OwnProgress:
    project = get_project(actor=actor, slug=slug)
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    counts = actor.reviews.filter(project=project, finished_at__isnull=False).aggregate(
        done=Count("finished_at"), done_today=Count("finished_at", filter=Q(finished_at__gte=midnight))
    )
    had = Assignment.objects.filter(item=OuterRef("pk"), annotator=actor).exclude(state=LeaseState.EXPIRED)
    waiting = RoundItem.objects.filter(~Exists(had), project=project, free_places__gt=0, withdrawn=False)
    return OwnProgress(waiting=waiting.count(), **counts)
