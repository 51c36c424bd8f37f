from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotation.core.options import options_of
from annotation.core.vocabulary import Role
from annotation.formats import FIELDS, READERS
from annotation.services import uploads
from annotation.services.access import get_project
from annotation.services.datasets.importing import ImportOptions
from annotation.services.datasets.imports import start_import
from annotation.services.datasets.previews import Preview, preview_upload
from annotation.web.forms import ENCODING_MENU, bind, errors_on
from annotation.web.options import OptionsForm
from annotation.web.pages import actor_of, project_page

_MAP = "map_"


class UploadForm(forms.Form):
    file = forms.FileField(allow_empty_file=True)


class ImportForm(OptionsForm):
    options = options_of(ImportOptions, without=("map", "dry_run"))
    field_order = ("test_share",)

    def __init__(self, *args: Any, **others: Any) -> None:
        super().__init__(*args, menus={"encoding": ENCODING_MENU}, **others)


@login_required
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    form = bind(request, UploadForm)
    if form.is_valid():
        with errors_on(form):
            return redirect("preview", slug, uploads.store_upload(actor=actor, slug=slug, **form.cleaned_data).pk)
    return project_page(request, project, "import", "datasets/imports/upload.html", form=form, formats=READERS)


@login_required
def preview(request: HttpRequest, slug: str, upload_id: int) -> HttpResponse:
    """Each change of an option posts the form for a new preview. Only the Import button starts the job."""
    actor = actor_of(request)
    stored = uploads.get_upload(actor=actor, slug=slug, upload_id=upload_id)
    form = bind(request, ImportForm)
    mapping = {name: request.POST[_MAP + name] for name in FIELDS if request.POST.get(_MAP + name)}
    # A mistake in another option must not make the file unreadable.
    encoding = None if form["encoding"].errors else form["encoding"].data
    options = ImportOptions(map=[f"{name}={column}" for name, column in mapping.items()], encoding=encoding)
    if form.is_valid():
        with errors_on(form):
            options = ImportOptions(**form.cleaned_data, map=options.map)
            if "start" in request.POST:
                return redirect("job", start_import(actor=actor, slug=slug, upload_id=upload_id, options=options).pk)
    shown = preview_upload(actor=actor, slug=slug, upload_id=upload_id, options=options)
    faults = [
        *form.non_field_errors(),
        *(
            error if str(field.label) in error else f"{field.label}: {error}"
            for field in form
            for error in field.errors
        ),
        *shown.faults,
    ]
    # A refresh leaves the option fields alone, so their errors stand with the file's, where they can be cleared.
    fields = ImportForm(initial=request.POST.dict(), label_suffix="")
    columns = _column_choices(shown, mapping)
    context = {"form": fields, "upload": stored, "preview": shown, "faults": faults, "columns": columns}
    return project_page(request, stored.project, "import", "datasets/imports/preview.html", **context)


def _column_choices(shown: Preview, chosen: dict[str, str]) -> list[dict[str, Any]]:
    return [
        {"name": _MAP + name, "field": name, "help": help, "chosen": chosen.get(name), "found": shown.mapping.get(name)}
        for name, help in FIELDS.items()
    ]


urlpatterns = [
    path("p/<slug:slug>/import/", upload, name="import"),
    path("p/<slug:slug>/import/<int:upload_id>/", preview, name="preview"),
]
