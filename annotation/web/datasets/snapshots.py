from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotation.core.options import options_of
from annotation.core.vocabulary import Role
from annotation.formats import WRITERS
from annotation.services.access import get_project
from annotation.services.datasets.exports import ExportOptions
from annotation.services.datasets.snapshots import NAME_HELP, start_snapshot
from annotation.web.forms import bind, choices, errors_on
from annotation.web.options import OptionsForm
from annotation.web.pages import actor_of, project_page


class SnapshotForm(OptionsForm):
    options = options_of(ExportOptions)
    name = forms.CharField(help_text=NAME_HELP)
    format = forms.ChoiceField(choices=choices(WRITERS))
    field_order = ("name", "format")


@login_required
def new_snapshot(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    form = bind(request, SnapshotForm, initial=request.GET.dict())
    if form.is_valid():
        name, format = form.cleaned_data["name"], form.cleaned_data["format"]
        with errors_on(form):
            options = ExportOptions.read(form.cleaned_data)
            return redirect("job", start_snapshot(actor=actor, slug=slug, name=name, format=format, options=options).pk)
    return project_page(request, project, "export", "datasets/exports/snapshot.html", form=form)


urlpatterns = [
    path("p/<slug:slug>/export/snapshot/", new_snapshot, name="new-snapshot"),
]
