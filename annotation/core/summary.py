"""What is stored with a review about its labels, so that a figure on a whole project need not read each label."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.core.labels import Label, by_author, first_error, leaves_the_solution
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE

# About 1,100 words a minute, which is past skimming.
CHARACTERS_A_SECOND = 100


class Summary(NamedTuple):
    """Each field is a column of the review. Whoever writes labels writes these too."""

    # This and the counts are of its author's labels, without the panel's.
    first_error: int | None
    # Of all its labels, and of the carried ones among them.
    positives: int
    neutrals: int
    negatives: int
    carried_positives: int
    carried_neutrals: int
    carried_negatives: int
    unsure: bool
    # It has a say on the solution's own steps.
    on_own_steps: bool
    # As the properties of `annotation.core.labels.Review`.
    mixed: bool
    assisted: bool


class RatingSpeed(NamedTuple):
    """Columns too, but only of a finished review that was made here."""

    # The ratings that the person made themselves, and those of them made too fast to have been read.
    timed_ratings: int = 0
    too_fast: int = 0


def summarise(labels: Sequence[Label]) -> Summary:
    own = by_author(labels)
    ratings = [label.rating for label in own]
    again = [label.rating for label in labels if label.carried]
    return Summary(
        first_error=first_error(own),
        positives=ratings.count(POSITIVE),
        neutrals=ratings.count(NEUTRAL),
        negatives=ratings.count(NEGATIVE),
        carried_positives=again.count(POSITIVE),
        carried_neutrals=again.count(NEUTRAL),
        carried_negatives=again.count(NEGATIVE),
        unsure=any(label.unsure for label in labels),
        on_own_steps=not leaves_the_solution(labels),
        mixed=len(own) < len(labels),
        assisted=any(label.assisted for label in own),
    )


def rating_speed(labels: Sequence[Label], step_lengths: Sequence[int], *, lease_ms: float) -> RatingSpeed:
    """A client's times are believed as far as they fit into the lease. Otherwise the lease's stands for all steps."""
    rated = [label for label in labels if label.rating is not None and not label.carried and not label.written]
    lengths = (step_lengths[label.position] if label.text is None else len(label.text) for label in rated)
    needs = [length * 1000 / CHARACTERS_A_SECOND for length in lengths]
    elapsed_ms = sum(label.elapsed_ms or 0 for label in labels)
    believed, short_lease = elapsed_ms <= lease_ms * 1.1 + 2000, lease_ms < sum(needs)
    fast = (
        label.elapsed_ms < needed if believed and label.elapsed_ms is not None else short_lease
        for label, needed in zip(rated, needs, strict=True)
    )
    return RatingSpeed(len(rated), sum(fast))
