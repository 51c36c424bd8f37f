from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.api.base import AdminView, Input, WordField
from annotation.core.formats import NEUTRAL_RULES, SPLIT_CHOICES, WRITERS
from annotation.core.words import SourceFilter
from annotation.services.datasets.exports import EXPORT_HELP, ExportOptions, export_project


class ExportSerializer(Input):
    split = serializers.ChoiceField(SPLIT_CHOICES, required=False, help_text=EXPORT_HELP["split"])
    source: Any = WordField(SourceFilter, required=False, help_text=EXPORT_HELP["source"])
    round = serializers.IntegerField(required=False, help_text=EXPORT_HELP["round"])
    annotator = serializers.CharField(required=False, help_text=EXPORT_HELP["annotator"])
    since = serializers.DateField(required=False, help_text=EXPORT_HELP["since"])
    until = serializers.DateField(required=False, help_text=EXPORT_HELP["until"])
    guidelines = serializers.IntegerField(required=False, help_text=EXPORT_HELP["guidelines"])
    set_aside = serializers.BooleanField(required=False, help_text=EXPORT_HELP["set_aside"])
    pseudonyms = serializers.BooleanField(required=False, help_text=EXPORT_HELP["pseudonyms"])
    prefix_once = serializers.BooleanField(required=False, help_text=EXPORT_HELP["prefix_once"])
    unfinished = serializers.BooleanField(required=False, help_text=EXPORT_HELP["unfinished"])
    neutral = serializers.ChoiceField(NEUTRAL_RULES, required=False, help_text=EXPORT_HELP["neutral"])


class ExportView(AdminView):
    @extend_schema(
        tags=["exports"],
        parameters=[ExportSerializer, OpenApiParameter("name", location="path", enum=list(WRITERS))],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, name: str) -> StreamingHttpResponse:
        """Streams the project in the named format, from one consistent snapshot."""
        options = ExportOptions(**self.query(ExportSerializer))
        export = export_project(actor=self.actor, slug=slug, format=name, options=options)
        # An error in the first chunk can still be answered with its own status.
        first = next(export.chunks, b"")

        def chunks() -> Iterator[bytes]:
            yield first
            yield from export.chunks

        response = StreamingHttpResponse(chunks(), content_type=export.writer.content_type)
        response["Content-Disposition"] = content_disposition_header(True, export.filename) or ""
        # Ends the snapshot also when the client leaves before the first chunk is sent.
        response._resource_closers.append(export.chunks.close)  # type: ignore[attr-defined]
        return response


urlpatterns = [
    path("projects/<slug:slug>/exports/<slug:name>/", ExportView.as_view(), name="export"),
]
