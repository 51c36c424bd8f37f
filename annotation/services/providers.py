"""The servers, hub names and folders that an operator has registered. Pages and REST only choose among them."""

from collections.abc import Collection

from annotation import models
from annotation.core.errors import NotFound
from annotation.core.providers import Provider, ProviderKind


def provider_names(kinds: Collection[ProviderKind]) -> list[str]:
    return list(models.Provider.objects.filter(kind__in=kinds).order_by("name").values_list("name", flat=True))


def find_provider(name: str, kinds: Collection[ProviderKind]) -> models.Provider:
    row = models.Provider.objects.filter(name=name, kind__in=kinds).first()
    if row is None:
        known = ", ".join(provider_names(kinds))
        remedy = f"Choose one of: {known}." if known else "Ask the operator to register one."
        raise NotFound(f'There is no {" or ".join(kinds)} provider "{name}". {remedy}')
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
