from collections.abc import Collection
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.core.evaluation.finding import Finding
from annotation.core.vocabulary import ModelKind, Role, Split
from annotation.models import Project
from annotation.services.access import get_project
from annotation.services.evaluation.experiments import EXPERIMENTS, find_experiment, latest_evaluation, start_evaluation
from annotation.services.evaluation.options import EVALUATION_HELP, EvaluationOptions, read_sizes
from annotation.services.evaluation.report import list_reports, start_report
from annotation.services.rounds.chosen import choose_round
from annotation.web.forms import bind, choices, errors_on, given
from annotation.web.last_run import last_arguments
from annotation.web.pages import actor_of, project_page

_REPORTS_SHOWN = 10


class EvaluationForm(forms.Form):
    model = forms.ChoiceField()
    orm = forms.ChoiceField(label="ORM")
    teacher = forms.ChoiceField()
    split = forms.TypedChoiceField(choices=choices([Split.TEST, Split.TRAIN]), coerce=Split)
    n = forms.CharField(label="N")
    by = forms.CharField(label="Break down by")
    threshold = forms.FloatField()
    seeds = forms.IntegerField(initial=EvaluationOptions().seeds)
    seed = forms.IntegerField(initial=EvaluationOptions().seed)

    def __init__(self, *args: Any, project: Project, shown: Collection[str], **options: Any) -> None:
        super().__init__(*args, **options)
        models = list(project.reward_models.order_by("-pk").values_list("name", "kind"))
        offers = (
            ("model", "the current one", None),
            ("orm", "none", ModelKind.ORM),
            ("teacher", "none", ModelKind.PRM),
        )
        for name, blank, wanted in offers:
            offered = [(model, model) for model, kind in models if wanted in (None, kind)]
            self.fields[name].choices = [("", blank), *offered]  # type: ignore[attr-defined]
        self.fields = {name: field for name, field in self.fields.items() if name in shown}
        for name, field in self.fields.items():
            field.required = False
            field.help_text = EVALUATION_HELP[name]

    def options(self) -> EvaluationOptions:
        filled = given(self)
        filled["n"] = read_sizes(filled.get("n", ""))
        return EvaluationOptions(**filled)


def _initial(arguments: dict[str, Any]) -> dict[str, Any]:
    options = arguments.get("options", {})
    return {**options, "n": ",".join(map(str, options.get("n", ())))}


@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    initial = _initial(last_arguments(actor, slug, "evaluation-report"))
    form = bind(request, EvaluationForm, project=project, shown=("model", "orm", "teacher", "by"), initial=initial)
    if form.is_valid():
        with errors_on(form):
            return redirect("job", start_report(actor=actor, slug=slug, options=form.options()).pk)
    listed = [(each, latest_evaluation(actor=actor, slug=slug, name=name)) for name, each in EXPERIMENTS.items()]
    reports = list_reports(actor=actor, slug=slug).defer("result")[:_REPORTS_SHOWN]
    context = {"form": form, "experiments": listed, "reports": reports}
    return project_page(request, project, "evaluation", "evaluation/overview.html", **context)


@login_required
def experiment(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    chosen = find_experiment(name)
    initial = _initial(last_arguments(actor, slug, "evaluate", name=name))
    form = bind(request, EvaluationForm, project=project, shown=chosen.options, initial=initial)
    if form.is_valid():
        with errors_on(form):
            return redirect("job", start_evaluation(actor=actor, slug=slug, name=name, options=form.options()).pk)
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
