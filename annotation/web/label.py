"""The labelling page. It only shows work: its scripts save through the REST API."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from annotation.models import User
from annotation.services.projects import get_project
from annotation.services.queue import Work, next_work, own_progress
from annotation.web.pages import actor_of, project_page

_RUN_LENGTH = 20


@login_required
@require_GET
@never_cache
def page(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug)
    return project_page(request, project, "label", "label/page.html", **_desk(actor, slug))


@login_required
@require_GET
@never_cache
def next_solution(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "label/_desk.html", _desk(actor_of(request), slug))


def _desk(actor: User, slug: str) -> dict[str, Any]:
    work = next_work(actor=actor, slug=slug)
    return {
        "work": work,
        "runs": work and _runs(work.steps),
        "state": work and _state(work),
        "progress": own_progress(actor=actor, slug=slug),
        # Names the browser's outbox. With the date, another installation at the same address cannot inherit it.
        "owner": f"{actor.pk}-{actor.date_joined.timestamp():.0f}",
    }


def _runs(steps: list[str]) -> list[list[tuple[int, str]]]:
    """Numbered steps in groups, which the browser skips whole while they are out of view."""
    numbered = list(enumerate(steps))
    return [numbered[start : start + _RUN_LENGTH] for start in range(0, len(steps), _RUN_LENGTH)]


def _state(work: Work) -> dict[str, Any]:
    return {
        "id": work.id,
        "title": work.problem[:80],
        "stepCount": len(work.steps),
        "protocol": asdict(work.protocol),
        "labels": [{name: value for name, value in asdict(label).items() if name != "meta"} for label in work.labels],
        "version": work.version,
        "urls": {call: reverse(f"api:{call}", args=[work.id]) for call in ("draft", "submit")},
    }
