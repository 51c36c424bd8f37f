"""Where a campaign's solutions are in the queue."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from annotation.core.assist import CAMPAIGN
from annotation.core.vocabulary import FinishReason, Role, Source
from annotation.models import Assignment, Membership, Project, Review, Round, RoundItem, Solution
from annotation.models.assist import Campaign
from annotation.models.problem_reports import STOPS_PROBLEM
from annotation.models.rounds import HELD, WAITING, LeaseState, RoundState


def own_rounds(campaign: Campaign) -> QuerySet[Round]:
    return campaign.project.rounds.filter(**{f"plan__{CAMPAIGN}": campaign.number})


def live_items(project: Project) -> QuerySet[RoundItem]:
    """Those of any round that are still to be handed out, or are in someone's hands."""
    held = Assignment.objects.filter(project=project, state__in=HELD, item__isnull=False).values("item")
    serving = project.rounds.exclude(state=RoundState.CLOSED)
    waiting = RoundItem.objects.filter(WAITING, round__in=serving).values("pk")
    return RoundItem.objects.filter(pk__in=waiting.union(held))


def passed_over(items: QuerySet[RoundItem]) -> QuerySet[RoundItem]:
    """Those that someone has skipped in any round, or that all may have seen as gold, and that nobody holds."""
    own = Assignment.objects.filter(item=OuterRef("pk"))
    skipped = Assignment.objects.filter(item__solution=OuterRef("solution"), state=LeaseState.SKIPPED)
    doubtful = Q(Exists(skipped)) | Q(solution__gold__retired=False)
    return items.filter(doubtful, ~Exists(own.filter(state__in=HELD)))


def half_done(items: QuerySet[RoundItem]) -> QuerySet[RoundItem]:
    """Those that have some of the reviews of their overlap."""
    return items.filter(Exists(Assignment.objects.filter(item=OuterRef("pk"), state=LeaseState.SUBMITTED)))


def reported(project: Project) -> QuerySet[Solution]:
    return project.solutions.filter(problem__in=project.reports.filter(STOPS_PROBLEM).values("problem"))


def worth_a_second_try(project: Project) -> QuerySet[Solution]:
    """Those that just one person has given up on, where some annotator has not met them yet."""
    given_up = project.reviews.filter(source=Source.HUMAN, counts=True, finish_reason=FinishReason.GIVE_UP)
    again = given_up.filter(solution=OuterRef("solution")).exclude(pk=OuterRef("pk"))
    solution = OuterRef(OuterRef("solution"))
    reviewed = Review.objects.filter(
        solution=solution, annotator=OuterRef("user__username"), finish_reason__isnull=False
    )
    skipped = Assignment.objects.filter(item__solution=solution, annotator=OuterRef("user"), state=LeaseState.SKIPPED)
    someone_else = _annotators(project).filter(~Exists(reviewed), ~Exists(skipped))
    return project.solutions.filter(pk__in=given_up.filter(~Exists(again), Exists(someone_else)).values("solution"))


def people_at_work(project: Project) -> int:
    lately = project.reviews.filter(assignment__isnull=False, finished_at__gte=timezone.now() - timedelta(hours=1))
    return lately.values("user").distinct().count()


def seconds_spent(campaign: Campaign) -> float:
    reviews = campaign.project.reviews.filter(round__in=own_rounds(campaign).values("number"), assignment__isnull=False)
    return float(reviews.aggregate(spent=Sum("elapsed_ms", default=0))["spent"]) / 1000


def rounds_digest(project: Project) -> str:
    """Changes when a round is picked, paused or closed."""
    return " ".join(state[0] for state in project.rounds.order_by("number").values_list("state", flat=True))


def queue_digest(project: Project) -> str:
    """Changes with whatever a campaign waits on, other than labels."""
    live = live_items(project)
    counts = live.count(), passed_over(live).count(), project.reports.filter(STOPS_PROBLEM).count()
    return f"{counts} {_annotators(project).aggregate(Sum('user'))} {rounds_digest(project)}"


def _annotators(project: Project) -> QuerySet[Membership]:
    return project.memberships.filter(role=Role.ANNOTATOR, paused=False, excluded=False)
