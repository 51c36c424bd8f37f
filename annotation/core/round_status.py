"""The one definition of how far a round is, and of why it serves nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from annotation.core.nouns import counted


class Phase(StrEnum):
    # Every review that it asks for is in, and counts.
    LABELLED = "labelled"
    # Someone who asks for work gets some.
    OPEN = "open"
    # All that can be served is in people's hands.
    HELD = "held"
    PAUSED = "paused"
    CLOSED = "closed"
    # It will not get further until an admin or a reviewer acts.
    STUCK = "stuck"


@dataclass(frozen=True, slots=True, kw_only=True)
class RoundStatus:
    """Each count is of reviews, but for `size`."""

    number: int
    paused: bool
    closed: bool
    # Solutions.
    size: int
    # Submitted and counting: what an export of the round holds. One that was sent back is among them.
    done: int
    # Nobody holds them. `reported` are kept back by an open report of a bad problem, and are not among `free`.
    free: int
    reported: int
    # Who is working on one, and who is to correct one, with a name for each review.
    holders: Sequence[str]
    correctors: Sequence[str]
    # Submitted, but excluded or outdated since, and not requeued.
    set_aside: int
    # Known while it is open and has free places: how many people are eligible, whether one of them can be served,
    # and whether some of those places were skipped.
    people: int = 0
    servable: bool = False
    skipped: bool = False

    @property
    def in_progress(self) -> int:
        return len(self.holders) + len(self.correctors)

    @property
    def missing(self) -> int:
        """What it lacks, apart from the work in people's hands. A closed round asks for these no more."""
        return self.free + self.reported + self.set_aside

    @property
    def wanted(self) -> int:
        return self.done + self.in_progress + (0 if self.closed else self.missing)

    @property
    def asked(self) -> int:
        """What it wants, or would if it were not closed."""
        return self.done + self.in_progress + self.missing

    @property
    def phase(self) -> Phase:
        if self.closed:
            return Phase.CLOSED
        if self.done == self.wanted:
            return Phase.LABELLED
        if self.paused:
            return Phase.PAUSED
        if self.servable:
            return Phase.OPEN
        return Phase.HELD if self.in_progress else Phase.STUCK

    @property
    def reason(self) -> str:
        """For admins: why nothing can be served although reviews are missing, and the way out."""
        return " ".join(self.reasons())

    def reasons(self) -> Iterator[str]:
        name, progress = f"Round {self.number}", f"{self.done:,} of {counted(self.asked, 'review')}"
        if self.phase is Phase.CLOSED and self.missing:
            yield f"{name} was closed at {progress}. A new round can take the solutions that are short."
        elif self.phase is Phase.PAUSED:
            yield f"{name} is paused at {progress}. Resume it to have the rest served."
        elif self.phase in (Phase.HELD, Phase.STUCK):
            yield f"{name} has nothing to serve at {progress}."
            yield from self._obstacles()

    def _obstacles(self) -> Iterator[str]:
        held, sent_back, reported, set_aside, free = (
            counted(count, "review")
            for count in (len(self.holders), len(self.correctors), self.reported, self.set_aside, self.free)
        )
        if self.holders:
            yield f"In progress: {held}, with {_names(self.holders)}."
        if self.correctors:
            yield f"Sent back and not corrected yet: {sent_back}, to {_names(self.correctors)}."
        if self.reported:
            yield f"Kept back because a problem is reported as bad: {reported}. Decide under Reports."
        if self.set_aside:
            yield f"Excluded or outdated: {set_aside}. Requeue that work under People or Guidelines."
        if self.free and not self.people:
            yield (
                f"No annotator is eligible for the {free} left. "
                "Invite or resume someone, serve the round to more people, or label it yourself."
            )
        elif self.free:
            had = "skipped or labelled" if self.skipped else "already labelled"
            yield f"Everyone who is eligible has {had} what is left: {free}. Invite someone else, or close the round."


def _names(names: Sequence[str]) -> str:
    return ", ".join(sorted(set(names)))
