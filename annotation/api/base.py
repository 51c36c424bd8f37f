"""What every API view shares."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import partial
from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import once
from annotation.api.rates import RateLimitedView
from annotation.api.schema import ProblemSchema
from annotation.core.errors import LabelappError
from annotation.core.limits import MAX_LIST_ITEMS
from annotation.core.vocabulary import Role
from annotation.models import User
from annotation.services.access import get_project

_made: dict[type, serializers.BaseSerializer[Any]] = {}


class Input(serializers.Serializer[Any]):
    """Refuses a field that it does not know, since a misspelt option would otherwise be ignored in silence."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            known = ", ".join(self.fields)
            raise serializers.ValidationError({ascii(unknown[0])[1:-1]: [f"No such field. Use: {known}."]})
        # Before their items are looked at, since each could add an error to the reply.
        for name, value in data.items() if isinstance(data, Mapping) else ():
            if isinstance(value, list | dict) and len(value) > MAX_LIST_ITEMS:
                message = f"It has {len(value):,} items, over the limit of {MAX_LIST_ITEMS:,}. Send fewer at once."
                raise serializers.ValidationError({name: [message]})
        return super().to_internal_value(data)


class Output(serializers.Serializer[Any]):
    pass


class WordField(serializers.ChoiceField):
    """A word from one of the closed vocabularies."""

    def __init__(self, words: type[StrEnum], **options: Any) -> None:
        self.words = words
        messages = {"invalid_choice": f"{{input!a}} is not one of: {', '.join(words)}."}
        super().__init__([word.value for word in words], error_messages=dict(messages), **options)

    def to_internal_value(self, data: Any) -> StrEnum:
        return self.words(super().to_internal_value(data))


class View(RateLimitedView, GenericAPIView[Any]):
    schema = ProblemSchema()
    # Its calls may start a job, and so are looked up even without a key. Labelling does not pay for that.
    starts_jobs = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method in once.METHODS and (self.starts_jobs or request.headers.get(once.HEADER)):
            name = str(request.method).lower()
            # DRF looks the handler up next, once subclasses too have checked who is calling.
            if handler := getattr(self, name, None):
                setattr(self, name, partial(self._handle_once, handler))

    def _handle_once(self, handler: Callable[..., Response], request: Request, **route: Any) -> Response:
        def act() -> Response:
            # A refusal keeps what the view stored before it, such as the row by which an upload is cleaned up.
            try:
                return handler(request, **route)
            except LabelappError as error:
                return self.handle_exception(error)

        return once.answer_once(request, act)

    @property
    def actor(self) -> User:
        return cast(User, self.request.user)

    def perform_content_negotiation(self, request: Any, force: bool = False) -> Any:
        # Each call has one kind of reply, so neither `Accept` nor `?format=` chooses among them.
        renderer = self.get_renderers()[0]
        return renderer, renderer.media_type

    def body(self, serializer: type[serializers.BaseSerializer[Any]], *, partial: bool = False) -> dict[str, Any]:
        data = self.request.data
        if partial or data is None:
            return _validated(serializer(data=data, partial=partial))
        return dict(_shared(serializer).run_validation(data))

    def query(self, serializer: type[Input]) -> dict[str, Any]:
        # A form sends its empty fields too.
        given = {name: value for name, value in self.request.query_params.items() if value}
        given = {name: value for name, value in given.items() if name not in ("cursor", "limit")}
        return _validated(serializer(data=given))

    def page(self, rows: QuerySet[Any], serializer: type[serializers.BaseSerializer[Any]]) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)


class AdminView(View):
    """Turns others away before their request's body is read, so that they learn nothing from its errors."""

    starts_jobs = True

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        get_project(actor=self.actor, slug=kwargs["slug"], need=Role.ADMIN)


def reply(serializer: type[serializers.BaseSerializer[Any]], value: Any, status: int = 200) -> Response:
    return Response(_shared(serializer).to_representation(value), status=status)


def _shared(serializer: type[serializers.BaseSerializer[Any]]) -> serializers.BaseSerializer[Any]:
    """Making a serializer copies all its fields, which takes longer than using them."""
    if serializer not in _made:
        _made[serializer] = serializer()
    return _made[serializer]


def _validated(serializer: serializers.BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
