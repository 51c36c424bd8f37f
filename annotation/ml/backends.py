"""The reward-model back ends, by name."""

from collections.abc import Callable

from annotation.core.errors import InvalidInput
from annotation.ml.interfaces import Backend


def _builtin() -> Backend:
    # Imported here, because only training and scoring should wait for the numerical libraries.
    from annotation.ml.builtin.backend import BuiltinBackend

    return BuiltinBackend()


_BACKENDS: dict[str, Callable[[], Backend]] = {"builtin": _builtin}
BACKEND_NAMES = tuple(_BACKENDS)


def get_backend(name: str) -> Backend:
    if name not in _BACKENDS:
        raise InvalidInput(f'There is no model back end named "{name}". Choose one of: {", ".join(BACKEND_NAMES)}.')
    return _BACKENDS[name]()
