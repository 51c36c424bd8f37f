from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Output, WordField
from annotation.api.jobs import AcceptedSerializer, accepted
from annotation.api.options import OptionsInput
from annotation.core.assist import Ask, CampaignState, Goal
from annotation.core.options import options_of
from annotation.services.assist import control
from annotation.services.assist.status import get_status


class GoalSerializer(OptionsInput):
    options = options_of(Goal)


class ForecastGoalSerializer(OptionsInput):
    options = options_of(Goal, without=["overlap", "seed"])


class PanelMembersSerializer(OptionsInput):
    options = options_of(Goal, only=["models"])


class AmountSerializer(Output):
    solutions = serializers.IntegerField()
    steps = serializers.IntegerField()


class CertificateSerializer(Output):
    claim = serializers.CharField()
    assumptions = serializers.ListField(child=serializers.CharField())
    certified_on = serializers.DateField()
    stops_at_error = serializers.BooleanField(help_text="Steps count up to a person's first negative only.")
    dropped = serializers.IntegerField(help_text="Solutions held out or ruled out since the campaign began.")
    unlabelled = serializers.IntegerField(help_text="Where every step is rated: those after people's own labels end.")
    not_covered = serializers.IntegerField(help_text="Train solutions imported after the campaign began.")


class CampaignSerializer(Output):
    campaign = serializers.IntegerField(help_text="Its number in the project.")
    state = WordField(CampaignState)
    summary = serializers.CharField()
    max_error = serializers.FloatField()
    confidence = serializers.FloatField()
    ask = WordField(Ask)
    seed = serializers.IntegerField()
    members = serializers.ListField(child=serializers.CharField())
    error_bound = serializers.FloatField(help_text="If the dataset were finished now.")
    expected_error = serializers.FloatField(allow_null=True, help_text="The panel's estimate, which is not certified.")
    people = AmountSerializer(help_text="The solutions with a person's label, and the steps that people rated.")
    panel = AmountSerializer(help_text="The rest of the pool.")
    audit = AmountSerializer(help_text="What was drawn by chance.")
    seconds = serializers.FloatField(help_text="That people spent in its rounds.")
    steps_to_come = serializers.IntegerField(
        allow_null=True, help_text="Expected beyond the queue. Null without a fit."
    )
    pending = serializers.IntegerField(help_text="Solutions in the queue.")
    stalled = serializers.IntegerField(help_text="Solutions that were skipped, given up, reported or disputed.")
    stalled_ids = serializers.ListField(child=serializers.CharField(), help_text="The first few of them.")
    notes = serializers.ListField(child=serializers.CharField())
    certificate = CertificateSerializer(allow_null=True)
    started_at = serializers.DateTimeField()


class CampaignView(AdminView):
    @extend_schema(tags=["assist"], responses=CampaignSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The latest campaign, as of its last advance."""
        return Response(CampaignSerializer(get_status(actor=self.actor, slug=slug)).data)

    @extend_schema(tags=["assist"], request=GoalSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Starts a campaign. The job picks its first round, and its result is the status."""
        return accepted(control.queue_campaign(actor=self.actor, slug=slug, goal=Goal(**self.body(GoalSerializer))))


class AdvanceView(AdminView):
    @extend_schema(tags=["assist"], request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Does at once what beat would do next. The job's result is the status."""
        return accepted(control.queue_advance(actor=self.actor, slug=slug))


class StopView(AdminView):
    @extend_schema(tags=["assist"], request=None, responses=CampaignSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Ends the campaign without a certificate. People's labels stay."""
        return Response(CampaignSerializer(control.stop_campaign(actor=self.actor, slug=slug)).data)


class ForecastView(AdminView):
    @extend_schema(tags=["assist"], request=ForecastGoalSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Estimates how much people would rate, against the maximum error."""
        goal = Goal(**self.body(ForecastGoalSerializer))
        return accepted(control.queue_forecast(actor=self.actor, slug=slug, goal=goal))


class PanelView(AdminView):
    @extend_schema(tags=["assist"], request=PanelMembersSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Fits the panel and stores it as a PRM. The job's result says how each member agrees with people."""
        return accepted(control.queue_panel(actor=self.actor, slug=slug, **self.body(PanelMembersSerializer)))


urlpatterns = [
    path("projects/<slug:slug>/assist/", CampaignView.as_view(), name="assist"),
    path("projects/<slug:slug>/assist/advance/", AdvanceView.as_view(), name="assist-advance"),
    path("projects/<slug:slug>/assist/stop/", StopView.as_view(), name="assist-stop"),
    path("projects/<slug:slug>/assist/forecast/", ForecastView.as_view(), name="assist-forecast"),
    path("projects/<slug:slug>/assist/panel/", PanelView.as_view(), name="assist-panel"),
]
