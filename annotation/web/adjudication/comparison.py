"""Lays a case's reviews out step by step."""

from dataclasses import dataclass

from annotation.core.labels import Label, Review, by_position, first_error, followed
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE, FinishReason
from annotation.services.adjudication.cases import Case

RATING_WORDS = {POSITIVE: "positive", NEUTRAL: "neutral", NEGATIVE: "negative"}


@dataclass(frozen=True, slots=True)
class Cell:
    review: Review
    # Each candidate with its rating in words. Empty where the review stopped earlier.
    labels: list[tuple[Label, str]]


@dataclass(frozen=True, slots=True)
class Step:
    position: int
    # None beyond the solution's own steps.
    text: str | None
    score: float | None
    cells: list[Cell]
    # Some call it negative and some do not.
    disputed: bool
    # Some call it positive and some neutral.
    shaded: bool
    unsure: bool
    # What the reviewer's own rating starts from: the ruling's, or else one that nobody disputes.
    suggested: int | None


def compare(case: Case) -> list[Step]:
    reviews = [entry.review for entry in case.entries]
    rated = [_by_step(review) for review in reviews]
    ruled = _by_step(case.ruling.review) if case.ruling else {}
    texts, scores = dict(enumerate(case.solution.steps)), dict(enumerate(case.scores or []))
    steps = []
    for position in range(max([len(texts), *(max(one, default=-1) + 1 for one in rated)])):
        cells = [
            Cell(review, [(label, _word(label)) for label in one.get(position, [])])
            for review, one in zip(reviews, rated, strict=True)
        ]
        own = [
            (cell.review, label)
            for cell in cells
            for label, word in cell.labels
            if cell.review.counts and label.text is None and word
        ]
        disputed = len({label.rating == NEGATIVE for _, label in own}) > 1
        told = [label.rating for review, label in own if not review.binary] or [label.rating for _, label in own]
        unsure = any(label.unsure for cell in cells for label, _ in cell.labels)
        if way := followed(ruled.get(position, [])):
            suggested = way.rating
        else:
            suggested = None if disputed or unsure or not told else max(told, key=told.count)
        shaded = {POSITIVE, NEUTRAL} <= set(told)
        steps.append(
            Step(position, texts.get(position), scores.get(position), cells, disputed, shaded, unsure, suggested)
        )
    return steps


def verdict(finish_reason: str | None, error: int | None) -> str:
    """A review in a few words. Pages count steps from 1."""
    if finish_reason == FinishReason.BAD_PROBLEM:
        return "bad problem"
    if error is not None:
        return f"error at step {error + 1}"
    return {FinishReason.GIVE_UP.value: "gave up", FinishReason.FOUND_ERROR.value: "error"}.get(
        finish_reason or "", "no error"
    )


def verdict_of(review: Review) -> str:
    return verdict(review.finish_reason, first_error(review.labels))


def _by_step(review: Review) -> dict[int, list[Label]]:
    return {candidates[0].position: candidates for candidates in by_position(review.labels)}


def _word(label: Label) -> str:
    return "" if label.rating is None else RATING_WORDS[label.rating]
