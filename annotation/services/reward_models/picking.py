"""Reads how the labelled solutions were picked, for `annotation.core.skew`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.db.models import Count, Exists, Min, OuterRef, Q

from annotation.core.selection import AT_RANDOM
from annotation.core.skew import BY_SCORE, GRADED, Correction, Draw, Peer, correct_skew, match_mix, mostly_sound
from annotation.core.vocabulary import Outcome, SourceFilter, Split
from annotation.db.batches import among
from annotation.db.planner import reading_everything
from annotation.models import GoldItem, Project, Report, Review, RoundItem, Score
from annotation.models.problem_reports import STOPS_PROBLEM
from annotation.queries.records import Scope
from annotation.queries.verdicts import first_errors


def correction_for(project: Project, source: SourceFilter, *, stand_ins: bool) -> Correction:
    pool = project.solutions.filter(problem__split=Split.TRAIN)
    reviews = Scope(source=source).reviews(project).filter(counts=True)
    labelled = pool.filter(Exists(reviews.filter(solution=OuterRef("pk"))))
    items = RoundItem.objects.filter(round__project=project, reason__in=[*BY_SCORE, *AT_RANDOM], solution__in=labelled)
    with reading_everything():
        outcomes = dict(labelled.values_list("pk", "outcome"))
        mix = dict(pool.order_by().values_list("outcome").annotate(Count("pk")))
        rows = items.order_by("round").values_list("solution", "round", "round__model", "reason")
        # No round picks what has been reviewed, so a solution's last round is the one that had it labelled.
        last = {solution: (round_, model, reason) for solution, round_, model, reason in rows}
    rounds = defaultdict(set)
    for solution, (round_, model, reason) in last.items():
        if reason in BY_SCORE:
            rounds[round_, model].add(solution)
    draws = [Draw(picks, _peers(project, model, picks, outcomes)) for (_, model), picks in sorted(rounds.items())]
    if stand_ins and draws:
        errors = first_errors(labelled.filter(outcome=Outcome.CORRECT), source)
        stand_ins = mostly_sound([error is not None for error in errors.values()])
    unrecorded = {pk: outcome for pk, outcome in outcomes.items() if pk not in last}
    return correct_skew(outcomes.keys(), draws, presume=stand_ins, weights=match_mix(mix, unrecorded))


def _peers(project: Project, model: int, picks: set[int], outcomes: Mapping[int, str]) -> Iterator[Peer]:
    scores = Score.objects.filter(model=model)
    wrong = [pk for pk in picks if outcomes.get(pk) == Outcome.WRONG]
    if (lowest := scores.filter(solution__in=among(wrong)).aggregate(key=Min("sort_key"))["key"]) is None:
        return
    peers = project.solutions.filter(
        pk__in=scores.filter(sort_key__gte=lowest).values("solution"),
        problem__split=Split.TRAIN,
        outcome__in=GRADED,
        step_count__gt=0,
    )
    # Any review rules a stand-in out, even one that is not learnt from. A bad problem's reference answer may be wrong.
    spare = Q(
        ~Exists(Review.objects.filter(solution=OuterRef("pk"))),
        ~Exists(GoldItem.objects.filter(solution=OuterRef("pk"))),
        ~Exists(Report.objects.filter(STOPS_PROBLEM, problem=OuterRef("problem"))),
    )
    # The native id is a hash, so its order is fair, and the same on every installation.
    rows = peers.annotate(spare=spare).order_by("digest").values_list("pk", "outcome", "spare")
    with reading_everything():
        found = list(rows)
    yield from map(Peer._make, found)
