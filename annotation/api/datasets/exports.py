import json
from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.api.base import AdminView, Input, WordField
from annotation.core.vocabulary import SourceFilter
from annotation.formats import NEUTRAL_RULES, SPLIT_CHOICES, WRITERS
from annotation.services.datasets.exports import EXPORT_HELP, NOTES_HEADER, ExportOptions, export_project, write_whole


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
        parameters=[
            ExportSerializer,
            OpenApiParameter("name", location="path", enum=list(WRITERS)),
            OpenApiParameter(
                NOTES_HEADER,
                location="header",
                response=[200],
                description="A JSON list of sentences: what is left out, and why the result is empty if it is.",
            ),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, name: str) -> FileResponse:
        """The project in the named format, from one consistent snapshot. It is written whole before it is sent."""
        options = ExportOptions(**self.query(ExportSerializer))
        export = export_project(actor=self.actor, slug=slug, format=name, options=options)
        file, kind = write_whole(export), export.writer.content_type
        headers = {NOTES_HEADER: json.dumps(export.notes)}
        return FileResponse(file, as_attachment=True, filename=export.filename, content_type=kind, headers=headers)


urlpatterns = [
    path("projects/<slug:slug>/exports/<slug:name>/", ExportView.as_view(), name="export"),
]
