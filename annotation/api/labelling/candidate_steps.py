from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output, View
from annotation.core.limits import MAX_STEPS
from annotation.services.labelling.candidate_steps import list_candidates, offer_steps


def _texts(help_text: str) -> serializers.ListField:
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)
    return serializers.ListField(child=text, max_length=MAX_STEPS, help_text=help_text)


class PathSerializer(Input):
    path = _texts("The steps so far.")


class OfferSerializer(PathSerializer):
    solution = serializers.CharField(help_text="Any solution of the problem.")
    texts = _texts("Steps that could come next.")
    generator = serializers.CharField(required=False, max_length=200)


class CandidatesSerializer(Output):
    candidates = _texts("The solution's own step comes first, where the path is its own.")


class CandidatesView(View):
    @extend_schema(tags=["labelling"], request=PathSerializer, responses=CandidatesSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Up to five steps that could come after the path. Changes nothing."""
        return Response(
            {"candidates": list_candidates(actor=self.actor, assignment_id=id, **self.body(PathSerializer))}
        )


class OfferView(AdminView):
    @extend_schema(tags=["imports"], request=OfferSerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Adds steps that a generator proposed, to be rated as alternatives or candidates."""
        offer_steps(actor=self.actor, slug=slug, **self.body(OfferSerializer))
        return Response(status=204)


urlpatterns = [
    path("assignments/<int:id>/candidates/", CandidatesView.as_view(), name="candidates"),
    path("projects/<slug:slug>/candidates/", OfferView.as_view(), name="offer"),
]
