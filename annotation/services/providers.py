"""The servers, hub names and folders that an operator has registered. Pages and REST only choose among them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from traceback import format_exception

from annotation import models
from annotation.core.errors import InvalidInput, LabelappError, NotFound
from annotation.core.providers import Provider, ProviderKind


def provider_names(kinds: Collection[ProviderKind]) -> list[str]:
    return list(models.Provider.objects.filter(kind__in=kinds).order_by("name").values_list("name", flat=True))


def find_provider(name: str, kinds: Collection[ProviderKind]) -> models.Provider:
    row = models.Provider.objects.filter(name=name, kind__in=kinds).first()
    if row is None:
        known = ", ".join(provider_names(kinds))
        remedy = f"Choose one of: {known}." if known else "Ask the operator to register one."
        wanted = f"{' or '.join(kinds)} provider"
        cause = f'There is no {wanted} "{name}".' if name else f"This needs a {wanted}."
        raise NotFound(f"{cause} {remedy}")
    return row


def connection_to(row: models.Provider) -> Provider:
    return Provider(
        name=row.name,
        kind=ProviderKind(row.kind),
        location=row.location,
        model=row.model,
        key=row.key,
        allow_remote_code=row.allow_remote_code,
        options=row.options,
    )


@contextmanager
def hiding_key(provider: Provider | None) -> Iterator[None]:
    """A server or a library may repeat the key in an error, which would reach job rows and logs."""
    try:
        yield
    except Exception as error:
        if provider is None or not provider.key or provider.key not in "".join(format_exception(error)):
            raise
        message = (
            str(error) if isinstance(error, LabelappError) else f'The provider "{provider.name}" failed: {error!r}'
        )
        raise InvalidInput(message.replace(provider.key, "[key]")) from None
