"""What the autopilot goes by."""

from django.db.models import Max, Q, QuerySet, Sum

from annotation.core.autopilot import Action, Situation
from annotation.core.selection import AT_RANDOM
from annotation.core.words import Source, Split
from annotation.models import Assignment, Project, RewardModel, Round, RoundItem
from annotation.models.autopilot import Autopilot
from annotation.models.rounds import WAITING, LeaseState, RoundState
from annotation.reports.round_status import round_statuses


def situation_of(pilot: Autopilot) -> Situation:
    project = pilot.project
    # The queue before the reviews: the review that empties the one is then always counted among the others.
    queued = _queued(project)
    rounds = round_statuses(project, list(own_rounds(project).values_list("number", flat=True)))
    return Situation(
        policy=pilot.policy,
        queued=queued,
        new_reviews=max(review_count(project) - pilot.reviews_at_training, 0),
        spent=sum(status.wanted for status in rounds),
        paused_round=next((status.number for status in rounds if status.paused), None),
        exhausted=bool(pilot.exhausted_at) and pilot.exhausted_at == pool_mark(project),
    )


def own_rounds(project: Project) -> QuerySet[Round]:
    return project.rounds.filter(decisions__action=Action.PICKED)


def picked_by(*models: RewardModel) -> QuerySet[RoundItem, int]:
    """The ids of the solutions that went into a round because of these models' scores."""
    by_them = Q(round__model__in=models) | Q(round__plan__rival__in=[model.name for model in models])
    items = RoundItem.objects.filter(by_them, round__project=models[0].project_id)
    return items.exclude(reason__in=AT_RANDOM).values_list("solution", flat=True)


def review_count(project: Project) -> int:
    """Reviews that are set aside later stay counted, so that the number never falls."""
    finished = project.reviews.filter(source=Source.HUMAN, finish_reason__isnull=False)
    return finished.filter(quality_control=False, screening=False, solution__problem__split=Split.TRAIN).count()


def pool_mark(project: Project) -> str:
    """Changes when solutions arrive, or a closed round gives some back."""
    last = project.solutions.aggregate(last=Max("position"))["last"]
    return f"{last} {RoundItem.objects.filter(round__project=project).exclude(round__state=RoundState.CLOSED).count()}"


def _queued(project: Project) -> int:
    items = RoundItem.objects.filter(round__project=project, round__state=RoundState.OPEN)
    # Free places before held ones, so that a place which is taken meanwhile counts twice and is not missed.
    free: int = items.filter(WAITING).aggregate(places=Sum("free_places", default=0))["places"]
    held = Assignment.objects.filter(project=project, state=LeaseState.OPEN, item__round__state=RoundState.OPEN)
    return free + held.count()
