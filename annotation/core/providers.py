"""Where an outside model is: a server, a hub name or a folder. Only an operator registers one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class ProviderKind(StrEnum):
    # An OpenAI-compatible server, which generates solutions and judges steps.
    CHAT = "chat"
    # vLLM's pooling endpoint, which scores.
    POOLING = "pooling"
    # A Hugging Face hub name or a folder, run by the worker itself.
    TRANSFORMERS = "transformers"


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    name: str
    kind: ProviderKind
    # A base URL, a hub name or a folder.
    location: str
    # The model's name on a server.
    model: str = ""
    key: str = field(default="", repr=False)
    allow_remote_code: bool = False
    # Settings that its back end understands, such as `convention`, `max_length`, `concurrency` or `timeout`.
    options: Mapping[str, Any] = field(default_factory=dict)
