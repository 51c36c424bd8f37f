"""What programs may rely on beside REST: the public Python names, and the commands with their flags."""

import inspect
from argparse import _SubParsersAction
from enum import Enum

from django.core import management

from labelapp import backends, formats

_DJANGOS_OWN = {"--version", "-v", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color"}


def surface():
    """For each name: the arguments that go by `positional`, all `names` that it has, and which are `required`."""
    found = {}
    for module in (backends, formats):
        for name in module.__all__:
            found |= _python(f"{module.__name__}.{name}", getattr(module, name))
    for name, app in sorted(management.get_commands().items()):
        if app in ("annotation", "labelapp"):
            found |= _command(f"labelapp {name}", management.load_command_class(app, name).create_parser("", name))
    return found


def breaks(before, now):
    found = []
    for name, old in before.items():
        if (new := now.get(name)) is None:
            found.append(f"{name} is gone")
            continue
        if new["positional"][: len(old["positional"])] != old["positional"]:
            found.append(f"{name} takes its arguments in another order")
        found += [f"{name} has lost {part}" for part in old["names"] if part not in new["names"]]
        found += [f"{name} now needs {part}" for part in new["required"] if part not in old["required"]]
    return found


def _entry(positional=(), names=(), required=()):
    return {"positional": list(positional), "names": sorted(set(names)), "required": sorted(required)}


def _python(name, value):
    if inspect.isfunction(value):
        return {name: _entry(*_arguments(value))}
    if not inspect.isclass(value) or issubclass(value, Exception):
        return {name: _entry()}
    if issubclass(value, Enum):
        return {name: _entry(names=[f"{member.name}={member.value}" for member in value])}
    members = {key: member for key, member in inspect.getmembers(value) if not key.startswith("_")}
    positional, names, required = _arguments(value) if hasattr(value, "__dataclass_fields__") else ([], [], [])
    found = {name: _entry(positional, [*names, *members], [*required, *getattr(value, "__abstractmethods__", ())])}
    methods = {key: member for key, member in members.items() if inspect.isroutine(member)}
    return found | {f"{name}.{key}": _entry(*_arguments(method)) for key, method in methods.items()}


def _arguments(function):
    parameters = inspect.signature(function).parameters.values()
    return (
        [parameter.name for parameter in parameters if parameter.kind is not parameter.KEYWORD_ONLY],
        [parameter.name for parameter in parameters],
        [parameter.name for parameter in parameters if parameter.default is parameter.empty],
    )


def _command(name, parser):
    positional, names, required, found = [], [], [], {}
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for word, inner in action.choices.items():
                found |= _command(f"{name} {word}", inner)
        elif not _DJANGOS_OWN & set(action.option_strings) and action.dest not in ("help", "force_color"):
            called = action.option_strings or [action.dest]
            positional += [] if action.option_strings else called
            names += [*called, *(f"{called[-1]} {choice}" for choice in action.choices or ())]
            required += called[-1:] if action.required else []
    return {name: _entry(positional, names, required), **found}
