"""The one rule that turns a solution's reviews into the labels that training uses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum

from annotation.core.assist import CAMPAIGN, PANEL
from annotation.core.labels import Label, Review, by_position, complete_reason, first_error, leaves_the_solution
from annotation.core.vocabulary import COMPLETE, NEGATIVE, UNNAMED, FinishReason, Source, SourceFilter


class Rank(IntEnum):
    """Only the reviews of the lowest rank that a solution has get a vote."""

    PERSON = 0
    MIXED = 1
    PANEL = 2
    MODEL = 3


def final_reviews(reviews: Sequence[Review], source: SourceFilter = SourceFilter.ALL) -> list[Review]:
    """At most one review of the solution's own steps, and each review that took a path of its own.

    The last adjudication outranks all else. Then `Rank` decides, and a person counts once, with their last review.
    The first error that most of them name wins; a tie leaves the solution unresolved. A review that was given up
    counts only when there is no other. Those who name the winning error then vote on each step, and the labels end
    before a later step on which they split evenly between negative and not.

    `source` says whose reviews these are. For people's, final labels that hold any of the panel's are left out.
    """
    final = _usable(reviews)
    if len(final) > 1:
        final = [*_majority(_voters(final)), *(review for review in final if leaves_the_solution(review.labels))]
    return [review for review in final if not review.mixed] if source is SourceFilter.HUMAN else final


def is_tied(reviews: Sequence[Review]) -> bool:
    """Whether the first error, or a step after it, is left unresolved."""
    voters = _voters(_usable(reviews))
    if _are_mixed(voters):
        return _step_by_step(voters)[1]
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
    best = min(map(_rank, rivals), default=None)
    rivals = [review for review in rivals if _rank(review) is best]
    if best is Rank.PANEL:
        return rivals[-1:]
    # Reviews without a name cannot be told to be one person's, so each counts.
    people = (index if review.annotator in ("", UNNAMED) else review.annotator for index, review in enumerate(rivals))
    return list(dict(zip(people, rivals, strict=True)).values())


def _rank(review: Review) -> Rank:
    if review.source is Source.HUMAN:
        return Rank.MIXED if review.mixed else Rank.PERSON
    return Rank.PANEL if review.annotator == PANEL and CAMPAIGN in review.meta else Rank.MODEL


def _are_mixed(voters: list[Review]) -> bool:
    return len(voters) > 1 and _rank(voters[0]) is Rank.MIXED


def _step_by_step(voters: list[Review]) -> tuple[list[Label], bool]:
    """The labels of mixed reviews up to any tie, and whether there is one.

    Whoever rated a step votes on it, and the latest preset stands only where nobody did. The labels end where the
    reviews end that named the winning error.
    """
    reviews = [by_position(review.labels) for review in voters]
    labels: list[Label] = []
    end, position = max(map(len, reviews)), 0
    while position < end:
        offered = [steps[position] for steps in reviews if position < len(steps)]
        offered = [step for step in offered if step[0].source is None] or offered[-1:]
        votes = [(step[0].rating, False) for step in offered if step[0].rating is not None]
        if (verdict := _verdict(votes)) is None:
            return ([] if first_error(labels) is None else labels), True
        labels += next(step for step in offered if step[0].rating == verdict)
        if verdict == NEGATIVE:
            end = max(len(steps) for steps in reviews if position < len(steps) and steps[position][0].rating == verdict)
        position += 1
    return labels, False


def _majority(voters: list[Review]) -> list[Review]:
    if _are_mixed(voters):
        merged, _ = _step_by_step(voters)
        reason = complete_reason(merged) if voters[0].finish_reason in COMPLETE else voters[0].finish_reason
        return [replace(voters[0], labels=merged, finish_reason=reason)] if merged else []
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
