"""Finds the final answer in a solution's text."""

import re
from collections.abc import Sequence

from annotation.core.words import GraderName

_MARKED = re.compile(r"\\boxed\{(.*)\}|(?:^# Answer\s+|####|^A:|answer is:?)[ \t]*(.+)", re.M)


def find_final_answer(steps: Sequence[str], grader: GraderName) -> str | None:
    found = _MARKED.findall("\n".join(steps))
    if not found:
        return None
    boxed = re.search(r"\\boxed\{(.*)\}", found[-1][1])
    return str(boxed[1] if boxed else found[-1][0] or found[-1][1]).strip(" .")
