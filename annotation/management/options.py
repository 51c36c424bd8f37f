"""Makes a command's flags from declared options."""

from argparse import ArgumentTypeError, BooleanOptionalAction, _ActionsContainer
from collections.abc import Mapping
from datetime import date
from typing import Any

from annotation.core.options import Option, read_numbers
from annotation.management.base import add_word, flag_of

_TYPES = {int: (int, "N"), float: (float, "F"), str: (str, "NAME"), date: (date.fromisoformat, "YYYY-MM-DD")}


def add_options(parser: _ActionsContainer, options: Mapping[str, Option], *, optional: bool = False) -> None:
    """A flag that is not given is None. With `optional`, none is required and each switch has a --no- form."""
    for name, option in options.items():
        flag, help, required = flag_of(name), option.explained.replace("%", "%%"), option.required and not optional
        if option.kind is bool:
            both_ways = optional or option.default is not False
            action = BooleanOptionalAction if both_ways else "store_true"
            parser.add_argument(flag, action=action, default=None, help=help)
        elif option.is_enum:
            add_word(parser, flag, option.kind, help, required=required)
        else:
            parser.add_argument(flag, help=help, required=required, **_value(option))


def _value(option: Option) -> dict[str, Any]:
    if option.choices:
        return {"choices": option.choices, "metavar": "NAME" if option.kind is str else None}
    if option.many and option.kind is int:
        return {"type": _numbers, "metavar": "N,..."}
    if option.many and "," in option.metavar:
        return {"type": _names, "metavar": option.metavar}
    read, metavar = _TYPES[option.kind]
    return {"type": read, "metavar": option.metavar or metavar, "action": "append" if option.many else "store"}


def _numbers(text: str) -> tuple[int, ...]:
    try:
        return read_numbers(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())
