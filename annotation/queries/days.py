from dataclasses import dataclass
from datetime import date, datetime, time

from django.db.models import QuerySet
from django.utils import timezone

from annotation.core.errors import InvalidInput
from annotation.models import Project, Review, User


def last_midnight() -> datetime:
    return timezone.localtime(timezone.now()).replace(hour=0, minute=0, second=0, microsecond=0)


@dataclass(frozen=True, slots=True)
class Period:
    """Whole days, both ends included. A review belongs to the day on which it was first submitted."""

    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise InvalidInput(f"The period starts on {self.since}, after its end on {self.until}. Swap the dates.")

    def reviews(self, project: Project, user: User | None = None) -> QuerySet[Review]:
        reviews = project.reviews.filter(finish_reason__isnull=False)
        if self.since:
            reviews = reviews.filter(finished_at__gte=timezone.make_aware(datetime.combine(self.since, time.min)))
        if self.until:
            reviews = reviews.filter(finished_at__lte=timezone.make_aware(datetime.combine(self.until, time.max)))
        return reviews.filter(user=user) if user else reviews
