"""What an operator can set on a transformers provider."""

from typing import Annotated, Literal

import msgspec

from annotation.core.providers import Provider
from annotation.ml.served.options import read_options
from annotation.ml.transformer.conventions import Convention

_Count = Annotated[int, msgspec.Meta(ge=1)]


class Options(msgspec.Struct, frozen=True):
    # None takes it from the model's configuration, where that tells.
    convention: Convention | None = None
    step_separator: str = "\n"
    # In tokens. It can only lower the model's own limit.
    max_length: _Count | None = None
    batch_tokens: _Count = 4096
    # None is the GPU if there is one.
    device: str | None = None
    # For scoring. "auto" is bfloat16 on a GPU, and float32 otherwise.
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    # A branch, tag or commit on the hub.
    revision: str | None = None


def options_of(provider: Provider | None) -> Options:
    return read_options(provider, Options) if provider else Options()
