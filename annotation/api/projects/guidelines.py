from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import AdminView, Input, Output
from annotation.api.projects.members import ChangedReviewsSerializer, RequeuedSerializer
from annotation.models import GuidelineVersion
from annotation.services.projects import guidelines


class NewGuidelinesSerializer(Input):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False, help_text="Markdown, with LaTeX.")
    based_on = serializers.IntegerField(required=False, help_text="The version edited: 409 if it is not the latest.")


class GuidelineVersionSerializer(Output):
    number = serializers.IntegerField()
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    reviews = serializers.IntegerField(help_text="Made under this version.")
    outdated = serializers.IntegerField(help_text="Those of them that no longer count.")
    acknowledged = serializers.IntegerField(help_text="Members who have acknowledged this version or a later one.")


class TextChangeSerializer(Output):
    kind = serializers.ChoiceField(["same", "removed", "added"])
    text = serializers.CharField()


class GuidelineTextSerializer(GuidelineVersionSerializer):
    text = serializers.CharField()
    changes = serializers.SerializerMethodField(help_text="From the version before.")

    @extend_schema_field(TextChangeSerializer(many=True))
    def get_changes(self, version: GuidelineVersion) -> list[dict[str, str]]:
        return [change._asdict() for change in guidelines.what_changed(version)]


class BeforeVersionSerializer(Input):
    before = serializers.IntegerField(help_text="The oldest version whose reviews still count.")


class OutdatedSerializer(RequeuedSerializer):
    outdated = serializers.IntegerField(help_text="Reviews that stopped counting.")


class VersionsView(AdminView):
    @extend_schema(tags=["guidelines"], responses=GuidelineVersionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The versions, newest first. Every member finds the latest text in the project itself."""
        return self.page(
            guidelines.list_versions(actor=self.actor, slug=slug).defer("text"), GuidelineVersionSerializer
        )

    @extend_schema(tags=["guidelines"], request=NewGuidelinesSerializer, responses=GuidelineTextSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Makes a new version, unless the text is the same."""
        version = guidelines.change_guidelines(actor=self.actor, slug=slug, **self.body(NewGuidelinesSerializer))
        return Response(GuidelineTextSerializer(version).data)


class VersionView(AdminView):
    @extend_schema(tags=["guidelines"], responses=GuidelineTextSerializer)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(
            GuidelineTextSerializer(guidelines.get_version(actor=self.actor, slug=slug, number=number)).data
        )


class RequeueView(AdminView):
    @extend_schema(tags=["guidelines"], request=BeforeVersionSerializer, responses=OutdatedSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """The reviews made under earlier versions stop counting, and other people are asked instead."""
        result = guidelines.requeue_outdated(actor=self.actor, slug=slug, **self.body(BeforeVersionSerializer))
        return Response(OutdatedSerializer(result).data)


class RestoreView(AdminView):
    @extend_schema(tags=["guidelines"], request=None, responses=ChangedReviewsSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Every outdated review counts again."""
        return Response({"reviews": guidelines.restore_outdated(actor=self.actor, slug=slug)})


urlpatterns = [
    path("projects/<slug:slug>/guidelines/", VersionsView.as_view(), name="guidelines"),
    path("projects/<slug:slug>/guidelines/<int:number>/", VersionView.as_view(), name="guidelines-version"),
    path("projects/<slug:slug>/guidelines/requeue/", RequeueView.as_view(), name="requeue-outdated"),
    path("projects/<slug:slug>/guidelines/restore/", RestoreView.as_view(), name="restore-outdated"),
]
