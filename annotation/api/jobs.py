from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from annotation.api.base import Output, View, WordField
from annotation.models import Job
from annotation.models.jobs import JobState
from annotation.services.jobs import queue


class JobSerializer(Output):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    state = WordField(JobState)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    stage = serializers.CharField()
    result = serializers.JSONField(allow_null=True, help_text="What the matching command prints with `--json`.")
    error = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


class AcceptedSerializer(Output):
    job = serializers.IntegerField(source="pk")


def accepted(job: Job) -> Response:
    return Response(AcceptedSerializer(job).data, status=202, headers={"Location": reverse("api:job", args=[job.pk])})


class JobsView(View):
    @extend_schema(tags=["jobs"], responses=JobSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's jobs, newest first."""
        return self.page(queue.list_jobs(actor=self.actor, slug=slug), JobSerializer)


class JobView(View):
    @extend_schema(tags=["jobs"], responses=JobSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(JobSerializer(queue.get_job(actor=self.actor, job_id=id)).data)


class CancelJobView(View):
    @extend_schema(tags=["jobs"], request=None, responses=JobSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Stops a job that has not finished."""
        return Response(JobSerializer(queue.cancel_job(actor=self.actor, job_id=id)).data)


urlpatterns = [
    path("jobs/<int:id>/", JobView.as_view(), name="job"),
    path("jobs/<int:id>/cancel/", CancelJobView.as_view(), name="cancel-job"),
    path("projects/<slug:slug>/jobs/", JobsView.as_view(), name="jobs"),
]
