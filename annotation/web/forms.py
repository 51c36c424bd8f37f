"""Binds forms, and shows a service's refusal on them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from django import forms
from django.http import HttpRequest

from annotation.core.errors import Conflict, InvalidInput
from annotation.formats import ENCODINGS

Form = TypeVar("Form", bound=forms.BaseForm)


def bind(request: HttpRequest, form: Callable[..., Form], **options: Any) -> Form:
    """Bound to the request's data on a POST, and blank otherwise."""
    data = (request.POST, request.FILES) if request.method == "POST" else ()
    bound = form(*data, label_suffix="", **options)
    if data:
        _forms_of(request).append(bound)
    return bound


def was_refused(request: HttpRequest) -> bool:
    return any(form.errors for form in _forms_of(request))


def _forms_of(request: HttpRequest) -> list[forms.BaseForm]:
    return cast(list[forms.BaseForm], vars(request).setdefault("_bound_forms", []))


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a service's refusal beside the input, which is kept."""
    try:
        yield
    except (Conflict, InvalidInput) as error:
        form.add_error(None, str(error))


def given(form: forms.BaseForm) -> dict[str, Any]:
    """The fields that were filled in, so that a service's defaults hold for the rest."""
    return {name: value for name, value in form.cleaned_data.items() if value not in (None, "")}


def choices(values: Iterable[str], blank: str | None = None) -> list[tuple[str, str]]:
    options = [(str(value), value.replace("_", " ")) for value in values]
    return options if blank is None else [("", blank), *options]


def encoding_field() -> forms.ChoiceField:
    named = [(name, f"{script} ({name})") for name, script in ENCODINGS.items()]
    return forms.ChoiceField(choices=[("", "UTF-8"), *named], required=False)
