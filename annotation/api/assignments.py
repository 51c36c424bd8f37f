"""The calls of an annotator."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Input, Output, View, WordField
from annotation.api.labels import LabelSerializer, RatingField, RatingSerializer
from annotation.core.drafts import Stamp
from annotation.core.errors import InvalidInput
from annotation.core.labels import Label, own_ratings, plain_labels
from annotation.core.words import FinishReason
from annotation.services import queue, reviews

_MAX_VERSION = 10**9


class LabelledSerializer(Output):
    ratings = serializers.SerializerMethodField(help_text="The ratings of the solution's own steps, from step 0.")
    labels = LabelSerializer(many=True)

    def get_ratings(self, labelled: Any) -> list[int]:
        return own_ratings(labelled.labels)


class SavedSerializer(LabelledSerializer):
    version = serializers.IntegerField()
    expires_at = serializers.DateTimeField()


class ShownProblemSerializer(Output):
    text = serializers.CharField(source="problem")
    answer = serializers.CharField(allow_null=True, help_text="Null if there is none, or the project hides it.")


class WorkSerializer(SavedSerializer):
    id = serializers.IntegerField()
    solution = serializers.CharField()
    problem = ShownProblemSerializer(source="*")
    steps = serializers.ListField(child=serializers.CharField())


class SubmittedSerializer(LabelledSerializer):
    review = serializers.IntegerField(source="review.pk")
    finish_reason = WordField(FinishReason, source="review.finish_reason")


class DraftSerializer(Input):
    ratings = serializers.ListField(child=RatingField(), required=False, help_text="Short for plain `labels`.")
    labels = LabelSerializer(many=True, required=False)
    writer = serializers.CharField(required=False, max_length=64, help_text="A random id of this client or tab.")
    base = serializers.IntegerField(
        required=False, min_value=0, max_value=_MAX_VERSION, help_text="The stored version that the writer last saw."
    )
    version = serializers.IntegerField(
        required=False, min_value=0, max_value=_MAX_VERSION, help_text="Raised by the writer with each edit."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "ratings" in attrs and "labels" in attrs:
            raise serializers.ValidationError('Send "ratings" or "labels", not both.')
        stamp = [attrs.pop(name) for name in ("writer", "base", "version") if name in attrs]
        if len(stamp) not in (0, 3):
            raise serializers.ValidationError('Send "writer", "base" and "version" together, or none of them.')
        labels = plain_labels(attrs.pop("ratings")) if "ratings" in attrs else attrs.get("labels")
        return {**attrs, "labels": labels, "stamp": Stamp(*stamp) if stamp else None}


class SubmitSerializer(DraftSerializer):
    finish_reason = WordField(FinishReason, required=False, allow_null=True, help_text="Follows from the ratings.")
    comment = serializers.CharField(required=False, allow_blank=True, max_length=10_000)


class NextView(View):
    @extend_schema(tags=["labelling"], request=None, responses={200: WorkSerializer, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Leases a solution. Gives the same assignment while it is open, and 204 when nothing is left."""
        work = queue.next_work(actor=self.actor, slug=slug)
        return Response(WorkSerializer(work).data) if work else Response(status=204)


class StepView(View):
    @extend_schema(tags=["labelling"], request=RatingSerializer, responses=SavedSerializer)
    def put(self, request: Request, id: int, index: int) -> Response:
        """Saves one label and renews the lease."""
        label = Label(position=index, **self.body(RatingSerializer))
        return Response(SavedSerializer(reviews.save_label(actor=self.actor, assignment_id=id, label=label)).data)

    @extend_schema(tags=["labelling"], responses={200: SavedSerializer})
    def delete(self, request: Request, id: int, index: int) -> Response:
        """Takes back the labels from this step on."""
        return Response(SavedSerializer(reviews.remove_labels(actor=self.actor, assignment_id=id, position=index)).data)


class DraftView(View):
    @extend_schema(tags=["labelling"], request=DraftSerializer, responses=SavedSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Replaces all labels saved so far. With `writer`, `base` and `version`, a stale write gets 409."""
        body = self.body(DraftSerializer)
        if body["labels"] is None:
            raise InvalidInput('The draft has no labels. Send "labels" or "ratings"; an empty list clears it.')
        return Response(SavedSerializer(reviews.save_draft(actor=self.actor, assignment_id=id, **body)).data)


class SubmitView(View):
    @extend_schema(
        tags=["labelling"], request=SubmitSerializer, responses={201: SubmittedSerializer, 200: SubmittedSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        """Finishes the review, with the saved labels if none are sent. The same again gives 200, another one 409."""
        submitted = reviews.submit_review(actor=self.actor, assignment_id=id, **self.body(SubmitSerializer))
        return Response(SubmittedSerializer(submitted).data, status=201 if submitted.created else 200)


urlpatterns = [
    path("assignments/<int:id>/steps/<int:index>/", StepView.as_view(), name="step"),
    path("assignments/<int:id>/draft/", DraftView.as_view(), name="draft"),
    path("assignments/<int:id>/submit/", SubmitView.as_view(), name="submit"),
    path("projects/<slug:slug>/next/", NextView.as_view(), name="next"),
]
