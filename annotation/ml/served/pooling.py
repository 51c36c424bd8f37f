"""A PRM behind vLLM's pooling endpoint, which gives one row of class probabilities at each step's tag."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from annotation.core.nouns import counted
from annotation.core.providers import Provider
from annotation.core.scores import Score
from annotation.formats.schemas.math_shepherd import TAG as SHEPHERD_TAG
from annotation.ml.interfaces import Attempts, Unscored
from annotation.ml.prompts import QWEN_TAG, math_shepherd_text, qwen_turns
from annotation.ml.served.client import Client
from annotation.ml.served.errors import TooLong
from annotation.ml.served.options import PoolingOptions, read_options
from annotation.ml.served.parallel import run_all

# Half precision leaves a row's sum this far from 1.
_ROUNDING = 0.02


def _qwen(problem: str, steps: Sequence[str], tag: str) -> dict[str, Any]:
    return {"messages": [{"role": role, "content": content} for role, content in qwen_turns(problem, steps, tag)]}


def _math_shepherd(problem: str, steps: Sequence[str], tag: str) -> dict[str, Any]:
    return {"input": math_shepherd_text(problem, steps, tag)}


@dataclass(frozen=True, slots=True)
class _Convention:
    body: Callable[[str, Sequence[str], str], dict[str, Any]]
    tag: str
    # The place of P(good) in a row.
    good: int


_CONVENTIONS = {"qwen": _Convention(_qwen, QWEN_TAG, 1), "math-shepherd": _Convention(_math_shepherd, SHEPHERD_TAG, 0)}


class _Pooled(msgspec.Struct):
    data: list[list[float] | float]


class _Pooling(msgspec.Struct):
    data: Annotated[list[_Pooled], msgspec.Meta(min_length=1, max_length=1)]


class PoolingScorer:
    """One request a solution, so that one that is too long fails alone."""

    def __init__(self, provider: Provider) -> None:
        self._client = Client(provider)
        options = read_options(provider, PoolingOptions)
        self._convention = _CONVENTIONS[options.convention]
        self._tag = options.step_tag or self._convention.tag

    def score(self, batch: Sequence[Attempts]) -> list[list[Score | Unscored]]:
        keys = [[(attempts.problem, tuple(steps)) for steps in attempts.solutions] for attempts in batch]
        scores: dict[tuple[str, tuple[str, ...]], Score | Unscored] = {}
        run_all(
            lambda key: self._score(*key),
            dict.fromkeys(key for siblings in keys for key in siblings),
            workers=self._client.options.concurrency,
            keep=scores.__setitem__,
            stop=self._client.stop,
        )
        return [[scores[key] for key in siblings] for siblings in keys]

    def _score(self, problem: str, steps: Sequence[str]) -> Score | Unscored:
        if not steps:
            return Unscored("It has no steps.")
        body = self._convention.body(self._untagged(problem), [self._untagged(step) for step in steps], self._tag)
        try:
            rows = self._client.post("pooling", body, _Pooling).data[0].data
        except TooLong:
            return Unscored("It is too long for the server's context.")
        if len(rows) != len(steps):
            raise self._client.error(
                f"gave {counted(len(rows), 'score')} for a solution of {counted(len(steps), 'step')}. "
                "Ask the operator to check that "
                f'it serves a PRM with STEP pooling, and that its step_tag_id is that of "{self._tag}".'
            )
        return Score.from_steps([self._good(row) for row in rows])

    def _good(self, row: list[float] | float) -> float:
        is_pair = isinstance(row, list) and len(row) == 2 and all(0 <= value <= 1 for value in row)
        if not isinstance(row, list) or not is_pair or not math.isclose(sum(row), 1, abs_tol=_ROUNDING):
            raise self._client.error(
                "gave a step something other than two probabilities that add up to 1. "
                "Ask the operator to check that it serves a PRM, with the pooler's softmax on."
            )
        return row[self._convention.good]

    def _untagged(self, text: str) -> str:
        # Taking one tag out can bring the halves of another together.
        while self._tag in text:
            text = text.replace(self._tag, "")
        return text
