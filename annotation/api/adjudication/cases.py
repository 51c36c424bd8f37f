from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Input, Output, View, WordField
from annotation.api.labelling.labels import RatingField, SourcedLabelSerializer
from annotation.core.labels import plain_labels
from annotation.core.limits import MAX_STEPS
from annotation.core.vocabulary import FinishReason, Role, Source
from annotation.services.access import get_project
from annotation.services.adjudication import cases, rulings
from annotation.services.adjudication.queries.queue import CAUSE_HELP, Cause

_ETAG_HELP = "The case's `etag` as you read it. If it has changed since, the reply is 409."


class CauseSerializer(Input):
    cause = WordField(
        Cause, required=False, help_text=" ".join(f"`{cause}`: {help}" for cause, help in CAUSE_HELP.items())
    )


class QueuedCaseSerializer(Output):
    solution = serializers.CharField(source="solution.digest")
    causes = serializers.ListField(child=WordField(Cause))
    tied = serializers.BooleanField(help_text="The consensus rule leaves it unresolved.")


class CaseReviewSerializer(Output):
    id = serializers.IntegerField(source="row.pk")
    annotator = serializers.CharField(source="row.annotator")
    source = WordField(Source, source="row.source")  # type: ignore[assignment]
    counts = serializers.BooleanField(source="row.counts")
    ratings = serializers.ListField(child=RatingField(), help_text="Of the solution's own steps.")
    first_error = serializers.IntegerField(allow_null=True)
    labels = SourcedLabelSerializer(many=True, source="review.labels")
    finish_reason = WordField(FinishReason, source="row.finish_reason")
    finished_at = serializers.DateTimeField(source="row.finished_at", allow_null=True)
    report = serializers.CharField(source="row.report", allow_null=True)
    comment = serializers.CharField(source="row.comment")
    meta = serializers.DictField(source="row.meta", help_text="`accepted_source`, in a ruling that accepted a review.")
    stays_because = serializers.CharField(help_text="Why it cannot be sent back. Empty if it can.")
    sent_back = serializers.CharField(help_text="The comment with which it was sent back, until it is corrected.")


class AdjudicationCaseSerializer(QueuedCaseSerializer):
    problem_text = serializers.CharField(source="solution.problem.text")
    answer = serializers.CharField(source="solution.problem.answer", allow_null=True)
    steps = serializers.ListField(child=serializers.CharField(), source="solution.steps")
    outcome = serializers.CharField(source="solution.outcome")
    step_scores = serializers.ListField(
        source="scores", child=serializers.FloatField(), allow_null=True, help_text="The current PRM's."
    )
    reviews = CaseReviewSerializer(many=True, source="entries")
    ruling = CaseReviewSerializer(allow_null=True)
    final_ratings = serializers.ListField(
        source="final", child=RatingField(), allow_null=True, help_text="By the consensus rule."
    )
    awaited = serializers.IntegerField(help_text="Reviews that are still to come.")
    etag = serializers.CharField(help_text="Changes whenever a review or the ruling does.")


class ListedRulingSerializer(Output):
    id = serializers.IntegerField()
    solution = serializers.CharField(source="solution.digest")
    annotator = serializers.CharField()
    first_error = serializers.IntegerField(allow_null=True)
    finish_reason = WordField(FinishReason)
    finished_at = serializers.DateTimeField(allow_null=True)


class EtagSerializer(Input):
    etag = serializers.CharField(required=False, help_text=_ETAG_HELP)


