"""Which of two writes to one review wins, so that a resend is harmless and two tabs cannot overwrite each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.core.errors import Conflict
from annotation.core.labels import Label, same_judgement


@dataclass(frozen=True, slots=True)
class WriteId:
    # A random id of the tab or client.
    writer: str
    # The stored version that the writer last saw.
    base: int
    # A counter that the writer raises with each edit.
    version: int


@dataclass(frozen=True, slots=True)
class StoredDraft:
    labels: Sequence[Label]
    writer: str
    version: int


class StaleDraft(Conflict):
    def __init__(self, stored: StoredDraft) -> None:
        super().__init__(
            "These ratings were changed in another tab or client since you loaded them. "
            "Take the stored ones, or send yours again with the stored version as the base."
        )
        self.stored = stored


def next_version(stored: StoredDraft, labels: Sequence[Label], write_id: WriteId | None) -> int | None:
    """The version to store the labels under, or None for a write that its own writer has since overtaken."""
    if write_id is None:
        return stored.version if labels == stored.labels else stored.version + 1
    if write_id.writer == stored.writer:
        return write_id.version if write_id.version > stored.version else None
    if write_id.base != stored.version and not same_judgement(labels, stored.labels):
        raise StaleDraft(stored)
    return max(write_id.version, stored.version + 1)
