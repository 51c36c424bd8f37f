"""What a language model wrote, with its reasoning set apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import msgspec

from annotation.ml.served.client import storable

_OPENING = re.compile(r"\s*<think(?:ing)?>")
_CLOSING = re.compile(r"</think(?:ing)?>")


class Token(msgspec.Struct):
    token: str
    logprob: float | None = None
    # The likeliest tokens at its place.
    top_logprobs: "list[Token] | None" = None


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    reasoning: str = ""
    cut_off: bool = False
    tokens: Sequence[Token] = ()

    @classmethod
    def of(cls, content: str, reasoning: str = "", *, cut_off: bool = False, tokens: Sequence[Token] = ()) -> Self:
        """`content` may hold the reasoning in tags, of which a chat template may have swallowed the first."""
        opened = _OPENING.match(content)
        thought, *after = _CLOSING.split(content[opened.end() :] if opened else content, maxsplit=1)
        if opened or after:
            content, reasoning = "".join(after), f"{reasoning}\n\n{thought}"
            cut_off = cut_off or not after
        return cls(storable(content).strip(), storable(reasoning).strip(), cut_off, tokens)
