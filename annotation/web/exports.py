from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.core.formats import NEUTRAL_RULES, WRITERS
from annotation.core.words import Role, SourceFilter
from annotation.services.exports import EXPORT_HELP, SPLIT_CHOICES
from annotation.services.overview import get_progress
from annotation.services.projects import get_project
from annotation.web.pages import actor_of, choices, project_page


class FilterForm(forms.Form):
    """Each download button sends these fields to the REST export, which checks them."""

    split = forms.ChoiceField(choices=choices(SPLIT_CHOICES, "the format's default"))
    source = forms.ChoiceField(choices=choices(SourceFilter, "the format's default"))
    neutral = forms.ChoiceField(choices=choices(NEUTRAL_RULES))
    round = forms.IntegerField()
    annotator = forms.CharField()
    since = forms.DateField(widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(widget=forms.DateInput({"type": "date"}))


@login_required
def export(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    form = FilterForm(label_suffix="")
    for name, field in form.fields.items():
        field.required = False
        field.help_text = EXPORT_HELP[name]
    context = {"form": form, "writers": WRITERS.values(), "progress": get_progress(actor=actor, slug=slug)}
    return project_page(request, project, "export", "exports/export.html", **context)


urlpatterns = [
    path("p/<slug:slug>/export/", export, name="export"),
]
