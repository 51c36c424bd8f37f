from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output
from annotation.api.jobs import AcceptedSerializer, accepted
from annotation.core.errors import NotFound
from annotation.grading.steps import SPLIT_RULES
from annotation.ml.sampling import SAMPLING_HELP, SPLITS, SolutionPlan, StepPlan
from annotation.models.generation import StepSupply
from annotation.services.generation import solutions, steps


def _number(name: str, *, null: bool = False) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, allow_null=null, help_text=SAMPLING_HELP[name])


class SamplingSerializer(Input):
    provider = serializers.CharField(help_text=SAMPLING_HELP["provider"])
    prompt = serializers.CharField(required=False, help_text=SAMPLING_HELP["prompt"])
    system = serializers.CharField(required=False, allow_blank=True, help_text=SAMPLING_HELP["system"])
    temperature = serializers.FloatField(required=False, help_text=SAMPLING_HELP["temperature"])
    max_tokens = _number("max_tokens")
    seed = _number("seed")


class SolutionPlanSerializer(SamplingSerializer):
    n = _number("n")
    split = serializers.CharField(required=False, help_text=f"One of: {', '.join(SPLITS)}.")
    limit = _number("limit", null=True)
    split_steps = serializers.CharField(required=False, help_text=f"One of: {', '.join(SPLIT_RULES)}.")
    keep_reasoning = serializers.BooleanField(required=False, help_text=SAMPLING_HELP["keep_reasoning"])


class GenerateSerializer(SolutionPlanSerializer):
    budget = _number("budget", null=True)


class RecipeSerializer(Output):
    key = serializers.CharField(help_text="The `recipe` in the meta of its solutions.")
    plan = SolutionPlanSerializer(help_text="Send it again to top up.")
    problems = serializers.IntegerField()
    samples = serializers.IntegerField(source="sampled")
    cut_off = serializers.IntegerField()
    used_at = serializers.DateTimeField()


class StepPlanSerializer(SamplingSerializer):
    count = _number("count")
    depth = _number("depth")


class ProposeSerializer(StepPlanSerializer):
    round = _number("round", null=True)
    budget = _number("budget", null=True)


class SupplyOrderSerializer(StepPlanSerializer):
    ahead = _number("ahead")
    daily_budget = _number("daily_budget")


class SupplySerializer(SupplyOrderSerializer):
    spent_today = serializers.IntegerField()
    error = serializers.CharField(help_text="Why the latest top-up failed, if it did.")


class GenerationsView(AdminView):
    @extend_schema(tags=["generators"], responses=RecipeSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The settings with which solutions have been sampled."""
        return self.page(solutions.list_recipes(actor=self.actor, slug=slug), RecipeSerializer)

    @extend_schema(tags=["generators"], request=GenerateSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Has a worker bring each problem up to `n` sampled solutions."""
        body = self.body(GenerateSerializer)
        others = _take(body, "budget")
        return accepted(solutions.start_generation(actor=self.actor, slug=slug, plan=SolutionPlan(**body), **others))


class ProposalsView(AdminView):
    @extend_schema(tags=["generators"], request=ProposeSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Has a worker sample candidate steps for the waiting items."""
        body = self.body(ProposeSerializer)
        others = _take(body, "round", "budget")
        return accepted(steps.start_proposing(actor=self.actor, slug=slug, plan=StepPlan(**body), **others))


class SupplyView(AdminView):
    @extend_schema(tags=["generators"], responses=SupplySerializer)
    def get(self, request: Request, slug: str) -> Response:
        if supply := steps.get_supply(actor=self.actor, slug=slug):
            return _supply(supply)
        raise NotFound(f'The project "{slug}" keeps no candidate steps ready. PUT a provider here to start.')

    @extend_schema(tags=["generators"], request=SupplyOrderSerializer, responses=SupplySerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Keeps candidate steps ready for the next waiting items and for open drafts."""
        body = self.body(SupplyOrderSerializer)
        others = _take(body, "ahead", "daily_budget")
        return _supply(steps.keep_steps_ready(actor=self.actor, slug=slug, plan=StepPlan(**body), **others))

    @extend_schema(tags=["generators"], responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        steps.stop_keeping_steps_ready(actor=self.actor, slug=slug)
        return Response(status=204)


def _take(body: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: body.pop(name) for name in names if name in body}


def _supply(supply: StepSupply) -> Response:
    state = {name: getattr(supply, name) for name in ("ahead", "daily_budget", "spent_today", "error")}
    return Response(SupplySerializer(supply.plan | state).data)


urlpatterns = [
    path("projects/<slug:slug>/generations/", GenerationsView.as_view(), name="generations"),
    path("projects/<slug:slug>/proposals/", ProposalsView.as_view(), name="proposals"),
    path("projects/<slug:slug>/step-supply/", SupplyView.as_view(), name="step-supply"),
]
