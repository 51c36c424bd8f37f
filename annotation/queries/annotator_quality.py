"""How far each person's labels can be trusted."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Sum

from annotation.core.gold import Purpose, Standing, is_low_accuracy
from annotation.core.vocabulary import Role
from annotation.models import Assignment, Project, User
from annotation.queries.gold import count_seen, gold_answers

# Anyone rates an obvious step at a glance now and then, so a flag takes this share of at least this many ratings.
FAST_SHARE = 0.25
FAST_AMONG = 20


@dataclass(slots=True)
class Quality:
    """Gold and screening answers count from the last reset of the person's accuracy."""

    user: int
    name: str
    role: Role
    standing: Standing
    paused: bool
    unseen_gold: int
    # Hidden gold.
    gold_answered: int = 0
    gold_right: int = 0
    screening_answered: int = 0
    screening_right: int = 0
    # Hidden gold shows them below the pass mark by more than chance explains.
    low_accuracy: bool = False
    # The ratings that they made themselves, and those of them made too fast to have been read.
    ratings: int = 0
    too_fast: int = 0
    flags: list[str] = field(default_factory=list)


def annotator_quality(
    project: Project, *, user: User | None = None, before: datetime | None = None
) -> dict[int, Quality]:
    """Each member's figures by user id, in the order of their names.

    A person's own page must pass `before`, such as last midnight: a figure that moved would give hidden gold away.
    """
    members = project.memberships.filter(user=user) if user else project.memberships.all()
    members = members.select_related("user").order_by("user__username")
    since = {member.user_id: member.measured_since for member in members}
    items = project.gold_items.filter(retired=False, practice=False)
    stock, seen = items.count(), count_seen(items, list(since), before)
    people = {
        member.user_id: Quality(
            user=member.user_id,
            name=member.user.username,
            role=Role(member.role),
            standing=Standing(member.standing),
            paused=member.paused,
            unseen_gold=stock - seen[member.user_id],
        )
        for member in members
    }

    answers = defaultdict(list)
    for answer in gold_answers(Assignment.objects.filter(project=project, annotator__in=list(people))):
        if answer.at >= since[answer.user] and (before is None or answer.at < before):
            answers[answer.user, answer.purpose].append(answer.right)
    made = project.reviews.filter(user__in=list(people), finished_at__isnull=False)
    made = made.filter(finished_at__lt=before) if before else made
    for pk, ratings, too_fast in made.values_list("user").annotate(Sum("timed_ratings"), Sum("too_fast")):
        people[pk].ratings, people[pk].too_fast = ratings, too_fast

    hides_gold = project.gold_rate > 0 and stock > 0
    for pk, person in people.items():
        hidden, screened = answers[pk, Purpose.HIDDEN_GOLD], answers[pk, Purpose.SCREENING]
        person.gold_right, person.gold_answered = sum(hidden), len(hidden)
        person.screening_right, person.screening_answered = sum(screened), len(screened)
        person.low_accuracy = is_low_accuracy(person.gold_right, person.gold_answered, project.pass_mark)
        person.flags = _flags(project, person, hides_gold)
    return people


def _flags(project: Project, person: Quality, hides_gold: bool) -> list[str]:
    flags = []
    annotates = person.role is Role.ANNOTATOR
    failed = annotates and project.screening and person.standing is Standing.FAILED
    if failed:
        flags.append(f"Failed the screening, with {person.screening_right} of {person.screening_answered} right.")
    if person.low_accuracy:
        flags.append(
            f"Got {person.gold_right} of {person.gold_answered} hidden gold items right, "
            f"below {project.pass_mark:.0%} by more than chance explains."
        )
    if person.ratings >= FAST_AMONG and person.too_fast >= FAST_SHARE * person.ratings:
        flags.append(f"Made {person.too_fast:,} of {person.ratings:,} ratings too fast to have read the step.")
    if annotates and hides_gold and not failed and not person.unseen_gold:
        flags.append("Has no unseen gold left, so their accuracy is no longer measured.")
    return flags
