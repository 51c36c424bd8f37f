"""Makes a serializer from declared options."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from rest_framework import serializers

from annotation.api.base import Input, WordField
from annotation.core.options import Option

_PLAIN = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    date: serializers.DateField,
}


class OptionsInput(Input):
    # A field that a subclass declares replaces its option's. Ranges are checked when the dataclass is made.
    options: Mapping[str, Option] = {}
    # For a serializer that also describes a reply which has every field.
    all_required = False

    def get_fields(self) -> dict[str, Any]:
        made = {name: _field(each, each.required or self.all_required) for name, each in self.options.items()}
        return made | super().get_fields()


def _field(option: Option, required: bool) -> Any:
    common: dict[str, Any] = {"required": required, "allow_null": option.nullable, "help_text": option.explained}
    return serializers.ListField(child=_value(option), **common) if option.many else _value(option, **common)


def _value(option: Option, **common: Any) -> Any:
    if option.kind is str:
        return serializers.CharField(allow_blank=option.default == "", trim_whitespace=option.strip, **common)
    if option.is_enum:
        return WordField(option.kind, **common)
    return serializers.ChoiceField(option.choices, **common) if option.choices else _PLAIN[option.kind](**common)
