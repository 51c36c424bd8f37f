"""What a reviewer reads before ruling: the adjudication queue, and one solution with its reviews."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import models
from annotation.core.consensus import final_reviews, is_tied
from annotation.core.gold import Purpose
from annotation.core.labels import Label, Review, Version, first_error, own_ratings
from annotation.core.vocabulary import NEGATIVE, FinishReason, ReportState, Role, Source
from annotation.models import Membership, Project, Solution
from annotation.models.rounds import HELD, LeaseState, RoundState
from annotation.queries.campaigns import stored_panels
from annotation.queries.labels import REVIEW_COLUMNS, as_review, labels_by_review, load_reviews
from annotation.queries.solutions import find_solution
from annotation.services.access import Actor, get_project, user_of
from annotation.services.adjudication.queries.queue import Cause, Queue, find_queue

RECUSED = (
    "Your own review is a side in this dispute, so you cannot rule for it. "
    "Leave the case to another reviewer, send the other review back, or accept it."
)


@dataclass(frozen=True, slots=True)
class QueuedCase:
    solution: Solution
    causes: list[Cause]
    # Those that count.
    reviews: list[Review]
    # The consensus rule leaves it without labels, wholly or from some step on.
    tied: bool


@dataclass(frozen=True, slots=True)
class CaseReview:
    """A finished review, with what only the database knows of it."""

    row: models.Review
    review: Review
    # Why it cannot be sent back. Empty if it can.
    stays_because: str
    # It is the reviewer's own, and someone else's differs from it. They cannot rule as it does.
    own: bool = False

    @property
    def versions(self) -> Sequence[Version]:
        return self.review.versions

    @property
    def sent_back(self) -> str:
        return self.review.sent_back

    @property
    def first_error(self) -> int | None:
        return first_error(self.review.labels)

    @property
    def ratings(self) -> list[int]:
        return own_ratings(self.review.labels)


@dataclass(frozen=True, slots=True)
class Case:
    project: Project
    solution: Solution
    # Empty for a solution that is not in the queue.
    causes: list[Cause]
    entries: list[CaseReview]
    ruling: CaseReview | None
    # What the consensus rule makes of the solution's own steps. None if nothing.
    final: list[int] | None
    tied: bool
    # The reviews that its round still waits for.
    awaited: int
    # The current PRM's, for each step.
    scores: list[float] | None
    # Changes whenever a finished review or a ruling does.
    etag: str
    # All but the withdrawn ones, oldest first.
    reports: list[models.Report]

    @property
    def recused(self) -> str:
        return RECUSED if any(entry.own for entry in self.entries) else ""


def get_queue(*, actor: Actor, slug: str) -> Queue:
    return find_queue(get_project(actor=actor, slug=slug, need=Role.REVIEWER))


def describe(queue: Queue, solutions: Iterable[Solution]) -> list[QueuedCase]:
    """For one page of a queue."""
    solutions = list(solutions)
    reviews = defaultdict(list)
    for solution_id, review in load_reviews(models.Review.objects.filter(solution__in=solutions, counts=True)):
        reviews[solution_id].append(review)
    return [QueuedCase(one, queue.causes[one.pk], reviews[one.pk], is_tied(reviews[one.pk])) for one in solutions]


def next_case(*, actor: Actor, slug: str, after: str, cause: Cause | None = None) -> str | None:
    """The native id of the case that follows this solution, going round to the first. None if there is no other."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    current = find_solution(project, after)
    if not stored_panels(project).exists():
        # The order is then that of import, so looking through the next few reviewed solutions is usually enough, and
        # costs the same in a project of any size.
        reviewed = project.solutions.filter(Exists(models.Review.objects.filter(solution=OuterRef("pk"))))
        later = reviewed.filter(position__gt=current.position).order_by("position")
        near = find_queue(project, list(later.values_list("pk", flat=True)[:500]))
        found: str | None = near.solutions(cause).values_list("digest", flat=True).first()
        if found:
            return found
    queue = find_queue(project)
    place = queue.placed(Solution.objects.filter(pk=current.pk)).values_list("place", flat=True).get()
    others = queue.solutions(cause).values_list("digest", flat=True)
    return others.filter(place__gt=place).first() or others.filter(place__lt=place).first()


