"""Writes down what has happened. It costs its cause one INSERT, and needs neither Redis nor a worker."""

from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotation.core.webhooks import EventType, new_event_id
from annotation.models import Assignment, Project, RewardModel, Round, RoundItem, Snapshot
from annotation.models.rounds import WAITING, LeaseState, RoundState
from annotation.models.webhooks import WebhookEvent
from annotation.reports.progress import rounds_with_progress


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
    for found in _newly_finished().select_related("project").order_by("pk"):
        counted: Any = rounds_with_progress(found.project).get(pk=found.pk)
        closed = found.state == RoundState.CLOSED
        data = {"round": found.number, "closed": closed, "solutions": counted.size, "reviews": counted.done}
        try:
            with transaction.atomic():
                announce(found.project, EventType.ROUND_FINISHED, data, round=found)
        except IntegrityError:
            # Another worker was first.
            continue


def _newly_finished() -> QuerySet[Round]:
    # Read apart, or Postgres would look into every round that there ever was.
    unannounced = list(Round.objects.filter(finish_event=None).values_list("pk", flat=True))
    # The first in serving order comes from the queue's index, where EXISTS may scan the table.
    first_waiting = RoundItem.objects.filter(WAITING, round=OuterRef("pk")).order_by("pk").values("pk")[:1]
    assignments = Assignment.objects.filter(item__round=OuterRef("pk"))
    # An abandoned lease counts only if its place would be served again.
    still_wanted = Q(expires_at__gt=timezone.now()) | Q(item__withdrawn=False, item__settled_by=None)
    in_hand = assignments.filter(still_wanted, state=LeaseState.OPEN)
    sent_back = assignments.filter(state=LeaseState.SENT_BACK)
    # One statement, so that an item on its way from the queue to a person is seen in one place or the other.
    nothing_left = Q(first_waiting=None) & ~Exists(in_hand) & ~Exists(sent_back)
    rounds = Round.objects.filter(pk__in=unannounced).alias(first_waiting=Subquery(first_waiting))
    return rounds.filter(Q(state=RoundState.CLOSED) | nothing_left)
