"""The rule that turns a final answer into an outcome."""

from typing import Self

from annotation.core.words import GraderName, Outcome


class Grader:
    def __init__(self, name: GraderName) -> None:
        self.name = name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def grade(self, final_answer: str | None, reference: str | None, file_outcome: Outcome | None = None) -> Outcome:
        if final_answer is None:
            return Outcome.NO_ANSWER
        if reference is None or self.name == GraderName.FILE:
            return file_outcome or Outcome.UNKNOWN
        return Outcome.CORRECT if self.equal(final_answer, reference) else Outcome.WRONG

    def equal(self, answer: str, reference: str) -> bool | None:
        return answer.split() == reference.split()
