from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.services.browse.solution import get_solution_detail
from annotation.web.pages import actor_of, project_page


@login_required
def solution_page(request: HttpRequest, slug: str, solution: str) -> HttpResponse:
    detail = get_solution_detail(actor=actor_of(request), slug=slug, solution=solution)
    shown = detail.solution
    return project_page(
        request, shown.project, "browse", "browse/solution/solution.html", detail=detail, solution=shown
    )


urlpatterns = [path("p/<slug:slug>/solutions/<slug:solution>/", solution_page, name="solution")]
