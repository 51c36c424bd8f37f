from django.http import HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView
from annotation.api.jobs import AcceptedSerializer, accepted
from annotation.api.options import OptionsInput
from annotation.core.options import options_of
from annotation.services.evaluation.experiments import EXPERIMENTS, start_evaluation
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.report import finished_report, start_report


class EvaluationSerializer(OptionsInput):
    options = options_of(EvaluationOptions)


class EvaluationView(AdminView):
    @extend_schema(
        tags=["evaluation"],
        parameters=[OpenApiParameter("name", location="path", enum=list(EXPERIMENTS))],
        request=EvaluationSerializer,
        responses={202: AcceptedSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        """Has a worker run one experiment. The job's result is what `labelapp evaluate --json` prints."""
        options = EvaluationOptions(**self.body(EvaluationSerializer))
        return accepted(start_evaluation(actor=self.actor, slug=slug, name=name, options=options))


class EvaluationReportsView(AdminView):
    @extend_schema(tags=["evaluation"], request=EvaluationSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Has a worker run every experiment for a report."""
        options = EvaluationOptions(**self.body(EvaluationSerializer))
        return accepted(start_report(actor=self.actor, slug=slug, options=options))


class EvaluationReportView(AdminView):
    @extend_schema(tags=["evaluation"], responses={(200, "text/html"): str})
    def get(self, request: Request, slug: str, job: int) -> HttpResponse:
        """The report that this job made, as one self-contained HTML file."""
        disposition = content_disposition_header(True, f"{slug}-report.html") or ""
        html = finished_report(actor=self.actor, slug=slug, job_id=job)
        return HttpResponse(html, headers={"Content-Disposition": disposition})


urlpatterns = [
    path("projects/<slug:slug>/evaluations/<slug:name>/", EvaluationView.as_view(), name="evaluation"),
    path("projects/<slug:slug>/evaluation-reports/", EvaluationReportsView.as_view(), name="evaluation-reports"),
    path(
        "projects/<slug:slug>/evaluation-reports/<int:job>/", EvaluationReportView.as_view(), name="evaluation-report"
    ),
]
