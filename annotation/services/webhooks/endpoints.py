"""The admin's part: a project's endpoints and their delivery log."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Greatest
from django.utils import timezone

from annotation.core.errors import Conflict, InvalidInput, NotFound
from annotation.core.vocabulary import Role
from annotation.core.webhooks import TEST_EVENT, EventType, new_secret
from annotation.models.webhooks import DeliveryState, WebhookDelivery, WebhookEndpoint
from annotation.services import audit
from annotation.services.access import Actor, get_project
from annotation.services.webhooks.events import announce
from annotation.services.webhooks.sending import checked_url

MOST_ENDPOINTS = 10
# For this long after a rotation, messages carry the previous secret's signature too.
SECRET_OVERLAP = timedelta(hours=24)


def list_endpoints(*, actor: Actor, slug: str) -> QuerySet[WebhookEndpoint]:
    """Each with the `last_state` of its newest delivery."""
    newest = WebhookDelivery.objects.filter(endpoint=OuterRef("pk")).order_by("-pk").values("state")[:1]
    endpoints = get_project(actor=actor, slug=slug, need=Role.ADMIN).webhook_endpoints
    return endpoints.annotate(last_state=Subquery(newest)).order_by("pk")


def get_endpoint(*, actor: Actor, slug: str, endpoint_id: int, lock: bool = False) -> WebhookEndpoint:
    endpoints = list_endpoints(actor=actor, slug=slug).filter(pk=endpoint_id)
    endpoint = (endpoints.select_for_update(no_key=True) if lock else endpoints).first()
    if endpoint is None:
        raise NotFound(f'The project "{slug}" has no webhook endpoint {endpoint_id}. Choose one from its list.')
    return endpoint


@transaction.atomic
def add_endpoint(*, actor: Actor, slug: str, url: str, events: Sequence[str] = tuple(EventType)) -> WebhookEndpoint:
    """It gets the events that happen from now on."""
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    endpoint = WebhookEndpoint(project=project, url=checked_url(url), events=_types(events), secret=new_secret())
    if project.webhook_endpoints.count() >= MOST_ENDPOINTS:
        raise Conflict(f'The project "{slug}" has {MOST_ENDPOINTS} endpoints, which is the limit. Remove one first.')
    _save(endpoint)
    audit.record(project, actor, "webhook.added", **audit_details(endpoint), events=", ".join(endpoint.events))
    return get_endpoint(actor=actor, slug=slug, endpoint_id=endpoint.pk)


@transaction.atomic
def update_endpoint(
    *,
    actor: Actor,
    slug: str,
    endpoint_id: int,
    url: str | None = None,
    events: Sequence[str] | None = None,
    enabled: bool | None = None,
) -> WebhookEndpoint:
    endpoint = get_endpoint(actor=actor, slug=slug, endpoint_id=endpoint_id, lock=True)
    before = (endpoint.url, endpoint.events)
    if url not in (None, endpoint.url):
        endpoint.url, endpoint.paused_until = checked_url(url or ""), None
    if events is not None:
        endpoint.events = _types(events)
    if (endpoint.url, endpoint.events) != before:
        audit.record(
            endpoint.project, actor, "webhook.changed", **audit_details(endpoint), events=", ".join(endpoint.events)
        )
    if enabled is not None and enabled != endpoint.enabled:
        endpoint.enabled, endpoint.disabled_reason, endpoint.paused_until = enabled, "", None
        skip_pending(endpoint)
        audit.record(
            endpoint.project, actor, "webhook.enabled" if enabled else "webhook.disabled", **audit_details(endpoint)
        )
    _save(endpoint)
    return get_endpoint(actor=actor, slug=slug, endpoint_id=endpoint_id)


@transaction.atomic
def rotate_secret(*, actor: Actor, slug: str, endpoint_id: int) -> WebhookEndpoint:
    endpoint = get_endpoint(actor=actor, slug=slug, endpoint_id=endpoint_id, lock=True)
    endpoint.previous_secret, endpoint.secret = endpoint.secret, new_secret()
    endpoint.previous_secret_until = timezone.now() + SECRET_OVERLAP
    endpoint.save()
    audit.record(endpoint.project, actor, "webhook.secret_rotated", **audit_details(endpoint))
    return endpoint


@transaction.atomic
def remove_endpoint(*, actor: Actor, slug: str, endpoint_id: int) -> None:
    """With its delivery log."""
    endpoint = get_endpoint(actor=actor, slug=slug, endpoint_id=endpoint_id, lock=True)
    audit.record(endpoint.project, actor, "webhook.removed", **audit_details(endpoint))
    endpoint.delete()


def list_deliveries(*, actor: Actor, slug: str, endpoint_id: int) -> QuerySet[WebhookDelivery]:
    """Newest first, each with its attempts and the time of the next."""
    return _log(get_endpoint(actor=actor, slug=slug, endpoint_id=endpoint_id))


@transaction.atomic
def send_test(*, actor: Actor, slug: str, endpoint_id: int) -> WebhookDelivery:
    """Has a worker send a test event, once."""
    endpoint = _unpaused(actor, slug, endpoint_id)
    event = announce(endpoint.project, TEST_EVENT, {"endpoint": endpoint.pk}, addressed=True)
    audit.record(endpoint.project, actor, "webhook.tested", **audit_details(endpoint))
    return _log(endpoint).get(pk=endpoint.deliveries.create(event=event).pk)


@transaction.atomic
def resend(*, actor: Actor, slug: str, endpoint_id: int, delivery_id: int) -> WebhookDelivery:
    """Has a worker send the same body under the same id, with a fresh set of attempts."""
    endpoint = _unpaused(actor, slug, endpoint_id)
    if not endpoint.deliveries.filter(pk=delivery_id).update(
        state=DeliveryState.PENDING, failures=0, due_at=timezone.now()
    ):
        raise NotFound(f"The endpoint {endpoint_id} has no delivery {delivery_id}. Choose one from its log.")
    delivery = _log(endpoint).get(pk=delivery_id)
    audit.record(endpoint.project, actor, "webhook.resent", **audit_details(endpoint), event=delivery.event.public_id)
    return delivery


def skip_pending(endpoint: WebhookEndpoint) -> None:
    """A disabled endpoint has no pending delivery, so enabling it later sets off no flood of stale events."""
    endpoint.deliveries.filter(state=DeliveryState.PENDING).update(state=DeliveryState.SKIPPED)


def audit_details(endpoint: WebhookEndpoint) -> dict[str, Any]:
    """Without the path and query, where some receivers keep a key."""
    return {"endpoint": endpoint.pk, "host": endpoint.url.partition("?")[0].split("/")[2]}


def _log(endpoint: WebhookEndpoint) -> QuerySet[WebhookDelivery]:
    next_attempt = Case(When(state=DeliveryState.PENDING, then=Greatest("due_at", F("endpoint__paused_until"))))
    deliveries = endpoint.deliveries.select_related("event").prefetch_related("attempts")
    return deliveries.annotate(next_attempt_at=next_attempt).order_by("-pk")


def _unpaused(actor: Actor, slug: str, endpoint_id: int) -> WebhookEndpoint:
    """An admin who sends by hand has mended the receiver, and need not sit out its pause."""
    endpoint = get_endpoint(actor=actor, slug=slug, endpoint_id=endpoint_id, lock=True)
    if not endpoint.enabled:
        raise Conflict(f"The endpoint {endpoint_id} is disabled. Enable it first.")
    endpoint.paused_until = None
    endpoint.save(update_fields=["paused_until"])
    return endpoint


def _types(events: Sequence[str]) -> list[str]:
    if not events or not set(events) <= set(EventType):
        raise InvalidInput(f"events: choose one or more of {', '.join(EventType)}.")
    return [known.value for known in EventType if known in events]


def _save(endpoint: WebhookEndpoint) -> None:
    try:
        with transaction.atomic():
            endpoint.save()
    except IntegrityError as error:
        raise Conflict("The project has an endpoint with this address. Change that one, or give another.") from error
