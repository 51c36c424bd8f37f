import json
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.urls import path

from annotation.core.vocabulary import Role, SourceFilter
from annotation.formats import NEUTRAL_RULES, SPLIT_CHOICES, WRITERS
from annotation.services.access import get_project
from annotation.services.dashboard.overview import get_progress
from annotation.services.datasets.exports import EXPORT_HELP, NOTES_HEADER, ExportOptions, export_project, write_whole
from annotation.services.datasets.snapshots import list_snapshots
from annotation.web.forms import choices, errors_on, given
from annotation.web.pages import actor_of, project_page
from annotation.web.pagination import page_of


class FilterForm(forms.Form):
    split = forms.ChoiceField(choices=choices(SPLIT_CHOICES, "the format's default"))
    source = forms.TypedChoiceField(choices=choices(SourceFilter, "the format's default"), coerce=SourceFilter)
    neutral = forms.ChoiceField(choices=choices(NEUTRAL_RULES))
    round = forms.IntegerField()
    annotator = forms.CharField()
    since = forms.DateField(widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(widget=forms.DateInput({"type": "date"}))
    guidelines = forms.IntegerField()
    pseudonyms = forms.BooleanField()
    prefix_once = forms.BooleanField(label="Shared steps once")
    set_aside = forms.BooleanField(label="Set-aside reviews")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in EXPORT_HELP.keys() & self.fields.keys():
            self.fields[name].required = False
            self.fields[name].help_text = EXPORT_HELP[name]


@login_required
def export(request: HttpRequest, slug: str) -> HttpResponseBase:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    form = FilterForm(request.GET if request.GET.keys() - {"page"} else None, label_suffix="")
    why_empty: list[str] = []
    if form.is_valid() and (format := request.GET.get("format")):
        with errors_on(form):
            made = export_project(actor=actor, slug=slug, format=format, options=ExportOptions(**given(form)))
            file, kind = write_whole(made), made.writer.content_type
            if not made.empty:
                notes = {NOTES_HEADER: json.dumps(made.notes)}
                return FileResponse(file, as_attachment=True, filename=made.filename, content_type=kind, headers=notes)
            file.close()
            why_empty = made.notes
    context = {
        "form": form,
        "why_empty": why_empty,
        "writers": WRITERS.values(),
        "progress": get_progress(actor=actor, slug=slug),
        "page": page_of(request, list_snapshots(actor=actor, slug=slug)),
    }
    return project_page(request, project, "export", "datasets/exports/export.html", **context)


urlpatterns = [
    path("p/<slug:slug>/export/", export, name="export"),
]
