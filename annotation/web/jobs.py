from datetime import timedelta

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from annotation.models.jobs import Job, JobState
from annotation.services.health.heartbeats import missing_workers, worker_of
from annotation.services.jobs.queue import cancel_job, get_job
from annotation.tasks.kinds import KINDS, queue_of
from annotation.web.pages import actor_of, project_page

_PATIENCE = timedelta(seconds=10)


@login_required
@vary_on_headers("HX-Request")
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    shown = get_job(actor=actor_of(request), job_id=job_id)
    return project_page(
        request,
        shown.project,
        "",
        "jobs/_state.html" if "HX-Request" in request.headers else "jobs/job.html",
        job=shown,
        title=KINDS[shown.kind].title,
        result=shown.result,
        result_template=f"jobs/results/_{shown.kind}.html",
        no_worker=not shown.finished and _has_no_worker(shown),
        unattended=shown.state == JobState.QUEUED and timezone.now() - shown.created_at > _PATIENCE,
    )


def _has_no_worker(job: Job) -> bool:
    # In this order, since finding a job's queue can take queries, and the page asks often.
    missing = missing_workers()
    return bool(missing) and worker_of(queue_of(job)) in missing


@login_required
@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    cancel_job(actor=actor_of(request), job_id=job_id)
    return redirect("job", job_id)


urlpatterns = [
    path("jobs/<int:job_id>/", job, name="job"),
    path("jobs/<int:job_id>/cancel/", cancel, name="cancel-job"),
]
