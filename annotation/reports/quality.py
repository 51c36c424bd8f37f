"""How far each person's labels can be trusted."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db import connection

from annotation.core.gold import Purpose, Standing, below_the_bar
from annotation.core.words import Role
from annotation.models import Assignment, Project, User
from annotation.reports.gold import count_seen, gold_answers

# About 1,100 words a minute, which is past skimming.
CHARACTERS_A_SECOND = 100
# Anyone rates an obvious step at a glance now and then, so a flag takes this share of at least this many ratings.
FAST_SHARE = 0.25
FAST_AMONG = 20

# A client's times are believed as far as they fit into the lease. Otherwise the lease's time stands for all its steps.
_TOO_FAST = f"""
    SELECT user_id, count(*), count(*) FILTER (WHERE coalesce(own_ms < needs_ms, lease_ms < review_needs_ms))
    FROM (
        SELECT review.user_id, needs_ms, lease_ms, sum(needs_ms) OVER (PARTITION BY review.id) AS review_needs_ms,
            CASE WHEN review.elapsed_ms <= lease_ms * 1.1 + 2000 THEN label.elapsed_ms END AS own_ms
        FROM annotation_review review
        JOIN annotation_assignment assignment ON assignment.id = review.assignment_id
        JOIN annotation_solution solution ON solution.id = review.solution_id
        JOIN annotation_label label ON label.review_id = review.id,
        LATERAL (SELECT
            length(coalesce(label.text, solution.steps[label.position + 1])) * 1000.0 / {CHARACTERS_A_SECOND},
            extract(epoch FROM review.finished_at - assignment.created_at) * 1000
        ) times(needs_ms, lease_ms)
        WHERE review.project_id = %(project)s AND review.user_id = ANY(%(users)s)
            AND review.finished_at < coalesce(%(before)s::timestamptz, 'infinity')
            AND label.rating IS NOT NULL AND NOT label.carried AND NOT label.written
    ) ratings
    GROUP BY user_id
"""


@dataclass(slots=True)
class Quality:
    """Gold and screening answers count from the person's last fresh start."""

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
    below_bar: bool = False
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
    with connection.cursor() as cursor:
        cursor.execute(_TOO_FAST, {"project": project.pk, "users": list(people), "before": before})
        for pk, ratings, too_fast in cursor.fetchall():
            people[pk].ratings, people[pk].too_fast = ratings, too_fast

    hides_gold = project.gold_rate > 0 and stock > 0
    for pk, person in people.items():
        hidden, screened = answers[pk, Purpose.HIDDEN_GOLD], answers[pk, Purpose.SCREENING]
        person.gold_right, person.gold_answered = sum(hidden), len(hidden)
        person.screening_right, person.screening_answered = sum(screened), len(screened)
        person.below_bar = below_the_bar(person.gold_right, person.gold_answered, project.pass_mark)
        person.flags = _flags(project, person, hides_gold)
    return people


def _flags(project: Project, person: Quality, hides_gold: bool) -> list[str]:
    flags = []
    annotates = person.role is Role.ANNOTATOR
    failed = annotates and project.screening and person.standing is Standing.FAILED
    if failed:
        flags.append(f"Failed the screening, with {person.screening_right} of {person.screening_answered} right.")
    if person.below_bar:
        flags.append(
            f"Got {person.gold_right} of {person.gold_answered} hidden gold items right, "
            f"below {project.pass_mark:.0%} by more than chance explains."
        )
    if person.ratings >= FAST_AMONG and person.too_fast >= FAST_SHARE * person.ratings:
        flags.append(f"Made {person.too_fast:,} of {person.ratings:,} ratings too fast to have read the step.")
    if annotates and hides_gold and not failed and not person.unseen_gold:
        flags.append("Has no unseen gold left, so their accuracy is no longer measured.")
    return flags
