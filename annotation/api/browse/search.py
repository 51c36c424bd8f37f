from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Output, View, WordField
from annotation.api.options import OptionsInput
from annotation.core.options import options_of
from annotation.core.selection import MAX_CHOSEN, Choice, Plan
from annotation.core.vocabulary import Outcome, Role, Source, Split
from annotation.services.access import get_project
from annotation.services.browse.queries.search import Filter, Flag
from annotation.services.browse.search import Listing, browse, send_to_round
from annotation.services.rounds.chosen import choose_round


@extend_schema_field(str)
class FlagsField(serializers.Field[list[Flag], Any, str, Any]):
    def to_internal_value(self, data: Any) -> list[Any]:
        words = data if isinstance(data, list) else str(data).split(",")
        return [WordField(Flag).to_internal_value(str(word).strip()) for word in words if word]


class FilterSerializer(OptionsInput):
    options = options_of(Filter)
    flags = FlagsField(required=False, help_text=f"With commas between them. All must hold: {', '.join(Flag)}.")


class FoundProblemSerializer(Output):
    id = serializers.IntegerField()
    text = serializers.CharField()
    answer = serializers.CharField(allow_null=True)
    split = WordField(Split)
    solutions = serializers.IntegerField(source="solution_count")
    correct = serializers.IntegerField(source="correct_count")
    reviews = serializers.IntegerField(source="review_count")


class _OfSolutionSerializer(Output):
    solution = serializers.CharField(source="digest")
    problem_text = serializers.CharField()
    outcome = WordField(Outcome)
    score = serializers.FloatField(allow_null=True)
    round = serializers.IntegerField(allow_null=True)


class FoundSolutionSerializer(_OfSolutionSerializer):
    problem = serializers.IntegerField()
    split = WordField(Split)
    step_count = serializers.IntegerField()
    final_answer = serializers.CharField(allow_null=True)
    reviews = serializers.IntegerField(source="review_count")
    gold = serializers.BooleanField(source="is_gold")


class FoundReviewSerializer(_OfSolutionSerializer):
    id = serializers.IntegerField()
    annotator = serializers.CharField()
    source: Any = WordField(Source)
    finish_reason = serializers.CharField()
    finished_at = serializers.DateTimeField(allow_null=True)
    first_error = serializers.IntegerField(allow_null=True, help_text="From 0.")
    report = serializers.CharField(allow_null=True)
    comment = serializers.CharField()
    unsure = serializers.BooleanField()
    late = serializers.BooleanField()
    adjudicated = serializers.BooleanField()
    counts = serializers.BooleanField(help_text="Whether it has a say in the final labels.")


class ChoiceSerializer(OptionsInput):
    options = options_of(Choice) | options_of(Plan, only=["split"])
    filter = FilterSerializer(required=False)
    listing = WordField(Listing, required=False, help_text="The list that the filter is for. By default, solutions.")
    solutions = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=MAX_CHOSEN, help_text="Native ids."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        ways = attrs.keys() - {"size", "overlap"}
        if ways not in ({"filter"}, {"filter", "listing"}, {"solutions"}, {"solutions", "split"}):
            raise serializers.ValidationError('Give "filter" (and "listing"), or else "solutions" (and "split").')
        return attrs


class ChosenItemSerializer(Output):
    solution = serializers.CharField()
    reason = serializers.CharField()
    score = serializers.FloatField(allow_null=True)


class ChosenRoundSerializer(Output):
    round = serializers.IntegerField()
    items = ChosenItemSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class _ListView(View):
    def found(self, slug: str, listing: Listing, serializer: type[Output]) -> Response:
        get_project(actor=self.actor, slug=slug, need=Role.REVIEWER)
        query = self.query(FilterSerializer)
        # `?flags=a&flags=b`, as the page writes it, means the same as `?flags=a,b`.
        query["flags"] = FlagsField().to_internal_value(",".join(self.request.query_params.getlist("flags")))
        finds = browse(actor=self.actor, slug=slug, listing=listing, filter=Filter(**query))
        with finds.searching():
            keys = self.paginate_queryset(finds.keys)
        rows = finds.rows(keys or ())
        return self.get_paginated_response(serializer(rows, many=True).data)


class FoundProblemsView(_ListView):
    @extend_schema(tags=["browse"], parameters=[FilterSerializer], responses=FoundProblemSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.found(slug, Listing.PROBLEMS, FoundProblemSerializer)


class FoundSolutionsView(_ListView):
    @extend_schema(tags=["browse"], parameters=[FilterSerializer], responses=FoundSolutionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.found(slug, Listing.SOLUTIONS, FoundSolutionSerializer)


class FoundReviewsView(_ListView):
    @extend_schema(tags=["browse"], parameters=[FilterSerializer], responses=FoundReviewSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.found(slug, Listing.REVIEWS, FoundReviewSerializer)


class ChosenRoundView(AdminView):
    @extend_schema(tags=["rounds"], request=ChoiceSerializer, responses={201: ChosenRoundSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Makes a round of what a filter finds, or of named solutions."""
        body = self.body(ChoiceSerializer)
        if "filter" in body:
            made = send_to_round(actor=self.actor, slug=slug, filter=Filter(**body.pop("filter")), **body)
        else:
            made = choose_round(actor=self.actor, slug=slug, **body)
        return Response(ChosenRoundSerializer(made).data, status=201)


urlpatterns = [
    path("projects/<slug:slug>/browse/problems/", FoundProblemsView.as_view(), name="browse-problems"),
    path("projects/<slug:slug>/browse/solutions/", FoundSolutionsView.as_view(), name="browse-solutions"),
    path("projects/<slug:slug>/browse/reviews/", FoundReviewsView.as_view(), name="browse-reviews"),
    path("projects/<slug:slug>/rounds/chosen/", ChosenRoundView.as_view(), name="chosen-round"),
]
