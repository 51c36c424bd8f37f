from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.services.access import get_project
from annotation.services.adjudication.reports import close_report, list_reports
from annotation.web.pages import actor_of, project_page
from annotation.web.pagination import page_of


@login_required
def reports(request: HttpRequest, slug: str) -> HttpResponse:
    actor, closed = actor_of(request), "closed" in request.GET
    page = page_of(request, list_reports(actor=actor, slug=slug, closed=closed), size=20)
    project = get_project(actor=actor, slug=slug)
    return project_page(request, project, "reports", "adjudication/reports/list.html", page=page, closed=closed)


@login_required
@require_POST
def close(request: HttpRequest, slug: str, report_id: int) -> HttpResponse:
    closed, upheld = "reopen" not in request.POST, "uphold" in request.POST
    close_report(actor=actor_of(request), slug=slug, report_id=report_id, closed=closed, upheld=upheld)
    return redirect("reports", slug)


urlpatterns = [
    path("p/<slug:slug>/reports/", reports, name="reports"),
    path("p/<slug:slug>/reports/<int:report_id>/", close, name="close-report"),
]
