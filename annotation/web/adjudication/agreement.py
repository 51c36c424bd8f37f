from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.core.agreement import DRAWS
from annotation.core.shares import MIN_CASES
from annotation.services.access import get_project
from annotation.services.adjudication.agreement import get_agreement
from annotation.web.pages import actor_of, project_page


@login_required
def agreement(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    measured = get_agreement(actor=actor, slug=slug)
    # In a template, `annotators.items` would find a person named "items".
    people = list(measured.annotators.items())
    context = {"agreement": measured, "people": people, "draws": DRAWS, "fewest": MIN_CASES}
    return project_page(
        request, get_project(actor=actor, slug=slug), "agreement", "adjudication/agreement/page.html", **context
    )


urlpatterns = [path("p/<slug:slug>/agreement/", agreement, name="agreement")]
