"""An annotator's own past work, and the ways back into it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotation.core.errors import Conflict
from annotation.core.gold import Purpose
from annotation.services.access import get_project
from annotation.services.labelling.queries import distinguishing_steps
from annotation.services.labelling.queue import list_history, resume_work
from annotation.services.labelling.revising import REVISABLE_FOR, stands_because
from annotation.services.labelling.screening import Barred
from annotation.web.labelling.page import storage_owner
from annotation.web.pages import actor_of, project_page
from annotation.web.pagination import page_of


@login_required
@require_GET
@never_cache
def history(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug)
    page = page_of(request, list_history(actor=actor, slug=slug), 25)
    rows, steps = [], distinguishing_steps(list(page))
    for assignment in page:
        review, purpose = getattr(assignment, "review", None), Purpose(assignment.purpose).as_shown
        may_revise = review and assignment.is_submitted and not stands_because(assignment, review)
        rows.append((assignment, review, purpose, may_revise, steps.get(assignment.pk)))
    context = {"page": page, "rows": rows, "days": REVISABLE_FOR.days, "owner": storage_owner(actor)}
    return project_page(request, project, "history", "labelling/history.html", **context)


@login_required
@require_POST
def resume(request: HttpRequest, slug: str, id: int) -> HttpResponse:
    try:
        work = resume_work(actor=actor_of(request), assignment_id=id)
    except (Barred, Conflict) as error:
        messages.warning(request, str(error))
        return redirect("history", slug)
    return redirect("label", work.project)
