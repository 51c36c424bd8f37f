from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.core.vocabulary import Role
from annotation.grading.steps import SPLIT_RULES
from annotation.ml.sampling import SAMPLING_HELP, SPLITS, SolutionPlan, StepPlan
from annotation.services.access import get_project
from annotation.services.generation import solutions, steps
from annotation.services.generation.sampling import generator_names
from annotation.services.rounds.reading import list_rounds
from annotation.web.forms import bind, choices, errors_on, given
from annotation.web.last_run import last_arguments
from annotation.web.pages import actor_of, project_page

_RECIPES_SHOWN = 20


class SamplingForm(forms.Form):
    provider = forms.ChoiceField(label="Generator")
    temperature = forms.FloatField()
    max_tokens = forms.IntegerField(label="Length cap (tokens)")
    seed = forms.IntegerField()
    prompt = forms.CharField(widget=forms.Textarea({"rows": 4}))
    system = forms.CharField(label="System prompt", required=False, widget=forms.Textarea({"rows": 2}))
    budget = forms.IntegerField(label="Request budget", required=False)

    def __init__(self, *args: Any, generators: list[str], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["provider"].choices = [(name, name) for name in generators]  # type: ignore[attr-defined]
        for name, field in self.fields.items():
            field.help_text = SAMPLING_HELP[name]


class SolutionForm(SamplingForm):
    n = forms.IntegerField(label="Solutions a problem")
    split = forms.ChoiceField(choices=choices(SPLITS))
    limit = forms.IntegerField(label="Problem limit", required=False)
    split_steps = forms.ChoiceField(label="Steps", choices=choices(SPLIT_RULES))
    keep_reasoning = forms.BooleanField(required=False)

    field_order = ["provider", "n", "split", "limit", "prompt", "system", "temperature", "max_tokens", "seed", "budget"]


class StepForm(SamplingForm):
    count = forms.IntegerField(label="Samples a step")
    depth = forms.IntegerField()
    round = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    ahead = forms.IntegerField(label="Items ahead")
    daily_budget = forms.IntegerField()

    @property
    def sampling(self) -> list[forms.BoundField]:
        return [
            self[name]
            for name in ("provider", "count", "depth", "prompt", "system", "temperature", "max_tokens", "seed")
        ]


@login_required
def generate(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    recipes = list(solutions.list_recipes(actor=actor, slug=slug)[:_RECIPES_SHOWN])
    # The settings that were asked for or else the latest, so that asking again tops up.
    last = last_arguments(actor, slug, "generate")
    plans = [
        *(recipe.plan for recipe in recipes if recipe.key == request.GET.get("recipe")),
        *([last["plan"]] if last else (recipe.plan for recipe in recipes)),
        asdict(SolutionPlan(provider="")),
    ]
    initial = plans[0] | {"budget": last.get("budget")}
    generators = generator_names()
    form = bind(request, SolutionForm, generators=generators, initial=initial)
    if form.is_valid():
        with errors_on(form):
            values = given(form)
            budget = values.pop("budget", None)
            job = solutions.start_generation(actor=actor, slug=slug, plan=SolutionPlan(**values), budget=budget)
            return redirect("job", job.pk)
    context = {"form": form, "recipes": recipes, "generators": generators, "problems": project.problems.count()}
    return project_page(request, project, "generate", "generation/solutions.html", **context)


@login_required
def propose(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    supply = steps.get_supply(actor=actor, slug=slug)
    initial = asdict(StepPlan(provider="")) | {"ahead": steps.AHEAD, "daily_budget": steps.DAILY_BUDGET}
    if last := last_arguments(actor, slug, "propose"):
        initial |= last["plan"] | {"round": last["round"], "budget": last["budget"]}
    if supply:
        initial |= supply.plan | {"ahead": supply.ahead, "daily_budget": supply.daily_budget}
    generators = generator_names()
    form = bind(request, StepForm, generators=generators, initial=initial)
    numbers = map(str, list_rounds(actor=actor, slug=slug).values_list("number", flat=True))
    form.fields["round"].choices = choices(numbers, "all open rounds")  # type: ignore[attr-defined]
    if form.is_valid():
        with errors_on(form):
            values = given(form)
            once = {name: values.pop(name, None) for name in ("round", "budget")}
            standing = {name: values.pop(name) for name in ("ahead", "daily_budget")}
            plan = StepPlan(**values)
            if "keep" not in request.POST:
                return redirect("job", steps.start_proposing(actor=actor, slug=slug, plan=plan, **once).pk)
            steps.keep_steps_ready(actor=actor, slug=slug, plan=plan, **standing)
            messages.success(request, "Steps are kept ready from now on.")
            return redirect("propose", slug)
    context = {"form": form, "supply": supply, "generators": generators}
    return project_page(request, project, "generate", "generation/steps.html", **context)


@login_required
@require_POST
def stop_supply(request: HttpRequest, slug: str) -> HttpResponse:
    steps.stop_keeping_steps_ready(actor=actor_of(request), slug=slug)
    messages.success(request, "No more steps are sampled by themselves. Those so far stay on offer.")
    return redirect("propose", slug)


urlpatterns = [
    path("p/<slug:slug>/generate/", generate, name="generate"),
    path("p/<slug:slug>/generate/steps/", propose, name="propose"),
    path("p/<slug:slug>/generate/steps/stop/", stop_supply, name="stop-supply"),
]
