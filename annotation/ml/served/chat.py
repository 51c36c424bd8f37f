"""OpenAI-compatible chat completions, fitted to each server by what it refuses."""

import re
import threading
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec

from annotation.ml.served.client import Client
from annotation.ml.served.errors import Refused, TooLong
from annotation.ml.served.reply import Reply, Token

Messages = Sequence[Mapping[str, str]]

_CUT_OFF = ("length", "max_tokens", "model_length", "content_filter", "abort", "error")
_UNSUPPORTED = re.compile(r"unsupported|not support|unrecognized|unknown|not permitted|not allowed", re.I)
# What a request can do without, by the word that names it in a refusal.
_DISPENSABLE = {"logprobs": ("logprobs", "top_logprobs"), "temperature": ("temperature",), "seed": ("seed",)}
# Few tokenisers reach more on average, so a longer prompt will not fit.
_CHARACTERS_A_TOKEN = 4


class _Part(msgspec.Struct):
    type: str
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Logprobs(msgspec.Struct):
    content: list[Token] | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Usage | None = None


class Chat:
    """One sample a request. Servers differ too much over `n`, and so each sample has a seed of its own."""

    def __init__(self, client: Client) -> None:
        self.client = client
        # The parameters that the server has refused.
        self.refused: frozenset[str] = frozenset()
        self._lock = threading.Lock()

    def complete(self, messages: Messages, *, max_tokens: int, **parameters: Any) -> Reply:
        self._check_length(sum(len(message["content"]) for message in messages) // _CHARACTERS_A_TOKEN)
        while True:
            refused = self.refused
            # The old name first: OpenAI says when it wants the new one, while Ollama ignores that in silence.
            cap = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
            body = {name: value for name, value in parameters.items() if name not in refused}
            body |= {"messages": messages, cap: max_tokens}
            try:
                completion = self.client.post("chat/completions", body, _Completion)
            except Refused as error:
                if isinstance(error, TooLong) or not (names := _objected_to(error.said) & body.keys()):
                    raise
                with self._lock:
                    self.refused |= names
            else:
                self._check_length(completion.usage.prompt_tokens or 0 if completion.usage else 0)
                return _reply(completion.choices[0])

    def _check_length(self, tokens: int) -> None:
        limit = self.client.options.max_length
        if limit and tokens >= limit:
            raise TooLong(
                f'The prompt fills the {limit:,} tokens of the provider "{self.client.provider.name}". '
                'Shorten it, or ask the operator to raise the server\'s context and the option "max_length".'
            )


def _objected_to(said: str) -> set[str]:
    if not _UNSUPPORTED.search(said):
        return set()
    if "max_completion_tokens" in said:
        return {"max_tokens"}
    return {name for word, names in _DISPENSABLE.items() if word in said for name in names}


def _reply(choice: _Choice) -> Reply:
    message = choice.message
    content = message.content or ""
    if not isinstance(content, str):
        content = "".join(part.text for part in content if part.type == "text")
    return Reply.of(
        content,
        message.reasoning or message.reasoning_content or "",
        cut_off=choice.finish_reason in _CUT_OFF,
        tokens=choice.logprobs.content or () if choice.logprobs else (),
    )
