from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Input, Output, View
from annotation.api.shares import GapSerializer, ShareSerializer
from annotation.services.adjudication.agreement import get_agreement, get_sway


class BootstrapSerializer(Input):
    seed = serializers.IntegerField(required=False, help_text="Of the bootstrap. By default, 0.")


class AgreementEstimateSerializer(Output):
    value = serializers.FloatField(allow_null=True, help_text="Null where it is undefined.")
    low = serializers.FloatField(allow_null=True, help_text="Of the 95% interval. Null with too few solutions.")
    high = serializers.FloatField(allow_null=True)
    count = serializers.IntegerField(help_text="Steps for an alpha, pairs of reviews for a share.")


class AgreementFiguresSerializer(Output):
    solutions = serializers.IntegerField()
    alpha = AgreementEstimateSerializer(help_text="Krippendorff's alpha on the three ratings.")
    alpha_binary = AgreementEstimateSerializer(help_text="The same on negative against the rest.")
    exact = AgreementEstimateSerializer(help_text="The share of pairs that name the same first error, or none.")
    within_one = AgreementEstimateSerializer(help_text="The same, or the step beside it.")


class RoundAgreementSerializer(AgreementFiguresSerializer):
    round = serializers.IntegerField()


class AnnotatorAgreementSerializer(AgreementFiguresSerializer):
    annotator = serializers.CharField()


class MatchesSerializer(Output):
    reviews = serializers.IntegerField()
    share = ShareSerializer(help_text="The ratings that equal the suggestion. It has no value with too few reviews.")


class SwayComparisonSerializer(Output):
    shown = MatchesSerializer()
    hidden = MatchesSerializer(help_text="In the share of work that was kept blind at random.")
    gap = GapSerializer(allow_null=True, help_text="Shown less hidden.")


class SwaySerializer(Output):
    all_steps = SwayComparisonSerializer()
    negative_steps = SwayComparisonSerializer(help_text="Those for which a negative was suggested.")


class AgreementSerializer(Output):
    project = AgreementFiguresSerializer()
    rounds = RoundAgreementSerializer(many=True)
    annotators = AnnotatorAgreementSerializer(many=True)
    seed = serializers.IntegerField()
    sway = SwaySerializer(help_text="How far suggestions sway people.")


class AgreementView(View):
    @extend_schema(tags=["quality"], parameters=[BootstrapSerializer], responses=AgreementSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """How far people agree, in the project, in each round, and each of them with the others."""
        shown = asdict(get_agreement(actor=self.actor, slug=slug, **self.query(BootstrapSerializer)))
        shown["rounds"] = [{"round": number, **figures} for number, figures in shown["rounds"].items()]
        shown["annotators"] = [{"annotator": name, **figures} for name, figures in shown["annotators"].items()]
        shown["sway"] = get_sway(actor=self.actor, slug=slug)
        return Response(AgreementSerializer(shown).data)


urlpatterns = [path("projects/<slug:slug>/agreement/", AgreementView.as_view(), name="agreement")]
