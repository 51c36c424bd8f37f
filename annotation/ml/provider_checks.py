"""Checks a provider when it is registered, so that a slip shows then and not in someone's job."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from annotation.core.errors import InvalidInput
from annotation.core.providers import Provider, ProviderKind
from annotation.ml.served import options as served
from annotation.ml.transformer import options as local

_SHAPES: dict[ProviderKind, list[type[msgspec.Struct]]] = {
    ProviderKind.CHAT: [served.Options],
    ProviderKind.POOLING: [served.Options, served.PoolingOptions],
    ProviderKind.TRANSFORMERS: [served.Options, local.Options],
}
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_SECRET_IN_QUERY = re.compile(r"(key|token|secret|password|sig)\w*=", re.IGNORECASE)


def checked(provider: Provider) -> Provider:
    """Without stray spaces, and with each option in its own type. No message repeats the key or the address."""
    location, key, model = provider.location.strip(), provider.key.strip(), provider.model.strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidInput("The key holds a line break or a character that is not ASCII. Paste it again.")
    if not (location + model).isprintable():
        raise InvalidInput("The location or the model holds an unprintable character. Type it again.")
    if provider.kind is not ProviderKind.TRANSFORMERS:
        _check_address(location)
        if provider.allow_remote_code:
            raise InvalidInput("Only a transformers provider can run remote code. Leave that off for a server.")
    elif not Path(location).is_absolute() and not _HUB_NAME.fullmatch(location):
        raise InvalidInput('The location must be a hub name, such as "Qwen/Qwen2.5-1.5B", or a folder\'s full path.')
    return replace(provider, location=location, key=key, model=model, options=_typed_options(provider))


def parse_options(lines: Iterable[str]) -> dict[str, str]:
    r"""From NAME=VALUE. A value in double quotes is read as in JSON, so that "\n" is a line break."""
    options = {}
    for line in filter(str.strip, lines):
        name, equals, value = map(str.strip, line.partition("="))
        if not equals:
            raise InvalidInput("An option has no equals sign. Write each as NAME=VALUE.")
        try:
            options[name] = msgspec.json.decode(value, type=str) if value.startswith('"') else value
        except msgspec.DecodeError:
            raise InvalidInput(f"The value of the option {name!a} is not one quoted text. Check its quotes.") from None
    return options


def _check_address(location: str) -> None:
    try:
        address = urlsplit(location)
        is_url = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_url = False
    if not is_url:
        raise InvalidInput('The location of a server must be its base URL, such as "http://localhost:8000/v1".')
    if "@" in address.netloc or _SECRET_IN_QUERY.search(address.query):
        raise InvalidInput("The location holds a password or key, which lists would show. Give it as the key instead.")


def _typed_options(provider: Provider) -> dict[str, Any]:
    known: dict[str, Any] = {}
    for shape in _SHAPES[provider.kind]:
        known |= msgspec.to_builtins(served.read_options(provider, shape))
    for name, value in provider.options.items():
        # A name with a dot is a plug-in's.
        if name not in known and not re.fullmatch(r"\w+\.\w+", name, re.ASCII):
            raise InvalidInput(f"A {provider.kind} provider has no option {name!a}. Use: {', '.join(sorted(known))}.")
        if not isinstance(value, str | int | float) or "\0" in str(value):
            raise InvalidInput(f"The option {name} must be a number, true, false or plain text. Correct it.")
    return {name: known.get(name, value) for name, value in provider.options.items()}
