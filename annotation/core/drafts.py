"""Which of two writes to one review wins, so that a resend is harmless and two tabs cannot overwrite each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.core.errors import Conflict
from annotation.core.labels import Label, same_judgement


@dataclass(frozen=True, slots=True)
class Stamp:
    # A random id of the tab or client.
    writer: str
    # The stored version that the writer last saw.
    base: int
    # A counter that the writer raises with each edit.
    version: int


@dataclass(frozen=True, slots=True)
class Stored:
    labels: Sequence[Label]
    writer: str
    version: int


class StaleDraft(Conflict):
    def __init__(self, stored: Stored) -> None:
        super().__init__(
            "These ratings were changed in another tab or client since you loaded them. "
            "Take the stored ones, or send yours again with the stored version as the base."
        )
        self.stored = stored


def next_version(stored: Stored, labels: Sequence[Label], stamp: Stamp | None) -> int | None:
    """The version to store the labels under, or None for a write that its own writer has since overtaken."""
    if stamp is None:
        return stored.version if labels == stored.labels else stored.version + 1
    if stamp.writer == stored.writer:
        return stamp.version if stamp.version > stored.version else None
    if stamp.base != stored.version and not same_judgement(labels, stored.labels):
        raise StaleDraft(stored)
    return max(stamp.version, stored.version + 1)
