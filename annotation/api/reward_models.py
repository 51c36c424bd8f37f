from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output, WordField
from annotation.api.jobs import AcceptedSerializer, accepted
from annotation.core.selection import MAX_SEED
from annotation.core.words import ModelKind, SourceFilter
from annotation.models import RewardModel
from annotation.services import reward_models
from annotation.services.jobs.start import start_scoring, start_training
from annotation.services.training import Recipe


class ModelNameSerializer(Input):
    model = serializers.CharField()


class TrainingSerializer(Input):
    name = serializers.CharField()
    kind = WordField(ModelKind, required=False)
    backend = serializers.CharField(required=False)
    source: Any = WordField(SourceFilter, required=False, help_text="Whose labels. By default, the project's setting.")
    seed = serializers.IntegerField(required=False, min_value=0, max_value=MAX_SEED)
    make_current = serializers.BooleanField(required=False)


class RewardModelSerializer(Output):
    name = serializers.CharField()
    kind = WordField(ModelKind)
    backend = serializers.CharField(help_text="Empty for imported scores.")
    current = serializers.SerializerMethodField()
    scored = serializers.IntegerField()
    inputs = serializers.JSONField()
    figures = serializers.JSONField()
    created_at = serializers.DateTimeField()

    def get_current(self, model: RewardModel) -> bool:
        return model.pk == model.project.current_model_id


class ModelsView(AdminView):
    @extend_schema(tags=["models"], responses=RewardModelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(reward_models.list_models(actor=self.actor, slug=slug), RewardModelSerializer)

    @extend_schema(tags=["models"], request=TrainingSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Has a worker train a model on the train split, and score the pool with it."""
        body = self.body(TrainingSerializer)
        name, current = body.pop("name"), body.pop("make_current", False)
        return accepted(
            start_training(actor=self.actor, slug=slug, name=name, recipe=Recipe(**body), make_current=current)
        )


class ScoringView(AdminView):
    @extend_schema(tags=["models"], request=ModelNameSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Has a worker score what the model has not scored yet."""
        return accepted(start_scoring(actor=self.actor, slug=slug, name=self.body(ModelNameSerializer)["model"]))


class CurrentModelView(AdminView):
    @extend_schema(tags=["models"], request=ModelNameSerializer, responses=ModelNameSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """The next rounds come from this model."""
        model = reward_models.make_current(actor=self.actor, slug=slug, name=self.body(ModelNameSerializer)["model"])
        return Response({"model": model.name})


urlpatterns = [
    path("projects/<slug:slug>/models/", ModelsView.as_view(), name="models"),
    path("projects/<slug:slug>/scoring/", ScoringView.as_view(), name="scoring"),
    path("projects/<slug:slug>/current-model/", CurrentModelView.as_view(), name="current-model"),
]
