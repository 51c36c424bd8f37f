from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.services.seeing.solutions import get_dossier
from annotation.web.pages import actor_of, project_page


@login_required
def solution_page(request: HttpRequest, slug: str, solution: str) -> HttpResponse:
    dossier = get_dossier(actor=actor_of(request), slug=slug, solution=solution)
    shown = dossier.solution
    return project_page(request, shown.project, "browse", "solutions/solution.html", dossier=dossier, solution=shown)


urlpatterns = [path("p/<slug:slug>/solutions/<slug:solution>/", solution_page, name="solution")]
