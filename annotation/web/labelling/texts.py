"""Texts that reach the labelling page after its solution: candidate steps, and steps that the annotator writes."""

from typing import Annotated, TypeVar

import msgspec
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from annotation.core.errors import InvalidInput
from annotation.core.limits import MAX_STEP_BYTES, MAX_STEPS
from annotation.services.access import get_project
from annotation.services.labelling.candidate_steps import list_candidates
from annotation.services.labelling.queue import get_work
from annotation.web.markup import text_to_html
from annotation.web.pages import actor_of

Body = TypeVar("Body")
Text = Annotated[str, msgspec.Meta(max_length=MAX_STEP_BYTES, pattern=r"^[^\x00]*$")]


class _Place(msgspec.Struct):
    """A position among the solution's own steps, or else the path that the review has taken."""

    position: Annotated[int, msgspec.Meta(ge=0, le=MAX_STEPS)] | None = None
    path: Annotated[list[Text], msgspec.Meta(max_length=MAX_STEPS)] = []


class _Written(msgspec.Struct):
    text: Text


@login_required
@require_POST
def candidates(request: HttpRequest, slug: str, id: int) -> JsonResponse:
    """The alternatives to the step at a position, or the candidates after a path."""
    actor, place = actor_of(request), _body(request, _Place)
    path, own = place.path, []
    if place.position is not None:
        steps = get_work(actor=actor, assignment_id=id).steps
        path, own = steps[: place.position], steps[place.position : place.position + 1]
    texts = [text for text in list_candidates(actor=actor, assignment_id=id, path=path) if text not in own]
    return JsonResponse({"candidates": [{"text": text, "html": text_to_html(text)} for text in texts]})


@login_required
@require_POST
def preview(request: HttpRequest, slug: str) -> JsonResponse:
    get_project(actor=actor_of(request), slug=slug)
    return JsonResponse({"html": text_to_html(_body(request, _Written).text)})


def _body(request: HttpRequest, kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InvalidInput(f"The request cannot be read: {error}. Reload the labelling page.") from error
