"""The one rule that turns a solution's reviews into the labels that training uses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from annotation.core.labels import Review, first_error
from annotation.core.words import NEGATIVE, NEUTRAL, POSITIVE, FinishReason, Source

_COMPLETE = (FinishReason.SOLUTION, FinishReason.FOUND_ERROR)


def final_reviews(reviews: Sequence[Review]) -> list[Review]:
    """At most one review of the solution's own steps, and each review that took a path of its own.

    The last adjudication outranks all else. People outrank models, and a person counts once, with their last review.
    The first error that most of them name wins; a tie leaves the solution unresolved. A review that was given up
    counts only when there is no other.
    """
    usable = _usable(reviews)
    return [*_majority(_voters(usable)), *filter(_leaves_the_solution, usable)]


def is_tied(reviews: Sequence[Review]) -> bool:
    voters = _voters(_usable(reviews))
    return bool(voters) and not _majority(voters)


def _usable(reviews: Sequence[Review]) -> list[Review]:
    counted = [review for review in reviews if review.counts]
    # A ruling that the problem is bad leaves the solution without labels.
    counted = [review for review in counted if review.adjudicated][-1:] or counted
    return [review for review in counted if review.labels and review.finish_reason != FinishReason.BAD_PROBLEM]


def _voters(usable: list[Review]) -> list[Review]:
    rivals = [review for review in usable if not _leaves_the_solution(review)]
    rivals = [review for review in rivals if review.finish_reason in _COMPLETE] or rivals
    rivals = [review for review in rivals if review.source is Source.HUMAN] or rivals
    # Reviews without a name cannot be told to be one person's, so each counts.
    return list({review.annotator or index: review for index, review in enumerate(rivals)}.values())


def _leaves_the_solution(review: Review) -> bool:
    own = any(label.text is None for label in review.labels)
    return not own or any(label.chosen and label.text is not None for label in review.labels)


def _majority(voters: list[Review]) -> list[Review]:
    if len(voters) < 2:
        return voters
    (winner, votes), *others = Counter(first_error(review.labels) for review in voters).most_common(2)
    if others and others[0][1] == votes:
        return []
    agreeing = [review for review in voters if first_error(review.labels) == winner]
    # Among those who agree on the error, positive against neutral is a vote too; the first review breaks its ties.
    lean: Counter[int] = Counter()
    for review in agreeing:
        for label in review.labels:
            if label.text is None and not review.binary and label.rating in (POSITIVE, NEUTRAL):
                lean[label.position] += 1 if label.rating == POSITIVE else -1
    labels = [
        replace(label, rating=POSITIVE if lean[label.position] > 0 else NEUTRAL)
        if label.text is None and label.rating != NEGATIVE and lean[label.position]
        else label
        for label in agreeing[0].labels
    ]
    return [replace(agreeing[0], labels=labels, binary=all(review.binary for review in agreeing))]
