"""Writes down what has happened. It costs its cause one INSERT, and needs neither Redis nor a worker."""

from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotation.core.round_status import Phase
from annotation.core.webhooks import EventType, new_event_id
from annotation.models import Project, Report, RewardModel, Round, RoundItem, Snapshot
from annotation.models.problem_reports import STOPS_PROBLEM
from annotation.models.rounds import WAITING, RoundState
from annotation.models.webhooks import WebhookEvent
from annotation.queries.round_status import round_statuses


def announce(project: Project, type: str, data: dict[str, Any], **columns: Any) -> WebhookEvent:
    """Call it inside the cause's own transaction."""
    now = timezone.now()
    body = msgspec.json.encode({"type": type, "timestamp": now, "data": {"project": project.slug, **data}})
    return project.webhook_events.create(
        public_id=new_event_id(), type=type, body=body.decode(), created_at=now, **columns
    )


def announce_model(model: RewardModel, previous: str | None = None) -> None:
    data = {"model": model.name, "model_id": model.pk, "kind": model.kind, "previous": previous}
    announce(model.project, EventType.MODEL_PROMOTED, data)


def announce_snapshot(snapshot: Snapshot) -> None:
    data = {"snapshot": snapshot.name, "format": snapshot.format, "sha256": snapshot.sha256, "size": snapshot.size}
    announce(snapshot.project, EventType.EXPORT_READY, data)


def announce_finished_rounds() -> None:
    """Looks for them, so that a submit need not ask whether it was its round's last."""
    for found in _drained_rounds().select_related("project").order_by("pk"):
        [status] = round_statuses(found.project, [found.number])
        if status.phase not in (Phase.LABELLED, Phase.CLOSED):
            continue
        data = {"round": found.number, "closed": status.closed, "solutions": status.size, "reviews": status.done}
        try:
            with transaction.atomic():
                announce(found.project, EventType.ROUND_FINISHED, data, round=found)
        except IntegrityError:
            # Another worker was first.
            continue


def _drained_rounds() -> QuerySet[Round]:
    """The unannounced rounds that have nothing left to serve. It costs far less than their statuses."""
    # This is a query of its own, or Postgres would look into every round that there ever was.
    unannounced = list(Round.objects.filter(finish_event=None).values_list("pk", flat=True))
    stopped = Report.objects.filter(STOPS_PROBLEM, problem=OuterRef("problem"))
    # The first in serving order comes from the queue's index, where EXISTS may scan the table.
    waiting = RoundItem.objects.filter(WAITING, ~Exists(stopped), round=OuterRef("pk")).order_by("pk")
    rounds = Round.objects.filter(pk__in=unannounced).alias(first_waiting=Subquery(waiting.values("pk")[:1]))
    return rounds.filter(Q(state=RoundState.CLOSED) | Q(first_waiting=None))
