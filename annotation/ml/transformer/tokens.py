"""A Hugging Face tokenizer, as the conventions see it."""

import re
from collections.abc import Sequence
from typing import Any

from annotation.core.errors import InvalidInput


class HubTokens:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.bos, self.cls, self.sep = (
            [] if token is None else [token]
            for token in (tokenizer.bos_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id)
        )
        self.has_chat = bool(tokenizer.chat_template)
        specials = {token.content for token in tokenizer.added_tokens_decoder.values() if token.special}
        self._specials = re.compile("|".join(map(re.escape, sorted(specials, key=len, reverse=True))) or "(?!)")

    def plain(self, text: str) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False).input_ids)

    def whole(self, text: str, *, framed: bool) -> tuple[list[int], list[int]]:
        found = self._tokenizer(
            text, add_special_tokens=framed, split_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        return found.input_ids, [end for _, end in found.offset_mapping]

    def chat(self, messages: Sequence[tuple[str, str]]) -> str:
        if not self.has_chat:
            raise InvalidInput("This convention needs a chat template, and the tokenizer has none. Choose another.")
        turns = [{"role": role, "content": content} for role, content in messages]
        return str(self._tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=False))

    def without_specials(self, text: str) -> str:
        # A space, so that the text on both sides cannot close up into another special token.
        return self._specials.sub(" ", text)
