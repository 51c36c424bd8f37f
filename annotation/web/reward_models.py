from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.core.words import ModelKind, Role, SourceFilter
from annotation.services import reward_models
from annotation.services.jobs.start import start_scoring, start_training
from annotation.services.projects import get_project
from annotation.services.training import Recipe
from annotation.web.pages import actor_of, bind, choices, errors_on, project_page


class TrainingForm(forms.Form):
    name = forms.CharField(max_length=100)
    kind = forms.TypedChoiceField(
        choices=[("prm", "PRM, from step labels"), ("orm", "ORM, from final answers")], coerce=ModelKind
    )
    source = forms.TypedChoiceField(label="Labels", choices=choices(SourceFilter), coerce=SourceFilter)
    make_current = forms.BooleanField(required=False, help_text="The next rounds then come from this model.")


@login_required
def models(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    listed = list(reward_models.list_models(actor=actor, slug=slug))
    initial = {"name": f"prm-{sum(bool(model.backend) for model in listed) + 1}", "source": project.label_source}
    form = bind(request, TrainingForm, initial=initial)
    if form.is_valid():
        with errors_on(form):
            body = dict(form.cleaned_data)
            name, current = body.pop("name"), body.pop("make_current")
            return redirect(
                "job", start_training(actor=actor, slug=slug, name=name, recipe=Recipe(**body), make_current=current).pk
            )
    return project_page(request, project, "models", "models/list.html", form=form, models=listed)


@login_required
@require_POST
def make_current(request: HttpRequest, slug: str) -> HttpResponse:
    model = reward_models.make_current(actor=actor_of(request), slug=slug, name=request.POST.get("model", ""))
    messages.success(request, f"The next rounds come from {model}.")
    return redirect("models", slug)


@login_required
@require_POST
def score(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect("job", start_scoring(actor=actor_of(request), slug=slug, name=request.POST.get("model", "")).pk)


urlpatterns = [
    path("p/<slug:slug>/models/", models, name="models"),
    path("p/<slug:slug>/models/current/", make_current, name="make-current"),
    path("p/<slug:slug>/models/score/", score, name="score"),
]
