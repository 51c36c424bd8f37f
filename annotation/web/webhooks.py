from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.core.vocabulary import Role
from annotation.core.webhooks import EventType
from annotation.models.webhooks import DeliveryState, WebhookEndpoint
from annotation.services.access import get_project
from annotation.services.webhooks import endpoints
from annotation.web.forms import bind, errors_on
from annotation.web.pages import actor_of, project_page
from annotation.web.pagination import page_of

_EVENTS = {
    EventType.ROUND_FINISHED: "A round is finished",
    EventType.MODEL_PROMOTED: "A model becomes the current one",
    EventType.EXPORT_READY: "An export is frozen as a snapshot",
}
# The session names the endpoint whose secret the next page shows, so that reloading that page makes no further one.
_REVEAL = "webhook_to_reveal"


class EndpointForm(forms.Form):
    url = forms.CharField(
        label="Address",
        widget=forms.URLInput(attrs={"placeholder": "https://trainer.example.org/hook"}),
        help_text="On the public internet, or in a network that the operator allows.",
    )
    events = forms.MultipleChoiceField(
        label="Send a message when",
        choices=[(event.value, f"{meaning} ({event})") for event, meaning in _EVENTS.items()],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one."},
    )


@login_required
def webhooks(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    form = bind(request, EndpointForm, initial={"events": list(EventType)})
    if form.is_valid():
        with errors_on(form):
            return _reveal(request, endpoints.add_endpoint(actor=actor, slug=slug, **form.cleaned_data))
    listed = endpoints.list_endpoints(actor=actor, slug=slug)
    return project_page(request, project, "webhooks", "webhooks/list.html", form=form, endpoints=listed)


@never_cache
@login_required
def webhook(request: HttpRequest, slug: str, endpoint_id: int) -> HttpResponse:
    which = _which(request, slug, endpoint_id)
    endpoint = endpoints.get_endpoint(**which)
    form = bind(request, EndpointForm, initial={"url": endpoint.url, "events": endpoint.events})
    if form.is_valid():
        with errors_on(form):
            endpoints.update_endpoint(**which, **form.cleaned_data)
            messages.success(request, "The endpoint is saved.")
            return redirect("webhook", slug, endpoint_id)
    page = page_of(request, endpoints.list_deliveries(**which), 20)
    log = {"endpoint": endpoint, "page": page, "live": _awaits_first_attempt(page)}
    if request.headers.get("HX-Target") == "deliveries":
        return render(request, "webhooks/_deliveries.html", {"project": endpoint.project, **log})
    secret = endpoint.secret if request.session.pop(_REVEAL, None) == endpoint.pk else None
    return project_page(
        request, endpoint.project, "webhooks", "webhooks/endpoint.html", form=form, secret=secret, **log
    )


@login_required
@require_POST
def switch(request: HttpRequest, slug: str, endpoint_id: int) -> HttpResponse:
    endpoint = endpoints.update_endpoint(**_which(request, slug, endpoint_id), enabled="enable" in request.POST)
    messages.success(request, f"The endpoint is {'enabled' if endpoint.enabled else 'disabled'}.")
    return redirect("webhook", slug, endpoint_id)


@login_required
@require_POST
def rotate(request: HttpRequest, slug: str, endpoint_id: int) -> HttpResponse:
    return _reveal(request, endpoints.rotate_secret(**_which(request, slug, endpoint_id)))


@login_required
@require_POST
def remove(request: HttpRequest, slug: str, endpoint_id: int) -> HttpResponse:
    endpoints.remove_endpoint(**_which(request, slug, endpoint_id))
    messages.success(request, "The endpoint is removed.")
    return redirect("webhooks", slug)


@login_required
@require_POST
def send_test(request: HttpRequest, slug: str, endpoint_id: int) -> HttpResponse:
    endpoints.send_test(**_which(request, slug, endpoint_id))
    return redirect("webhook", slug, endpoint_id)


@login_required
@require_POST
def resend(request: HttpRequest, slug: str, endpoint_id: int, delivery_id: int) -> HttpResponse:
    endpoints.resend(**_which(request, slug, endpoint_id), delivery_id=delivery_id)
    messages.success(request, "The event is sent again, under the same id.")
    return redirect("webhook", slug, endpoint_id)


def _which(request: HttpRequest, slug: str, endpoint_id: int) -> dict[str, Any]:
    return {"actor": actor_of(request), "slug": slug, "endpoint_id": endpoint_id}


def _reveal(request: HttpRequest, endpoint: WebhookEndpoint) -> HttpResponse:
    request.session[_REVEAL] = endpoint.pk
    return redirect("webhook", endpoint.project.slug, endpoint.pk)


def _awaits_first_attempt(page: Page[Any]) -> bool:
    """Only then does the log refresh itself. Retries take hours, and each refresh closes what the reader opened."""
    return any(delivery.state == DeliveryState.PENDING and not delivery.failures for delivery in page)


_ENDPOINT = "p/<slug:slug>/webhooks/<int:endpoint_id>/"

urlpatterns = [
    path("p/<slug:slug>/webhooks/", webhooks, name="webhooks"),
    path(_ENDPOINT, webhook, name="webhook"),
    path(f"{_ENDPOINT}switch/", switch, name="webhook-switch"),
    path(f"{_ENDPOINT}secret/", rotate, name="webhook-secret"),
    path(f"{_ENDPOINT}remove/", remove, name="webhook-remove"),
    path(f"{_ENDPOINT}test/", send_test, name="webhook-test"),
    path(f"{_ENDPOINT}deliveries/<int:delivery_id>/resend/", resend, name="webhook-resend"),
]
