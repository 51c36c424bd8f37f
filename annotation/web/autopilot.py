from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from annotation.core.autopilot import Policy
from annotation.core.options import options_of
from annotation.core.vocabulary import Role
from annotation.services.access import get_project
from annotation.services.autopilot import control
from annotation.services.jobs.queue import get_job
from annotation.web.forms import bind, errors_on
from annotation.web.options import OptionsForm
from annotation.web.pages import actor_of, project_page
from annotation.web.pagination import page_of


@login_required
@vary_on_headers("HX-Request")
def autopilot(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    status = control.get_status(actor=actor, slug=slug)
    shown = {
        "status": status,
        "job": status.job and get_job(actor=actor, job_id=status.job),
        "page": page_of(request, control.list_decisions(actor=actor, slug=slug), 25),
    }
    if "HX-Request" in request.headers:
        return project_page(request, project, "autopilot", "autopilot/_live.html", **shown)
    backends, providers = control.training_choices()
    menus = {"backend": [(name, name) for name in backends], "provider": [(name, name) for name in providers]}
    form = bind(request, OptionsForm, options=options_of(Policy), menus=menus, initial=asdict(status.policy))
    if form.is_valid():
        with errors_on(form):
            enabled = True if "start" in request.POST else None
            control.update_autopilot(actor=actor, slug=slug, enabled=enabled, **form.cleaned_data)
            messages.success(request, "The autopilot is on." if enabled else "The autopilot's settings are saved.")
            return redirect("autopilot", slug)
    return project_page(request, project, "autopilot", "autopilot/page.html", form=form, **shown)


@login_required
@require_POST
def stop(request: HttpRequest, slug: str) -> HttpResponse:
    control.update_autopilot(actor=actor_of(request), slug=slug, enabled=False)
    messages.success(request, "The autopilot is off. Its open rounds are still served.")
    return redirect("autopilot", slug)


@login_required
@require_POST
def answer(request: HttpRequest, slug: str, number: int, approve: bool) -> HttpResponse:
    control.answer_round(actor=actor_of(request), slug=slug, number=number, approve=approve)
    messages.success(request, f"Round {number} is {'open' if approve else 'closed, and the autopilot is off'}.")
    return redirect("autopilot", slug)


urlpatterns = [
    path("p/<slug:slug>/autopilot/", autopilot, name="autopilot"),
    path("p/<slug:slug>/autopilot/stop/", stop, name="autopilot-stop"),
    path("p/<slug:slug>/autopilot/rounds/<int:number>/approve/", answer, {"approve": True}, name="autopilot-approve"),
    path("p/<slug:slug>/autopilot/rounds/<int:number>/reject/", answer, {"approve": False}, name="autopilot-reject"),
]
