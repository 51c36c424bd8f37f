"""What a generator is asked for, and the rules that pages, commands and the API share about it."""

import hashlib
import re
from dataclasses import dataclass

import msgspec

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import Split
from annotation.grading.steps import SPLIT_RULES

DEFAULT_PROMPT = (
    "Solve the problem step by step. Leave a blank line between steps, and put the final answer in \\boxed{}.\n\n"
    "{problem}"
)
SPLITS = (*(split.value for split in Split), "all")
# As many as PRM800K's labellers were shown.
MAX_OFFERED = 5
MAX_SEED = 2**31 - 1
MAX_BUDGET = 10**9
MAX_PROMPT_CHARACTERS = 100_000

SAMPLING_HELP = {
    "provider": "A chat server or a transformers model that the operator has registered.",
    "prompt": "{problem} stands for the problem. All other braces and LaTeX stay as they are.",
    "system": "A system prompt, if the model wants one.",
    "temperature": "Higher gives more varied samples.",
    "max_tokens": "The length cap of a sample, reasoning included.",
    "seed": "Each sample's own seed follows from it.",
    "n": "How many each problem should have, counting earlier ones from the same settings.",
    "split": "Whose problems to solve.",
    "limit": "Only this many problems, the first in import order.",
    "split_steps": "Where a solution is cut into steps.",
    "keep_reasoning": "Make the model's reasoning part of the steps. Otherwise it is kept in the meta.",
    "budget": "The most requests to send, retries included.",
    "count": f"How many to sample at each step. Annotators see at most {MAX_OFFERED}.",
    "depth": "In the candidates mode, how many steps to stay ahead.",
    "round": "Only this round. By default, all open ones.",
    "ahead": "How many of the next waiting items to keep steps ready for.",
    "daily_budget": "The most requests a day (UTC) for keeping steps ready.",
}

# The first branch passes over a LaTeX argument, such as that of \text{problem}.
_PLACE = re.compile(r"\\[A-Za-z]{2,}\{problem\}|(\{\{ ?problem ?\}\}|\{problem\})")


@dataclass(frozen=True, slots=True, kw_only=True)
class Sampling:
    provider: str
    prompt: str = DEFAULT_PROMPT
    system: str = ""
    temperature: float = 0.8
    max_tokens: int = 2048
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("prompt", "system"):
            # A browser sends CRLF and a file ends in a line break, and neither makes it another prompt.
            text = getattr(self, name).replace("\r\n", "\n").strip()
            if len(text) > MAX_PROMPT_CHARACTERS or re.search("[\0\ud800-\udfff]", text):
                raise InvalidInput(f"The {name} must be plain text of at most {MAX_PROMPT_CHARACTERS:,} characters.")
            object.__setattr__(self, name, text)
        if not any(_PLACE.findall(self.prompt)):
            raise InvalidInput("The prompt has no {problem}. Put that where the problem's text belongs.")
        check_range("temperature", self.temperature, 0, 2)
        check_range("max_tokens", self.max_tokens, 1, 1_000_000)
        check_range("seed", self.seed, 0, MAX_SEED)

    def prompt_for(self, problem: str) -> str:
        return _PLACE.sub(lambda found: problem if found[1] else found[0], self.prompt)

    def seed_for(self, subject: str, number: int) -> int:
        """Different for each sample of a subject, since a server repeats itself under one seed."""
        digest = hashlib.sha256(f"{self.seed} {subject}".encode()).digest()
        return (int.from_bytes(digest[:8]) + number) % MAX_SEED

    def key(self, model: str) -> str:
        """Equal for runs whose samples can stand in for each other. `model` is the provider's name for it."""
        settings = [self.provider, model, self.prompt, self.system, float(self.temperature), self.max_tokens, self.seed]
        return hashlib.sha256(msgspec.json.encode(settings)).hexdigest()[:16]

    def _check_varied(self, count: int) -> None:
        if count > 1 and not self.temperature:
            raise InvalidInput(f"At temperature 0 all {count} samples would be the same. Raise it, or ask for one.")


@dataclass(frozen=True, slots=True, kw_only=True)
class SolutionPlan(Sampling):
    n: int = 4
    split: str = "all"
    limit: int | None = None
    split_steps: str = "auto"
    keep_reasoning: bool = False

    def __post_init__(self) -> None:
        Sampling.__post_init__(self)
        check_range("n", self.n, 1, 10_000)
        check_range("limit", self.limit, 1, MAX_BUDGET)
        self._check_varied(self.n)
        for name, value, words in (("split", self.split, SPLITS), ("rule for steps", self.split_steps, SPLIT_RULES)):
            if value not in words:
                raise InvalidInput(f"There is no {name} {value!a}. Choose one of: {', '.join(words)}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class StepPlan(Sampling):
    max_tokens: int = 256
    count: int = 4
    depth: int = 2

    def __post_init__(self) -> None:
        Sampling.__post_init__(self)
        check_range("count", self.count, 1, MAX_OFFERED)
        check_range("depth", self.depth, 1, 3)
        self._check_varied(self.count)


def check_range(name: str, value: float | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise InvalidInput(f'"{name}" is {value}. Give a number from {least} to {most:,}.')
