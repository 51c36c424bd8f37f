from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output, WordField
from annotation.api.jobs import AcceptedSerializer, accepted
from annotation.core.selection import PLAN_HELP, STRATEGIES, Plan
from annotation.core.words import Split
from annotation.services import rounds
from annotation.services.jobs.start import start_round


class PlanSerializer(Input):
    size = serializers.IntegerField(help_text=PLAN_HELP["size"])
    strategy = serializers.CharField(required=False, help_text=f"One of: {', '.join(STRATEGIES)}.")
    model = serializers.CharField(required=False, allow_null=True, help_text=PLAN_HELP["model"])
    per_problem = serializers.IntegerField(required=False, help_text=PLAN_HELP["per_problem"])
    right_share = serializers.FloatField(required=False, help_text=PLAN_HELP["right_share"])
    control = serializers.FloatField(required=False, help_text=PLAN_HELP["control"])
    overlap = serializers.IntegerField(required=False, help_text=PLAN_HELP["overlap"])
    overlap_share = serializers.FloatField(required=False, help_text=PLAN_HELP["overlap_share"])
    split = WordField(Split, required=False, help_text=PLAN_HELP["split"])
    seed = serializers.IntegerField(required=False, allow_null=True, help_text=PLAN_HELP["seed"])


class RoundSerializer(Output):
    number = serializers.IntegerField()
    plan = PlanSerializer()
    notes = serializers.ListField(child=serializers.CharField())
    size = serializers.IntegerField()
    wanted = serializers.IntegerField(help_text="Reviews.")
    done = serializers.IntegerField(help_text="Reviews.")
    created_at = serializers.DateTimeField()


class ItemSerializer(Output):
    solution = serializers.CharField(source="solution.digest")
    reason = serializers.CharField()
    score = serializers.FloatField(allow_null=True)
    overlap = serializers.IntegerField()
    done = serializers.IntegerField()


class RoundsView(AdminView):
    @extend_schema(tags=["rounds"], responses=RoundSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(rounds.list_rounds(actor=self.actor, slug=slug), RoundSerializer)

    @extend_schema(tags=["rounds"], request=PlanSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Has a worker pick a round."""
        return accepted(start_round(actor=self.actor, slug=slug, plan=Plan(**self.body(PlanSerializer))))


class RoundView(AdminView):
    @extend_schema(tags=["rounds"], responses=RoundSerializer)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(RoundSerializer(rounds.get_round(actor=self.actor, slug=slug, number=number)).data)


class ItemsView(AdminView):
    @extend_schema(tags=["rounds"], responses=ItemSerializer(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """In serving order."""
        return self.page(rounds.list_items(actor=self.actor, slug=slug, number=number), ItemSerializer)


urlpatterns = [
    path("projects/<slug:slug>/rounds/", RoundsView.as_view(), name="rounds"),
    path("projects/<slug:slug>/rounds/<int:number>/", RoundView.as_view(), name="round"),
    path("projects/<slug:slug>/rounds/<int:number>/items/", ItemsView.as_view(), name="items"),
]
