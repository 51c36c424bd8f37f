"""Which labels make a valid review."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from annotation.core.errors import InvalidInput
from annotation.core.labels import Label, first_error
from annotation.core.words import RATINGS, FinishReason


class Mode(StrEnum):
    FIRST_ERROR = "first_error"
    EVERY_STEP = "every_step"


@dataclass(frozen=True, slots=True)
class Protocol:
    mode: Mode = Mode.FIRST_ERROR

    def check_draft(self, labels: Sequence[Label], step_count: int) -> None:
        """Raises InvalidInput unless a review could begin with these labels."""
        for expected, label in enumerate(labels):
            if label.position >= step_count:
                raise InvalidInput(
                    f"Step {label.position} does not exist: this solution has steps 0 to {step_count - 1}. "
                    "Send one rating a step."
                )
            if label.position != expected:
                raise InvalidInput(
                    f"Step {label.position} is out of turn. Ratings run in order, so rate step {expected} first."
                )
            if label.rating not in RATINGS:
                raise InvalidInput(
                    f"Step {label.position} has the rating {label.rating}. "
                    "Use 1 (positive), 0 (neutral) or -1 (negative)."
                )
            if label.candidate or label.text is not None:
                raise InvalidInput(f"Step {label.position} has no candidates. Rate the solution's own step.")
        error = first_error(labels)
        if self.mode is Mode.FIRST_ERROR and error is not None and labels[-1].position > error:
            raise InvalidInput(
                f"Step {error + 1} is rated after the first negative, at step {error}. "
                "This project stops at the first error, so end the ratings there."
            )

    def finish_reason(self, labels: Sequence[Label], step_count: int, given: FinishReason | None) -> FinishReason:
        """Why a review with these labels ends. Raises InvalidInput if it cannot end here, or not for that reason."""
        self.check_draft(labels, step_count)
        if given in (FinishReason.GIVE_UP, FinishReason.BAD_PROBLEM):
            return given
        found = first_error(labels) is not None
        if len(labels) < step_count and not (found and self.mode is Mode.FIRST_ERROR):
            until = "the first negative or the last step" if self.mode is Mode.FIRST_ERROR else "the last step"
            raise InvalidInput(
                f"Step {len(labels)} is not rated: there are {len(labels)} ratings for {step_count} steps. "
                f'Rate on until {until}, or give the finish reason "give_up".'
            )
        reason = FinishReason.FOUND_ERROR if found else FinishReason.SOLUTION
        if given not in (None, reason):
            raise InvalidInput(f'The finish reason "{given}" does not fit these ratings. Send "{reason}", or none.')
        return reason

    def with_label(self, labels: Sequence[Label], label: Label) -> list[Label]:
        """The draft after one step is rated, or rated anew. A new first error drops what was rated after it."""
        before = [other for other in labels if other.position < label.position]
        after = [other for other in labels if other.position > label.position]
        stops = self.mode is Mode.FIRST_ERROR and first_error([label]) is not None
        return [*before, label] if stops else [*before, label, *after]
