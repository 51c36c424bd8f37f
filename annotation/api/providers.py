from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import models
from annotation.api.base import AdminView, Input, Output, View, WordField
from annotation.core.providers import Provider, ProviderKind
from annotation.services import providers
from annotation.services.providers import PROVIDER_HELP


class ProviderSettingsSerializer(Input):
    kind = WordField(ProviderKind, help_text=PROVIDER_HELP["kind"])
    location = serializers.CharField(help_text=PROVIDER_HELP["location"])
    model = serializers.CharField(required=False, allow_blank=True, help_text=PROVIDER_HELP["model"])
    key = serializers.CharField(required=False, allow_blank=True, write_only=True, help_text=PROVIDER_HELP["key"])
    allow_remote_code = serializers.BooleanField(required=False, help_text=PROVIDER_HELP["allow_remote_code"])
    options = serializers.DictField(required=False)


class NewProviderSerializer(ProviderSettingsSerializer):
    name = serializers.CharField(help_text=PROVIDER_HELP["name"])


class ProviderChoiceSerializer(Output):
    name = serializers.CharField()
    kind = WordField(ProviderKind)


class ProviderSerializer(ProviderChoiceSerializer):
    location = serializers.CharField()
    model = serializers.CharField()
    has_key = serializers.SerializerMethodField()
    allow_remote_code = serializers.BooleanField()
    options = serializers.DictField()

    def get_has_key(self, row: models.Provider) -> bool:
        return bool(row.key)


class _OperatorView(View):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # Turns others away before their request's body is read.
        providers.list_providers(actor=self.actor)


class ProvidersView(_OperatorView):
    @extend_schema(tags=["providers"], responses=ProviderSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(providers.list_providers(actor=self.actor), ProviderSerializer)

    @extend_schema(tags=["providers"], request=NewProviderSerializer, responses={201: ProviderSerializer})
    def post(self, request: Request) -> Response:
        """Registers a server, a hub name or a folder for all projects. For operators."""
        row = providers.save_provider(actor=self.actor, provider=Provider(**self.body(NewProviderSerializer)))
        return Response(ProviderSerializer(row).data, status=201)


class ProviderView(_OperatorView):
    @extend_schema(tags=["providers"], request=ProviderSettingsSerializer, responses=ProviderSerializer)
    def put(self, request: Request, name: str) -> Response:
        """Without a key it keeps the old one, unless the location changes."""
        provider = Provider(name=name, **self.body(ProviderSettingsSerializer))
        return Response(
            ProviderSerializer(providers.save_provider(actor=self.actor, provider=provider, replace=True)).data
        )

    @extend_schema(tags=["providers"], responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        providers.remove_provider(actor=self.actor, name=name)
        return Response(status=204)


class ProviderChoicesView(AdminView):
    @extend_schema(tags=["providers"], responses=ProviderChoiceSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What a project's admin can choose among."""
        return self.page(providers.provider_choices(), ProviderChoiceSerializer)


urlpatterns = [
    path("providers/", ProvidersView.as_view(), name="providers"),
    path("providers/<slug:name>/", ProviderView.as_view(), name="provider"),
    path("projects/<slug:slug>/providers/", ProviderChoicesView.as_view(), name="provider-choices"),
]
