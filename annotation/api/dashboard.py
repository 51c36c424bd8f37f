from collections import Counter
from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output, View, WordField
from annotation.core.round_status import Phase
from annotation.core.vocabulary import RATINGS, Role, Source
from annotation.queries.days import Period
from annotation.services.access import get_project
from annotation.services.browse.queries.solution import RATING_NAMES
from annotation.services.dashboard.figures import (
    export_hours,
    get_labelling,
    get_own_days,
    get_own_figures,
    list_forecasts,
    list_people,
)
from annotation.services.dashboard.queries.labelling import Days


class PeriodSerializer(Input):
    since = serializers.DateField(required=False, help_text="The first day, in UTC.")
    until = serializers.DateField(required=False, help_text="The last day, in UTC.")


class DashboardQuerySerializer(PeriodSerializer):
    source: Any = WordField(Source, required=False, help_text="Whose labels are counted. By default, people's.")


class RatingCountsSerializer(Output):
    positive = serializers.IntegerField()
    neutral = serializers.IntegerField()
    negative = serializers.IntegerField()


class DayCountsSerializer(RatingCountsSerializer):
    day = serializers.DateField()


class RoundCountsSerializer(RatingCountsSerializer):
    round = serializers.IntegerField(allow_null=True)


class FirstErrorCountSerializer(Output):
    position = serializers.IntegerField(allow_null=True, help_text="From 0. Null for no error.")
    reviews = serializers.IntegerField()


class ForecastSerializer(Output):
    number = serializers.IntegerField()
    state = serializers.CharField()
    phase = WordField(Phase)
    reason = serializers.CharField(help_text="Why nothing can be served, and the way out. Otherwise empty.")
    wanted = serializers.IntegerField()
    done = serializers.IntegerField()
    hours_left = serializers.FloatField(allow_null=True, help_text="People's hours.")
    days_left = serializers.FloatField(allow_null=True, help_text="At the last week's pace.")


class WorkDoneSerializer(Output):
    reviews = serializers.IntegerField()
    ratings = serializers.IntegerField(help_text="Without carried ones.")
    carried = serializers.IntegerField()
    elapsed_hours = serializers.FloatField()
    active_hours = serializers.FloatField(allow_null=True)
    seconds_a_rating = serializers.FloatField(allow_null=True, help_text="The median over reviews.")


class EffortSerializer(WorkDoneSerializer):
    gold_reviews = serializers.IntegerField()
    screening_reviews = serializers.IntegerField()
    late_reviews = serializers.IntegerField()
    rulings = serializers.IntegerField()


class PersonFiguresSerializer(Output):
    name = serializers.CharField(source="effort.name")
    effort = EffortSerializer()
    gold_answered = serializers.IntegerField(source="quality.gold_answered", allow_null=True)
    gold_right = serializers.IntegerField(source="quality.gold_right", allow_null=True)
    flags = serializers.ListField(source="quality.flags", child=serializers.CharField(), allow_null=True)


class DashboardSerializer(Output):
    days = DayCountsSerializer(many=True)
    rating_mix = RoundCountsSerializer(many=True)
    first_errors = FirstErrorCountSerializer(many=True)
    rounds = ForecastSerializer(many=True)
    people = PersonFiguresSerializer(many=True)


class OwnFiguresSerializer(WorkDoneSerializer):
    gold_answered = serializers.IntegerField(help_text="Up to last midnight, whatever the period.")
    gold_right = serializers.IntegerField()
    days = DayCountsSerializer(many=True)


def _named(ratings: Counter[int]) -> dict[str, int]:
    return {RATING_NAMES[rating]: ratings[rating] for rating in RATINGS}


def _days(days: Days) -> list[dict[str, Any]]:
    return [{"day": day, **_named(days[day])} for day in sorted(days)]


def _null_first(number: int | None) -> tuple[bool, int]:
    return number is not None, number or 0


class DashboardView(View):
    @extend_schema(tags=["dashboard"], parameters=[DashboardQuerySerializer], responses=DashboardSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """For reviewers and admins."""
        get_project(actor=self.actor, slug=slug, need=Role.REVIEWER)
        query = self.query(DashboardQuerySerializer)
        source, period = query.pop("source", Source.HUMAN), Period(**query)
        found = get_labelling(actor=self.actor, slug=slug, period=period, source=source)
        mix, errors = found.rounds, found.first_errors
        figures = {
            "days": _days(found.days),
            "rating_mix": [{"round": number, **_named(mix[number])} for number in sorted(mix, key=_null_first)],
            "first_errors": [{"position": at, "reviews": errors[at]} for at in sorted(errors, key=_null_first)],
            "rounds": list_forecasts(actor=self.actor, slug=slug),
            "people": list_people(actor=self.actor, slug=slug, period=period),
        }
        return Response(DashboardSerializer(figures).data)


class HoursView(AdminView):
    @extend_schema(tags=["dashboard"], parameters=[PeriodSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Each person's work and hours, for payment."""
        file = export_hours(actor=self.actor, slug=slug, period=Period(**self.query(PeriodSerializer)))
        headers = {"Content-Disposition": content_disposition_header(True, f"{slug}-hours.csv")}
        return HttpResponse(file, content_type="text/csv; charset=utf-8", headers=headers)


class OwnFiguresView(View):
    @extend_schema(tags=["dashboard"], parameters=[PeriodSerializer], responses=OwnFiguresSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The caller's own."""
        get_project(actor=self.actor, slug=slug)
        period = Period(**self.query(PeriodSerializer))
        figures = asdict(get_own_figures(actor=self.actor, slug=slug, period=period))
        days = _days(get_own_days(actor=self.actor, slug=slug, period=period))
        return Response(OwnFiguresSerializer({**figures, "days": days}).data)


urlpatterns = [
    path("projects/<slug:slug>/dashboard/", DashboardView.as_view(), name="dashboard"),
    path("projects/<slug:slug>/hours/", HoursView.as_view(), name="hours"),
    path("projects/<slug:slug>/figures/", OwnFiguresView.as_view(), name="own-figures"),
]
