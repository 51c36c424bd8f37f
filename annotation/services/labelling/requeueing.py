"""Moves places in bulk, for reviews that have stopped counting or count again.

As in `annotation.services.labelling.leases`, an assignment is locked before its item.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.core.vocabulary import Source
from annotation.models import Assignment, Project, Review, RoundItem
from annotation.models.rounds import HELD, LeaseState, RoundState
from annotation.services.labelling.prefixes import update_all_skipped_siblings


@dataclass(frozen=True, slots=True)
class Requeued:
    # Reviews that rounds now ask for again.
    requeued: int
    # Solutions of closed rounds that are left without a review, for a later round to pick.
    returned: int


def requeue(project: Project, reviews: QuerySet[Review]) -> Requeued:
    """Frees the places of those of the reviews that do not count. An adjudicated solution is short of nothing."""
    ruled = Review.objects.filter(solution=OuterRef("solution"), adjudicated=True, counts=True)
    # A review that was sent back is among them, since its correction would not count either.
    set_aside = Assignment.objects.filter(
        ~Exists(ruled), review__in=reviews.filter(counts=False, finish_reason__isnull=False)
    )
    places = _locked_places(set_aside.exclude(state__in=(LeaseState.LATE, LeaseState.REPLACED)))
    replaced = Assignment.objects.filter(pk__in=places)
    freed = Counter(replaced.filter(state__in=(*HELD, LeaseState.SUBMITTED)).values_list("item", flat=True))
    replaced.update(state=LeaseState.REPLACED)
    _add_places(freed, 1)
    closed = RoundItem.objects.filter(pk__in=freed, round__state=RoundState.CLOSED)
    requeued = freed.total() - sum(freed[item] for item in closed.values_list("pk", flat=True))
    counted = Review.objects.filter(solution=OuterRef("solution"), source=Source.HUMAN, counts=True)
    returned = closed.filter(~Exists(counted)).count()
    update_all_skipped_siblings(project)
    return Requeued(requeued, returned)


def take_places_back(project: Project, reviews: QuerySet[Review]) -> None:
    """Undoes `requeue` for those of the reviews that count again, where nobody has taken the place since."""
    replaced = Assignment.objects.filter(state=LeaseState.REPLACED, review__in=reviews.filter(counts=True))
    places = _locked_places(replaced)
    items = RoundItem.objects.filter(pk__in=set(places.values())).order_by("pk").select_for_update(no_key=True)
    free = dict(items.values_list("pk", "free_places"))
    taken: Counter[int] = Counter()
    restored = []
    for assignment, item in places.items():
        if taken[item] < free[item]:
            taken[item] += 1
            restored.append(assignment)
    Assignment.objects.filter(pk__in=restored).update(state=LeaseState.SUBMITTED)
    _add_places(taken, -1)
    update_all_skipped_siblings(project)


def _locked_places(assignments: QuerySet[Assignment]) -> dict[int, int]:
    """Each assignment's item, by their ids."""
    locked = assignments.filter(item__isnull=False).order_by("pk").select_for_update(of=("self",), no_key=True)
    return dict(locked.values_list("pk", "item"))


def _add_places(places: Counter[int], sign: int) -> None:
    by_count = defaultdict(list)
    for item, count in places.items():
        by_count[count].append(item)
    for count, items in by_count.items():
        RoundItem.objects.filter(pk__in=items).update(free_places=F("free_places") + sign * count)
