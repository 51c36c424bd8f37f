"""Measurements of a step that mean the same in any problem set: its place, its arithmetic, its numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log, log1p, nan
from typing import NamedTuple

from annotation.ml.builtin.arithmetic import check_arithmetic
from annotation.ml.interfaces import Attempts

_NUMBER = re.compile(r"[0-9][0-9]*(?:,[0-9]{3})*(?:\.[0-9]+)?")
_RESULT = re.compile(rf"=[ \\$-]*({_NUMBER.pattern})")
_SECOND_THOUGHTS = ("however", "mistake", "correct", "error", "re-evaluat", "recheck", "reconsider", "seems", "but ")


class Signals(NamedTuple):
    """Counts and lengths are logarithms. NaN stands for what cannot be measured."""

    first: float
    last: float
    position: float
    share_done: float
    steps: float
    problem_length: float
    length: float
    relative_length: float
    new_words: float
    share_of_words_from_problem: float
    second_thoughts: float
    second_thoughts_later: float
    equalities: float
    arithmetic_held: float
    arithmetic_failed: float
    arithmetic_held_in_solution: float
    new_numbers: float
    # New, and not the result of an equation.
    numbers_from_nowhere: float
    problem_numbers: float
    share_of_problem_numbers_unused: float
    # Shares rather than counts, so that they mean the same among 2 siblings and among 200.
    siblings_with_rarest_new_number: float
    siblings_with_same_answer: float


# What is known before any label: 1 where a high value points to an error, -1 where it points away from one.
HINTS = {"arithmetic_failed": 1, "length": 1, "siblings_with_rarest_new_number": -1, "siblings_with_same_answer": -1}


def measure(attempts: Attempts, wanted: Sequence[int]) -> Iterator[Signals]:
    """The signals of each step of the wanted solutions."""
    problem = _Problem(attempts)
    for index in wanted:
        yield from problem.measure(index)


class _Problem:
    """What all solutions to a problem are compared with, worked out once."""

    def __init__(self, attempts: Attempts) -> None:
        self.attempts = attempts
        self.words = set(attempts.problem.lower().split())
        self.given = _numbers(attempts.problem)
        self.numbers = [[_numbers(step) for step in steps] for steps in attempts.solutions]
        self.users = Counter(number for solution in self.numbers for number in set().union(*solution))
        self.answers = [_answer(steps) for steps in attempts.solutions]
        self.votes = Counter(self.answers)

    def measure(self, index: int) -> Iterator[Signals]:
        steps, numbers = self.attempts.solutions[index], self.numbers[index]
        texts = [step.lower() for step in steps]
        checks = [check_arithmetic(step) for step in steps]
        doubts = [sum(map(text.__contains__, _SECOND_THOUGHTS)) for text in texts]
        doubts_left = sum(doubts)
        held_in_all = sum(held for held, _ in checks)
        total_length = sum(map(len, steps)) + len(steps)
        unused = len(self.given.difference(*numbers)) / (len(self.given) + 1)
        same_answer = self._share_of_siblings(self.votes[self.answers[index]]) if self.answers[index] else nan
        seen_words, seen_numbers = set(self.words), set(self.given)
        for position, text in enumerate(texts):
            words = set(text.split())
            new = numbers[position] - seen_numbers
            held, failed = checks[position]
            doubts_left -= doubts[position]
            rarest = self._share_of_siblings(min(self.users[number] for number in new)) if new else nan
            yield Signals(
                first=position == 0,
                last=position == len(steps) - 1,
                position=log1p(position),
                share_done=(position + 1) / len(steps),
                steps=log1p(len(steps)),
                problem_length=log1p(len(self.attempts.problem)),
                length=log1p(len(text)),
                relative_length=log((len(text) + 1) * len(steps) / total_length),
                new_words=log1p(sum(map(str.isalpha, words - seen_words))),
                share_of_words_from_problem=len(words & self.words) / (len(words) + 1),
                second_thoughts=log1p(doubts[position]),
                second_thoughts_later=log1p(doubts_left),
                equalities=log1p(text.count("=")),
                arithmetic_held=log1p(held),
                arithmetic_failed=failed > 0,
                arithmetic_held_in_solution=log1p(held_in_all),
                new_numbers=log1p(len(new)),
                numbers_from_nowhere=log1p(len(new - _numbers(text, _RESULT))) if new else 0,
                problem_numbers=log1p(len(numbers[position] & self.given)),
                share_of_problem_numbers_unused=unused,
                siblings_with_rarest_new_number=rarest,
                siblings_with_same_answer=same_answer,
            )
            seen_words |= words
            seen_numbers |= new

    def _share_of_siblings(self, solutions: int) -> float:
        """Takes a count that includes the solution itself."""
        siblings = len(self.numbers) - 1
        return (solutions - 1) / siblings if siblings else nan


def _numbers(text: str, pattern: re.Pattern[str] = _NUMBER) -> set[str]:
    return {number.replace(",", "") for number in pattern.findall(text)}


def _answer(steps: Sequence[str]) -> tuple[str, ...]:
    """A rough key for the final answer: the numbers in the last box, or else the last number of the last step."""
    last = next((step for step in reversed(steps) if step.strip()), "")
    _, box, ending = last.rpartition("\\boxed")
    numbers = _NUMBER.findall(ending.partition("\n")[0] if box else ending)
    return tuple(number.replace(",", "") for number in (numbers if box else numbers[-1:]))
