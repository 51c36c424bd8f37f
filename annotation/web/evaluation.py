from collections.abc import Collection
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.core.evaluation.finding import Finding
from annotation.core.options import options_of
from annotation.core.vocabulary import ModelKind, Role
from annotation.models import Project
from annotation.services.access import get_project
from annotation.services.assist.queries.members import possible_members
from annotation.services.evaluation.experiments import EXPERIMENTS, find_experiment, latest_evaluation, start_evaluation
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.report import list_reports, start_report
from annotation.services.rounds.chosen import choose_round
from annotation.web.forms import bind, errors_on
from annotation.web.last_run import last_arguments
from annotation.web.options import Menu, OptionsForm
from annotation.web.pages import actor_of, project_page

_REPORTS_SHOWN = 10


def _form(request: HttpRequest, project: Project, shown: Collection[str], last: dict[str, Any]) -> OptionsForm:
    models = project.reward_models.order_by("-pk").values_list("name", "name")
    menus: dict[str, Menu] = {
        "model": models,
        "orm": models.filter(kind=ModelKind.ORM),
        "teacher": models.filter(kind=ModelKind.PRM),
    }
    if "models" in shown:
        menus["models"] = [(name, name) for name in possible_members(project)]
    options = options_of(EvaluationOptions, only=shown)
    return bind(request, OptionsForm, options=options, menus=menus, initial=last.get("options"))


@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    form = _form(request, project, ("model", "orm", "teacher", "by"), last_arguments(actor, slug, "evaluation-report"))
    if form.is_valid():
        with errors_on(form):
            options = EvaluationOptions(**form.cleaned_data)
            return redirect("job", start_report(actor=actor, slug=slug, options=options).pk)
    listed = [(each, latest_evaluation(actor=actor, slug=slug, name=name)) for name, each in EXPERIMENTS.items()]
    reports = list_reports(actor=actor, slug=slug).defer("result")[:_REPORTS_SHOWN]
    context = {"form": form, "experiments": listed, "reports": reports}
    return project_page(request, project, "evaluation", "evaluation/overview.html", **context)


@login_required
def experiment(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    chosen = find_experiment(name)
    form = _form(request, project, chosen.options, last_arguments(actor, slug, "evaluate", name=name))
    if form.is_valid():
        with errors_on(form):
            options = EvaluationOptions(**form.cleaned_data)
            return redirect("job", start_evaluation(actor=actor, slug=slug, name=name, options=options).pk)
    job = latest_evaluation(actor=actor, slug=slug, name=name)
    context = {"experiment": chosen, "form": form, "job": job}
    finding = Finding.from_json(job.result) if job and job.result else None
    return project_page(request, project, "evaluation", "evaluation/experiment.html", finding=finding, **context)


@login_required
@require_POST
def send_to_round(request: HttpRequest, slug: str) -> HttpResponse:
    made = choose_round(actor=actor_of(request), slug=slug, solutions=request.POST.getlist("solution"))
    messages.success(request, f"Round {made['round']} is ready to be labelled.")
    return redirect("round", slug, made["round"])


urlpatterns = [
    path("p/<slug:slug>/evaluation/", overview, name="evaluation"),
    path("p/<slug:slug>/evaluation/round/", send_to_round, name="evaluation-round"),
    path("p/<slug:slug>/evaluation/<slug:name>/", experiment, name="experiment"),
]
