import re

from annotation.core.providers import Provider
from annotation.ml.generators.interface import Request
from annotation.ml.served.chat import Chat
from annotation.ml.served.client import Client
from annotation.ml.served.errors import Refused
from annotation.ml.served.reply import Reply

# vLLM needs both. llama.cpp and Ollama ignore them, and go on from a last message that is the assistant's.
_CONTINUE = {"continue_final_message": True, "add_generation_prompt": False}
_CANNOT_CONTINUE = re.compile(r"continue_final_message|add_generation_prompt|prefill|last (?:message|role)", re.I)


class ServedGenerator:
    def __init__(self, provider: Provider, budget: int | None = None, *, spent: int = 0) -> None:
        self._client = Client(provider, budget, spent=spent)
        self._chat = Chat(self._client)
        self._continues = self._client.options.continue_prefix
        self.budget = self._client.budget
        self.concurrency = self._client.options.concurrency

    def sample(self, request: Request) -> Reply:
        if not request.path:
            return self._complete(request, request.messages())
        if self._continues:
            try:
                begun = {"role": "assistant", "content": request.prefix}
                return self._complete(request, [*request.messages(), begun], **_CONTINUE)
            except Refused as error:
                if not _CANNOT_CONTINUE.search(error.said):
                    raise
                self._continues = False
        ask = f"{request.prompt}\n\nThe solution begins as follows.\n\n{request.prefix}Write only its next step."
        return self._complete(request, request.messages(ask))

    def _complete(self, request: Request, messages: list[dict[str, str]], **extra: bool) -> Reply:
        return self._chat.complete(
            messages, max_tokens=request.max_tokens, temperature=request.temperature, seed=request.seed, **extra
        )

    def stop(self) -> None:
        self._client.stop()

    def notes(self) -> list[str]:
        ignored = sorted(self._chat.refused & {"temperature", "seed"})
        return [f"The model takes no {name}, so it used its own." for name in ignored]
