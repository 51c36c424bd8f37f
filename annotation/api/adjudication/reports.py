from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Input, Output, View, WordField
from annotation.core.vocabulary import ReportKind, ReportState
from annotation.services.adjudication.reports import close_report, list_reports


class ClosedSerializer(Input):
    closed = serializers.BooleanField(required=False)


class ReportDecisionSerializer(ClosedSerializer):
    upheld = serializers.BooleanField(required=False, help_text="The problem is bad, and is not to be served again.")


class ReportSerializer(Output):
    id = serializers.IntegerField()
    report = WordField(ReportKind, source="kind")
    state = WordField(ReportState)
    comment = serializers.CharField()
    annotator = serializers.CharField()
    solution = serializers.CharField(source="solution.digest")
    problem = serializers.IntegerField(source="problem_id")
    finished_at = serializers.DateTimeField(source="created_at", allow_null=True, help_text="When it was made.")


class ReportsView(View):
    @extend_schema(tags=["quality"], parameters=[ClosedSerializer], responses=ReportSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What annotators reported, newest first. The open reports, unless `closed` is true."""
        return self.page(list_reports(actor=self.actor, slug=slug, **self.query(ClosedSerializer)), ReportSerializer)


class ReportView(View):
    @extend_schema(tags=["quality"], request=ReportDecisionSerializer, responses={204: None})
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Closes a report, or opens it again with `closed` false."""
        close_report(actor=self.actor, slug=slug, report_id=id, **self.body(ReportDecisionSerializer))
        return Response(status=204)


urlpatterns = [
    path("projects/<slug:slug>/reports/", ReportsView.as_view(), name="reports"),
    path("projects/<slug:slug>/reports/<int:id>/", ReportView.as_view(), name="report"),
]
