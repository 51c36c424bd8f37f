from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

PROBLEM_TYPE = "application/problem+json"


class ErrorSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField(help_text="Cause, place and remedy.")


class ProblemSchema(AutoSchema):
    """States the error replies, which are the same for every call."""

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
