from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output, WordField
from annotation.api.options import OptionsInput
from annotation.core.autopilot import Action, Policy
from annotation.core.options import options_of
from annotation.services.autopilot import control


class PolicySerializer(OptionsInput):
    options = options_of(Policy)
    all_required = True


class AutopilotChangeSerializer(PolicySerializer):
    enabled = serializers.BooleanField(help_text="Switching off cancels a turn that is under way.")


class AutopilotSerializer(Output):
    enabled = serializers.BooleanField()
    policy = PolicySerializer()
    summary = serializers.CharField(help_text="What the next round waits for, and why a round serves nothing.")
    queued = serializers.IntegerField(help_text="Reviews that open rounds still wait for.")
    new_reviews = serializers.IntegerField(help_text="Since the last training.")
    spent = serializers.IntegerField(help_text="Reviews that its rounds have asked for.")
    models_trained = serializers.IntegerField(help_text="PRMs that it has trained.")
    paused_round = serializers.IntegerField(allow_null=True, help_text="The round that waits for approval.")
    job = serializers.IntegerField(allow_null=True, help_text="The turn that is under way.")
    error = serializers.CharField(allow_null=True, help_text="Why the last turn failed.")
    retry_at = serializers.DateTimeField(allow_null=True)


class DecisionSerializer(Output):
    action = WordField(Action)
    reason = serializers.CharField()
    round = serializers.IntegerField(source="round.number", allow_null=True)
    model = serializers.CharField(source="model.name", allow_null=True)
    figures = serializers.DictField()
    created_at = serializers.DateTimeField()


class ApprovalSerializer(Input):
    approve = serializers.BooleanField(help_text="False closes the round and switches the autopilot off.")


class AutopilotView(AdminView):
    @extend_schema(tags=["autopilot"], responses=AutopilotSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(AutopilotSerializer(control.get_status(actor=self.actor, slug=slug)).data)

    @extend_schema(tags=["autopilot"], request=AutopilotChangeSerializer, responses=AutopilotSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Changes the settings that are given, and switches the autopilot on or off."""
        change = self.body(AutopilotChangeSerializer, partial=True)
        return Response(AutopilotSerializer(control.update_autopilot(actor=self.actor, slug=slug, **change)).data)


class DecisionsView(AdminView):
    @extend_schema(tags=["autopilot"], responses=DecisionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Newest first."""
        return self.page(control.list_decisions(actor=self.actor, slug=slug), DecisionSerializer)


class ApprovalView(AdminView):
    @extend_schema(tags=["autopilot"], request=ApprovalSerializer, responses=AutopilotSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Approves or rejects the round that waits."""
        # Partial, or a form without the field would read as a rejection.
        body = self.body(ApprovalSerializer, partial=True)
        if not body:
            raise serializers.ValidationError({"approve": ["Give true or false."]})
        status = control.answer_round(actor=self.actor, slug=slug, number=number, **body)
        return Response(AutopilotSerializer(status).data)


urlpatterns = [
    path("projects/<slug:slug>/autopilot/", AutopilotView.as_view(), name="autopilot"),
    path("projects/<slug:slug>/autopilot/decisions/", DecisionsView.as_view(), name="autopilot-decisions"),
    path("projects/<slug:slug>/autopilot/rounds/<int:number>/", ApprovalView.as_view(), name="autopilot-round"),
]
