"""What the pages share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import Count, QuerySet, Window
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.core.errors import Conflict, InvalidInput
from annotation.core.words import Role
from annotation.models import Project, User

Form = TypeVar("Form", bound=forms.BaseForm)

# A project's tabs, each with its pages: route, title, and the least role that may open it.
_TABS = {
    "Overview": [("project", "Overview", Role.REVIEWER), ("dashboard", "Dashboard", Role.REVIEWER)],
    "Data": [
        ("browse", "Browse", Role.REVIEWER),
        ("import", "Import", Role.ADMIN),
        ("generate", "Generate", Role.ADMIN),
        ("outcomes", "Outcomes", Role.ADMIN),
        ("export", "Export", Role.ADMIN),
    ],
    "Rounds": [("rounds", "Rounds", Role.ADMIN)],
    "Label": [("label", "Label", Role.ANNOTATOR)],
    "Your work": [("history", "History", Role.ANNOTATOR), ("own-figures", "Your figures", Role.ANNOTATOR)],
    "Quality": [
        ("adjudication", "Adjudication", Role.REVIEWER),
        ("reports", "Reports", Role.REVIEWER),
        ("gold", "Gold", Role.REVIEWER),
        ("agreement", "Agreement", Role.REVIEWER),
    ],
    "Models": [
        ("models", "Models", Role.ADMIN),
        ("evaluation", "Evaluation", Role.ADMIN),
        ("autopilot", "Autopilot", Role.ADMIN),
        ("synthetic", "Model labels", Role.ADMIN),
    ],
    "People": [("people", "People", Role.ADMIN)],
    "Settings": [
        ("settings", "Settings", Role.ADMIN),
        ("guidelines", "Guidelines", Role.ADMIN),
        ("webhooks", "Webhooks", Role.ADMIN),
        ("audit", "Audit log", Role.ADMIN),
    ],
}


def actor_of(request: HttpRequest) -> User:
    """For views under `login_required`."""
    return cast(User, request.user)


def project_page(request: HttpRequest, project: Project, tab: str, template: str, **context: Any) -> HttpResponse:
    """`tab` is the route of the page, or of the page that it belongs under."""
    role = Role(project.role)
    tabs, pages = [], []
    for heading, listed in _TABS.items():
        allowed = [(route, title) for route, title, need in listed if role.covers(need)]
        current = tab in dict(allowed)
        if allowed:
            tabs.append((allowed[0][0], heading, current))
        if current and len(allowed) > 1:
            pages = allowed
    return render(request, template, {"project": project, "tabs": tabs, "tab_pages": pages, "tab": tab, **context})


def way_back(request: HttpRequest) -> str | None:
    """The page that the request names as `next`, if it is one of this site's."""
    back = request.POST.get("next") or request.GET.get("next", "")
    return back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else None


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


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 50, *, count: int | None = None) -> Page[Any]:
    """`count` saves counting the rows again."""
    paginator = Paginator(rows, size)
    if count is not None:
        paginator.count = count
    return paginator.get_page(request.GET.get("page"))


def page_in_one_pass(request: HttpRequest, rows: QuerySet[Any, dict[str, Any]], size: int = 50) -> Page[Any]:
    """For rows that are costly to find: the query that reads the page also counts them."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 10 else 1
    found = list(rows.annotate(total=Window(Count("*")))[(number - 1) * size : number * size])
    if not found and number > 1:
        return page_of(request, rows, size)
    paginator = Paginator(rows, size)
    paginator.count = found[0]["total"] if found else 0
    return Page(found, number, paginator)