class RulingSerializer(EtagSerializer):
    accept = serializers.IntegerField(required=False, help_text="The id of the review to accept.")
    ratings = serializers.ListField(child=RatingField(), required=False, max_length=MAX_STEPS)
    labels = SourcedLabelSerializer(many=True, required=False, help_text="Instead of `ratings`, with explanations.")
    finish_reason = WordField(FinishReason, required=False, help_text="`bad_problem` leaves it without labels.")
    comment = serializers.CharField(required=False, allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        ways = attrs.keys() & {"accept", "ratings", "labels"}
        if len(ways) > 1 or ("accept" in ways and "finish_reason" in attrs) or not (ways or "finish_reason" in attrs):
            raise serializers.ValidationError('Send one of "accept", "ratings" and "labels", or a "finish_reason".')
        return attrs


class SendBackSerializer(Input):
    review = serializers.IntegerField(min_value=0, max_value=2**62)
    comment = serializers.CharField(help_text="The annotator sees it.")


class _ReviewerView(View):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        get_project(actor=self.actor, slug=kwargs["slug"], need=Role.REVIEWER)

    def case(self, slug: str, solution: str, status: int = 200) -> Response:
        case = cases.get_case(actor=self.actor, slug=slug, solution=solution)
        return Response(AdjudicationCaseSerializer(case).data, status=status)


class QueueView(_ReviewerView):
    @extend_schema(
        tags=["quality"],
        operation_id="adjudication_queue",
        parameters=[CauseSerializer],
        responses=QueuedCaseSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        """The solutions that wait for a ruling: suspect labels first, and then in import order."""
        cause = self.query(CauseSerializer).get("cause")
        queue = cases.get_queue(actor=self.actor, slug=slug)
        listed = cases.describe(queue, self.paginate_queryset(queue.solutions(cause).defer("steps")) or [])
        return self.get_paginated_response(QueuedCaseSerializer(listed, many=True).data)


class RulingsView(_ReviewerView):
    @extend_schema(tags=["quality"], responses=ListedRulingSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The rulings in force, newest first."""
        return self.page(cases.list_rulings(actor=self.actor, slug=slug), ListedRulingSerializer)


class CaseView(_ReviewerView):
    @extend_schema(tags=["quality"], responses=AdjudicationCaseSerializer)
    def get(self, request: Request, slug: str, solution: str) -> Response:
        """A solution with its reviews and its ruling."""
        return self.case(slug, solution)


class RulingView(_ReviewerView):
    @extend_schema(
        tags=["quality"],
        request=RulingSerializer,
        responses={200: AdjudicationCaseSerializer, 201: AdjudicationCaseSerializer},
    )
    def put(self, request: Request, slug: str, solution: str) -> Response:
        """Accepts a review, or rules with your own ratings. 201, and 200 for the same again."""
        body = self.body(RulingSerializer)
        body.update(actor=self.actor, slug=slug, solution=solution)
        if "accept" in body:
            created = rulings.accept_review(review_id=body.pop("accept"), **body)
        else:
            labels = body.pop("labels", None) or plain_labels(body.pop("ratings", []))
            created = rulings.rule(labels=labels, **body)
        return self.case(slug, solution, 201 if created else 200)

    @extend_schema(tags=["quality"], parameters=[EtagSerializer], responses={204: None})
    def delete(self, request: Request, slug: str, solution: str) -> Response:
        """Withdraws the ruling, so that the majority decides again."""
        rulings.withdraw_ruling(actor=self.actor, slug=slug, solution=solution, **self.query(EtagSerializer))
        return Response(status=204)


class SendBackView(_ReviewerView):
    @extend_schema(tags=["quality"], request=SendBackSerializer, responses=AdjudicationCaseSerializer)
    def post(self, request: Request, slug: str, solution: str) -> Response:
        """Asks a review's annotator for a new version. The review counts as it is until that comes."""
        body = self.body(SendBackSerializer)
        rulings.send_back(actor=self.actor, slug=slug, solution=solution, review_id=body.pop("review"), **body)
        return self.case(slug, solution)


urlpatterns = [
    path("projects/<slug:slug>/adjudication/", QueueView.as_view(), name="adjudication"),
    path("projects/<slug:slug>/adjudication/<slug:solution>/", CaseView.as_view(), name="case"),
    path("projects/<slug:slug>/adjudication/<slug:solution>/ruling/", RulingView.as_view(), name="ruling"),
    path("projects/<slug:slug>/adjudication/<slug:solution>/send-back/", SendBackView.as_view(), name="send-back"),
    path("projects/<slug:slug>/rulings/", RulingsView.as_view(), name="rulings"),
]
