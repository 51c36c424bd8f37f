import json
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output, WordField
from annotation.core.webhooks import EventType
from annotation.models.webhooks import DeliveryState, WebhookDelivery
from annotation.services.webhooks import endpoints


class NewEndpointSerializer(Input):
    url = serializers.CharField(help_text="On the public internet, or in a network that the operator allows.")
    events = serializers.ListField(child=WordField(EventType), required=False, help_text="By default, all.")


class EndpointChangeSerializer(NewEndpointSerializer):
    enabled = serializers.BooleanField(required=False)


class EndpointSerializer(Output):
    id = serializers.IntegerField()
    url = serializers.CharField()
    events = serializers.ListField(child=WordField(EventType))
    enabled = serializers.BooleanField()
    disabled_reason = serializers.CharField(help_text="Empty unless the receiver's reply disabled it.")
    last_state = WordField(DeliveryState, allow_null=True, help_text="Of its newest delivery.")
    created_at = serializers.DateTimeField()


class EndpointSecretSerializer(EndpointSerializer):
    secret = serializers.CharField(help_text="Signs the messages, and is not shown again.")


class WebhookAttemptSerializer(Output):
    at = serializers.DateTimeField()
    duration_ms = serializers.IntegerField()
    status = serializers.IntegerField(allow_null=True, help_text="Null when no reply came.")
    error = serializers.CharField(help_text="Empty on success.")
    reply = serializers.CharField(help_text="The start of a refusal's body.")


class DeliverySerializer(Output):
    id = serializers.IntegerField()
    event = serializers.CharField(source="event.public_id", help_text="The header `webhook-id`.")
    payload = serializers.SerializerMethodField(help_text="The message's `type`, `timestamp` and `data`.")
    state = WordField(DeliveryState)
    next_attempt_at = serializers.DateTimeField(allow_null=True)
    attempts = WebhookAttemptSerializer(many=True, help_text="Newest first.")

    def get_payload(self, delivery: WebhookDelivery) -> dict[str, Any]:
        return dict(json.loads(delivery.event.body))


class EndpointsView(AdminView):
    @extend_schema(tags=["webhooks"], responses=EndpointSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(endpoints.list_endpoints(actor=self.actor, slug=slug), EndpointSerializer)

    @extend_schema(tags=["webhooks"], request=NewEndpointSerializer, responses={201: EndpointSecretSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Adds an endpoint, which gets the events that happen from now on in the Standard Webhooks format."""
        endpoint = endpoints.add_endpoint(actor=self.actor, slug=slug, **self.body(NewEndpointSerializer))
        return Response(EndpointSecretSerializer(endpoint).data, status=201)


class EndpointView(AdminView):
    @extend_schema(tags=["webhooks"], responses=EndpointSerializer)
    def get(self, request: Request, slug: str, id: int) -> Response:
        return Response(EndpointSerializer(endpoints.get_endpoint(actor=self.actor, slug=slug, endpoint_id=id)).data)

    @extend_schema(tags=["webhooks"], request=EndpointChangeSerializer, responses=EndpointSerializer)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Changes, disables or enables the endpoint."""
        change = self.body(EndpointChangeSerializer, partial=True)
        endpoint = endpoints.update_endpoint(actor=self.actor, slug=slug, endpoint_id=id, **change)
        return Response(EndpointSerializer(endpoint).data)

    @extend_schema(tags=["webhooks"], responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Removes the endpoint with its delivery log."""
        endpoints.remove_endpoint(actor=self.actor, slug=slug, endpoint_id=id)
        return Response(status=204)


class SecretView(AdminView):
    @extend_schema(tags=["webhooks"], request=None, responses=EndpointSecretSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Makes a new secret. For 24 hours, messages are signed with the previous one too."""
        endpoint = endpoints.rotate_secret(actor=self.actor, slug=slug, endpoint_id=id)
        return Response(EndpointSecretSerializer(endpoint).data)


class SendTestView(AdminView):
    @extend_schema(tags=["webhooks"], request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Has a worker send a `webhook.test` event, once. The delivery log shows how it went."""
        delivery = endpoints.send_test(actor=self.actor, slug=slug, endpoint_id=id)
        return Response(DeliverySerializer(delivery).data, status=202)


class DeliveriesView(AdminView):
    @extend_schema(tags=["webhooks"], responses=DeliverySerializer(many=True))
    def get(self, request: Request, slug: str, id: int) -> Response:
        """The delivery log, newest first."""
        return self.page(endpoints.list_deliveries(actor=self.actor, slug=slug, endpoint_id=id), DeliverySerializer)


class ResendView(AdminView):
    @extend_schema(tags=["webhooks"], request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, slug: str, id: int, delivery_id: int) -> Response:
        """Has a worker send the same body under the same `webhook-id`."""
        delivery = endpoints.resend(actor=self.actor, slug=slug, endpoint_id=id, delivery_id=delivery_id)
        return Response(DeliverySerializer(delivery).data, status=202)


_ENDPOINT = "projects/<slug:slug>/webhooks/<int:id>/"

urlpatterns = [
    path("projects/<slug:slug>/webhooks/", EndpointsView.as_view(), name="webhooks"),
    path(_ENDPOINT, EndpointView.as_view(), name="webhook"),
    path(f"{_ENDPOINT}secret/", SecretView.as_view(), name="webhook-secret"),
    path(f"{_ENDPOINT}test/", SendTestView.as_view(), name="webhook-test"),
    path(f"{_ENDPOINT}deliveries/", DeliveriesView.as_view(), name="webhook-deliveries"),
    path(f"{_ENDPOINT}deliveries/<int:delivery_id>/resend/", ResendView.as_view(), name="webhook-resend"),
]