def list_rulings(*, actor: Actor, slug: str) -> QuerySet[models.Review]:
    """Those in force, newest first."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    rulings = project.reviews.filter(adjudicated=True, counts=True)
    later = rulings.filter(solution=OuterRef("solution"), pk__gt=OuterRef("pk"))
    return rulings.filter(~Exists(later)).select_related("solution__problem").defer("solution__steps").order_by("-pk")


def get_case(*, actor: Actor, slug: str, solution: str) -> Case:
    """Any solution, whether or not it is in the queue."""
    project = get_project(actor=actor, slug=slug, need=Role.REVIEWER)
    found = find_solution(project, solution)
    entries = load_entries(found, actor)
    reviews = [entry.review for entry in entries]
    served = found.items.filter(withdrawn=False, settled_by=None).exclude(round__state=RoundState.CLOSED)
    held = models.Assignment.objects.filter(item__solution=found, state__in=HELD)
    score = found.scores.filter(model=project.current_model_id).first()
    return Case(
        project=project,
        solution=found,
        causes=find_queue(project, [found.pk]).causes.get(found.pk, []),
        entries=[entry for entry in entries if not entry.review.adjudicated],
        ruling=ruling_among(entries),
        final=next(filter(None, (own_ratings(review.labels) for review in final_reviews(reviews))), None),
        tied=is_tied(reviews),
        awaited=sum(served.values_list("free_places", flat=True)) + held.count(),
        scores=score.steps if score else None,
        etag=etag_of(entries),
        reports=list(found.reports.exclude(state=ReportState.WITHDRAWN).order_by("pk")),
    )


def load_entries(solution: Solution, actor: Actor) -> list[CaseReview]:
    """Answers to gold are no evidence about a case, unless they report something."""
    shown = Q(quality_control=False, screening=False) | Q(report__isnull=False)
    finished = solution.reviews.filter(shown, finish_reason__isnull=False)
    rows = list(finished.select_related("assignment").order_by("pk"))
    labels = labels_by_review([row.pk for row in rows])
    present = Membership.objects.filter(project=solution.project_id, user__in=[row.user_id for row in rows])
    members = {member.user_id: member for member in present}
    reviews = [as_review((getattr(row, column) for column in REVIEW_COLUMNS), labels[row.pk]) for row in rows]
    people = [
        review for review in reviews if review.counts and review.source is Source.HUMAN and not review.adjudicated
    ]
    user = user_of(actor)
    return [
        CaseReview(
            row,
            review,
            _stays_because(row, members.get(row.user_id or 0)),
            own=bool(user and review.annotator == user.username and review in people)
            and any(not same_verdict(review.labels, review.finish_reason, other) for other in people),
        )
        for row, review in zip(rows, reviews, strict=True)
    ]


def same_verdict(labels: Sequence[Label], finish_reason: FinishReason | None, review: Review) -> bool:
    """Whether they find fault with the same steps, or both with the problem."""

    def verdict(rated: Sequence[Label], reason: FinishReason | None) -> set[int] | None:
        negative = {label.position for label in rated if label.text is None and label.rating == NEGATIVE}
        return None if reason == FinishReason.BAD_PROBLEM else negative

    return verdict(labels, finish_reason) == verdict(review.labels, review.finish_reason)


def ruling_among(entries: Sequence[CaseReview]) -> CaseReview | None:
    return next((entry for entry in reversed(entries) if entry.review.adjudicated and entry.review.counts), None)


def etag_of(entries: Sequence[CaseReview]) -> str:
    versions = [(entry.row.pk, len(entry.versions), entry.row.finish_reason, entry.sent_back) for entry in entries]
    return hashlib.sha256(repr(versions).encode()).hexdigest()[:16]


def _stays_because(row: models.Review, member: Membership | None) -> str:
    if row.assignment is None:
        return "it is a ruling" if row.adjudicated else "it was not made here"
    if row.assignment.purpose != Purpose.WORK:
        return "it answers a gold item"
    if member is None:
        return f"{row.annotator} is no member any more"
    if member.paused:
        return f"{row.annotator} is paused"
    if not row.assignment.is_submitted:
        return "it was sent back already"
    if not row.counts:
        return "it does not count"
    return "" if row.assignment.state == LeaseState.SUBMITTED else "someone else has taken its place"
