from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Input, Output, View, WordField
from annotation.core.words import ReportKind
from annotation.services.quality.problem_reports import close_report, list_reports


class ClosedSerializer(Input):
    closed = serializers.BooleanField(required=False)


class ReportSerializer(Output):
    id = serializers.IntegerField()
    report = WordField(ReportKind)
    comment = serializers.CharField()
    annotator = serializers.CharField()
    solution = serializers.CharField(source="solution.digest")
    problem = serializers.IntegerField(source="solution.problem_id")
    finished_at = serializers.DateTimeField(allow_null=True)


class ReportsView(View):
    @extend_schema(tags=["quality"], parameters=[ClosedSerializer], responses=ReportSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What annotators reported, newest first. The open reports, unless `closed` is true."""
        return self.page(list_reports(actor=self.actor, slug=slug, **self.query(ClosedSerializer)), ReportSerializer)


class ReportView(View):
    @extend_schema(tags=["quality"], request=ClosedSerializer, responses={204: None})
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Closes a report, or opens it again with `closed` false."""
        close_report(actor=self.actor, slug=slug, review_id=id, **self.body(ClosedSerializer))
        return Response(status=204)


urlpatterns = [
    path("projects/<slug:slug>/reports/", ReportsView.as_view(), name="reports"),
    path("projects/<slug:slug>/reports/<int:id>/", ReportView.as_view(), name="report"),
]
