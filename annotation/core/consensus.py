"""The one rule that turns a solution's reviews into the labels that training uses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from annotation.core.labels import Label, Review, by_position, first_error, leaves_the_solution
from annotation.core.vocabulary import COMPLETE, NEGATIVE, UNNAMED, FinishReason, Source


def final_reviews(reviews: Sequence[Review]) -> list[Review]:
    """At most one review of the solution's own steps, and each review that took a path of its own.

    The last adjudication outranks all else. People outrank models, and a person counts once, with their last review.
    The first error that most of them name wins; a tie leaves the solution unresolved. A review that was given up
    counts only when there is no other. Those who name the winning error then vote on each step, and the labels end
    before a later step on which they split evenly between negative and not.
    """
    usable = _usable(reviews)
    if len(usable) < 2:
        return usable
    return [*_majority(_voters(usable)), *(review for review in usable if leaves_the_solution(review.labels))]


def is_tied(reviews: Sequence[Review]) -> bool:
    """Whether the first error, or a step after it, is left unresolved."""
    voters = _voters(_usable(reviews))
    agreeing = _agreeing(voters)
    return bool(voters) and (not agreeing or None in _verdicts(agreeing).values())


def _usable(reviews: Sequence[Review]) -> list[Review]:
    counted = [review for review in reviews if review.counts]
    # A ruling that the problem is bad leaves the solution without labels.
    counted = [review for review in counted if review.adjudicated][-1:] or counted
    return [review for review in counted if review.labels and review.finish_reason != FinishReason.BAD_PROBLEM]


def _voters(usable: list[Review]) -> list[Review]:
    rivals = [review for review in usable if not leaves_the_solution(review.labels)]
    rivals = [review for review in rivals if review.finish_reason in COMPLETE] or rivals
    rivals = [review for review in rivals if review.source is Source.HUMAN] or rivals
    # Reviews without a name cannot be told to be one person's, so each counts.
    people = (index if review.annotator in ("", UNNAMED) else review.annotator for index, review in enumerate(rivals))
    return list(dict(zip(people, rivals, strict=True)).values())


def _majority(voters: list[Review]) -> list[Review]:
    agreeing = _agreeing(voters)
    if len(agreeing) < 2:
        return agreeing
    verdicts = _verdicts(agreeing)
    positions = [{step[0].position: step for step in by_position(review.labels)} for review in agreeing]
    labels: list[Label] = []
    for position in sorted({position for rated in positions for position in rated}):
        offered = [rated[position] for rated in positions if position in rated]
        if position not in verdicts:
            labels += offered[0]
        elif verdicts[position] is None:
            break
        else:
            # A critique or a correction belongs to its rating, so a step is taken whole from someone who won the vote.
            labels += next(candidates for candidates in offered if candidates[0].rating == verdicts[position])
    return [replace(agreeing[0], labels=labels, binary=all(review.binary for review in agreeing))]


def _agreeing(voters: list[Review]) -> list[Review]:
    """Those who name the first error that most name. Nobody, in a tie."""
    if len(voters) < 2:
        return voters
    (winner, votes), *others = Counter(first_error(review.labels) for review in voters).most_common(2)
    if others and others[0][1] == votes:
        return []
    return [review for review in voters if first_error(review.labels) == winner]


def _verdicts(agreeing: list[Review]) -> dict[int, int | None]:
    """The rating that wins at each rated step, or None."""
    votes = defaultdict(list)
    for review in agreeing:
        for label in review.labels:
            if label.text is None and label.rating is not None:
                votes[label.position].append((label.rating, review.binary))
    return {position: _verdict(cast) for position, cast in votes.items()}


def _verdict(votes: list[tuple[int, bool]]) -> int | None:
    lead = sum(1 if rating == NEGATIVE else -1 for rating, _ in votes)
    if lead >= 0:
        return NEGATIVE if lead else None
    # Positive against neutral. A source that cannot tell them apart has no vote, and the first review breaks a tie.
    told = Counter(rating for rating, binary in votes if rating != NEGATIVE and not binary)
    return told.most_common(1)[0][0] if told else next(rating for rating, _ in votes if rating != NEGATIVE)
