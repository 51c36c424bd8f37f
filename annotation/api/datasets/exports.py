import json

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from annotation.api.base import AdminView
from annotation.api.options import OptionsInput
from annotation.core.options import options_of
from annotation.formats import WRITERS
from annotation.services.datasets.exports import NOTES_HEADER, ExportOptions, export_project, write_whole


class ExportSerializer(OptionsInput):
    options = options_of(ExportOptions)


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
