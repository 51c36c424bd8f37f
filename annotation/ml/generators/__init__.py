"""Language models that write solutions and steps."""

from collections.abc import Callable

from annotation.core.providers import Provider, ProviderKind
from annotation.ml.generators.interface import Generator
from annotation.ml.generators.local import LocalGenerator
from annotation.ml.generators.served import ServedGenerator

_GENERATORS: dict[ProviderKind, Callable[..., Generator]] = {
    ProviderKind.CHAT: ServedGenerator,
    ProviderKind.TRANSFORMERS: LocalGenerator,
}
GENERATOR_KINDS = tuple(_GENERATORS)


def open_generator(provider: Provider, budget: int | None = None, *, spent: int = 0) -> Generator:
    """`spent` is what an interrupted attempt at the same job has used of the budget."""
    return _GENERATORS[provider.kind](provider, budget, spent=spent)
