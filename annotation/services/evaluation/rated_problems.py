"""The train problems that experiments learn from, rated by the project's labels or by a teacher."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Q

from annotation.core.errors import InvalidInput
from annotation.core.model_labels import NEGATIVE_ABOVE, teacher_ratings
from annotation.core.nouns import counted
from annotation.core.progress import Progress
from annotation.core.vocabulary import ModelKind, SourceFilter, Split
from annotation.ml.experiments.problems import KnownProblem, ratings_until
from annotation.models import Project, RewardModel
from annotation.queries.records import Scope
from annotation.queries.verdicts import first_errors, scores_of
from annotation.services.evaluation.inputs import whose_labels
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.queries.problems import Limits, ProblemSample, draw_problems, solution_ids
from annotation.services.reward_models.catalogue import find_model
from annotation.services.reward_models.scoring import score_missing


@dataclass(frozen=True, slots=True)
class RatedProblems:
    # Each has at least one rated solution.
    problems: list[KnownProblem]
    teacher: RewardModel | None
    # Where the ratings came from, in words.
    whose: str
    notes: list[str]


def rated_problems(project: Project, options: EvaluationOptions, limits: Limits, progress: Progress) -> RatedProblems:
    progress(0, "Reading the solutions")
    teacher = find_model(project, options.teacher) if options.teacher else None
    if teacher and teacher.kind != ModelKind.PRM:
        raise InvalidInput(f'"{teacher}" is an ORM, which rates no steps. Name a PRM as the teacher.')
    pool = project.solutions.filter(problem__split=Split.TRAIN)
    source = SourceFilter(project.label_source)
    if teacher is None:
        wanted = Q(Exists(Scope(source=source).reviews(project).filter(solution=OuterRef("pk"))))
    elif teacher.backend:
        wanted = Q(step_count__gt=0)
    else:
        wanted = Q(Exists(teacher.scores.filter(solution=OuterRef("pk"), steps__isnull=False)))
    drawn = draw_problems(pool, wanted, limits, options.seed)
    ids = solution_ids(drawn.problems)

    if teacher:
        if teacher.backend:
            score_missing(teacher, progress, pool.filter(pk__in=ids))
        doubt = NEGATIVE_ABOVE if options.threshold is None else round(1 - options.threshold, 9)
        scores = scores_of(teacher, ids)
        ratings = {pk: teacher_ratings(score.steps, None, doubt) for pk, score in scores.items() if score.steps}
        whose = f'labels made by the teacher "{teacher}" (a step that scores below {1 - doubt:.3g} is negative)'
    else:
        lengths = dict(pool.filter(pk__in=ids).values_list("pk", "step_count"))
        found = first_errors(pool.filter(pk__in=ids), source)
        ratings = {pk: ratings_until(error, lengths[pk]) for pk, error in found.items()}
        whose = whose_labels(project)
    problems = [_with_ratings(problem, ratings) for problem in drawn.problems]
    rated = [problem for problem in problems if any(known.ratings for known in problem.known)]
    notes = sample_notes(drawn, limits, Split.TRAIN)
    if open_ := drawn.taken - len(ratings):
        why = "the teacher gave no step scores" if teacher else "their reviews are tied, incomplete or do not count"
        notes.append(f"Solutions left out because {why}: {open_:,}.")
    return RatedProblems(rated, teacher, whose, notes)


def sample_notes(drawn: ProblemSample, limits: Limits, split: Split) -> list[str]:
    if drawn.taken == drawn.available:
        return []
    return [
        f"To bound the work, {drawn.taken:,} of {drawn.available:,} {split} solutions were drawn by the seed: "
        f"{counted(len(drawn.problems), 'problem')}, with at most "
        f"{counted(limits.per_problem, 'distinct solution')} each."
    ]


def _with_ratings(problem: KnownProblem, ratings: Mapping[int, Sequence[int]]) -> KnownProblem:
    return replace(problem, known=[replace(known, ratings=ratings.get(known.id, ())) for known in problem.known])
