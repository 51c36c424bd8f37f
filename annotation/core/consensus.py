"""The one rule that turns a solution's reviews into the labels that training uses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from annotation.core.labels import Review, first_error
from annotation.core.words import NEGATIVE, NEUTRAL, POSITIVE, FinishReason, Source

_COMPLETE = (FinishReason.SOLUTION, FinishReason.FOUND_ERROR)


def final_reviews(reviews: Sequence[Review]) -> list[Review]:
    """At most one review of the solution's own steps, and each review that took a path of its own.

    People outrank models, and a person counts once, with their last review. The first error that most of them name
    wins; a tie leaves the solution unresolved. A review that was given up counts only when there is no other.
    """
    usable = [
        review
        for review in reviews
        if review.labels
        and review.finish_reason not in (None, FinishReason.BAD_PROBLEM)
        and not (review.late or review.quality_control or review.screening)
    ]
    on_own_path = [review for review in usable if _leaves_the_solution(review)]
    rivals = [review for review in usable if not _leaves_the_solution(review)]
    rivals = [review for review in rivals if review.finish_reason in _COMPLETE] or rivals
    rivals = [review for review in rivals if review.source is Source.HUMAN] or rivals
    # Reviews without a name cannot be told to be one person's, so each counts.
    voters = list({review.annotator or index: review for index, review in enumerate(rivals)}.values())
    return [*_majority(voters), *on_own_path]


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
