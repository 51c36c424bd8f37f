from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from annotation.api import once

PROBLEM_TYPE = "application/problem+json"


class ErrorSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField(help_text="Cause, place and remedy.")


class ProblemSchema(AutoSchema):
    """States the error replies, which are the same for every call, and the header that makes one act once."""

    def get_override_parameters(self) -> list[Any]:
        key = OpenApiParameter(
            once.HEADER,
            {"type": "string", "maxLength": once.LONGEST_KEY},
            OpenApiParameter.HEADER,
            description=f"For {once.KEPT_FOR.days} days, your request with the same key gets the first reply and does "
            "nothing more. With another route or body it gets 409.",
        )
        return [*super().get_override_parameters(), *([key] if self.method in once.METHODS else [])]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        problem = {PROBLEM_TYPE: {"schema": self.resolve_serializer(ErrorSerializer, direction).ref}}
        bodies = super()._get_response_bodies(direction)
        wait = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
        return {
            **bodies,
            "429": {"description": "Too many requests.", "headers": {"Retry-After": wait}, "content": problem},
            "4XX": {"description": "A problem document (RFC 9457).", "content": problem},
            "5XX": {"description": "503 while the database is down, 507 while a disk is full.", "content": problem},
        }
