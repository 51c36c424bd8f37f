import zlib
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from annotation.core.assist import Goal, PanelFigures, rounded_up
from annotation.core.evaluation.finding import Finding, percent
from annotation.core.options import options_of
from annotation.core.plots import Kind, Plot, Series, Tone
from annotation.core.vocabulary import Role
from annotation.models.jobs import JobState
from annotation.services.access import get_project
from annotation.services.assist import control
from annotation.services.assist.panel_report import panel_finding
from annotation.services.assist.queries.members import possible_members
from annotation.services.assist.status import Status, find_status, latest_panel
from annotation.services.jobs.queue import list_jobs
from annotation.web.forms import bind, errors_on
from annotation.web.options import OptionsForm
from annotation.web.pages import actor_of, project_page


@login_required
@vary_on_headers("HX-Request")
def assist(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    status = find_status(actor=actor, slug=slug)
    shown = {"status": status, **(_progress(status) if status else {})}
    if "HX-Request" in request.headers:
        # The page is drawn again only when there is news, so that it keeps its focus and its open folds.
        if request.GET.get("seen") == shown.get("seen"):
            return HttpResponse(status=204)
        if not (status and status.is_running):
            return HttpResponse(headers={"HX-Refresh": "true"})
        return project_page(request, project, "assist", "assist/_campaign.html", **shown)
    if status and status.is_running and request.method != "POST":
        return project_page(request, project, "assist", "assist/page.html", **shown)
    forecasts = list_jobs(actor=actor, slug=slug).filter(kind="forecast", state=JobState.DONE)
    job = (forecasts.filter(created_at__gt=status.started_at) if status else forecasts).first()
    members = possible_members(project)
    form = _form(request, members, initial=job.arguments["goal"] if job else None)
    if form.is_valid():
        with errors_on(form):
            goal = Goal(**form.cleaned_data)
            if "forecast" in request.POST:
                return redirect("job", control.queue_forecast(actor=actor, slug=slug, goal=goal).pk)
            control.queue_campaign(actor=actor, slug=slug, goal=goal)
            return redirect("assist", slug)
    shown |= {"form": form, "members": members, "forecast": job and job.result and Finding.from_json(job.result)}
    return project_page(request, project, "assist", "assist/page.html", job=job, **shown)


@login_required
@require_POST
def advance(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect("job", control.queue_advance(actor=actor_of(request), slug=slug).pk)


@login_required
@require_POST
def stop(request: HttpRequest, slug: str) -> HttpResponse:
    control.stop_campaign(actor=actor_of(request), slug=slug)
    return redirect("assist", slug)


@login_required
def panel(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    members = possible_members(project)
    form = _form(request, members, only=("models",))
    if form.is_valid():
        with errors_on(form):
            return redirect("job", control.queue_panel(actor=actor, slug=slug, **form.cleaned_data).pk)
    model = latest_panel(actor=actor, slug=slug)
    finding = model and panel_finding(model.name, msgspec.convert(model.figures, PanelFigures))
    shown = {"form": form, "members": members, "model": model, "finding": finding}
    return project_page(request, project, "panel", "assist/panel.html", **shown)


def _form(request: HttpRequest, members: list[str], only: tuple[str, ...] = (), **others: Any) -> OptionsForm:
    menus = {"models": [(name, name) for name in members]}
    return bind(request, OptionsForm, options=options_of(Goal, only=only), menus=menus, **others)


def _progress(status: Status) -> dict[str, Any]:
    rated, bounds, expected = [list(column) for column in zip(*status.history, strict=True)] or ([], [], [])
    plot = Plot(
        title="The bound so far",
        kind=Kind.LINES,
        x_label="Steps that people have rated",
        y_label="Mislabelled steps",
        x=rated,
        series=[
            Series("Bound", bounds, tone=Tone.ACCENT),
            Series("The panel's estimate", expected, tone=Tone.MUTED),
            Series("Goal", [status.max_error] * len(rated), tone=Tone.GOOD),
        ],
        shares=True,
    )
    steps = status.people.steps + status.panel.steps
    return {
        "plot": plot if len(rated) > 1 else None,
        "bound": rounded_up(status.error_bound) if status.error_bound < 1 else "none yet",
        "expected": percent(status.expected_error),
        "share": f"{status.people.steps / steps:.0%}" if steps else "",
        "minutes": round(status.seconds / 60),
        "seen": f"{zlib.crc32(repr(status).encode()):x}",
    }


urlpatterns = [
    path("p/<slug:slug>/assist/", assist, name="assist"),
    path("p/<slug:slug>/assist/advance/", advance, name="assist-advance"),
    path("p/<slug:slug>/assist/stop/", stop, name="assist-stop"),
    path("p/<slug:slug>/panel/", panel, name="panel"),
]
