"""The reviews that can be compared with each other."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from django.db import connection

from annotation.core.agreement import Opinion
from annotation.core.assist import CAMPAIGN, PANEL
from annotation.core.consensus import Rank
from annotation.core.labels import by_author, first_error, independent_version, leaves_the_solution
from annotation.core.vocabulary import COMPLETE, UNNAMED, FinishReason, Source
from annotation.models import Project
from annotation.queries.labels import load_reviews

_RANK = f"""CASE WHEN source = 'human' THEN CASE WHEN mixed THEN {Rank.MIXED} ELSE {Rank.PERSON} END
    WHEN annotator = '{PANEL}' AND meta ? '{CAMPAIGN}' THEN {Rank.PANEL} ELSE {Rank.MODEL} END"""
# All of the panel's reviews are one voice.
_PERSON = f"""rank >= {Rank.PANEL}, CASE WHEN rank <> {Rank.PANEL} THEN annotator END COLLATE "C",
    CASE WHEN rank <> {Rank.PANEL} AND annotator IN ('', '{UNNAMED}') THEN id END"""
# Of the reviews that `{which}` picks, each person's one say on a solution's own steps, as `core.consensus` takes it:
# their last complete review, or else the last that they gave up.
_SAYS = f"""
    SELECT DISTINCT ON (solution_id, {_PERSON})
        id, solution_id, annotator, round, first_error, finish_reason <> 'give_up' AS complete, "binary", mixed, rank
    FROM annotation_review review, LATERAL (SELECT {_RANK} AS rank) ranked
    WHERE project_id = %(project)s AND counts AND NOT adjudicated AND finish_reason <> 'bad_problem' AND {{which}}
        AND on_own_steps
    ORDER BY solution_id, {_PERSON}, complete DESC, rank, id DESC
"""
# Those that no complete review outranks. `rivals` is how many they are.
VOICES = f"""
    SELECT *, count(*) OVER (PARTITION BY solution_id) AS rivals FROM (
        SELECT *, min(rank) FILTER (WHERE complete) OVER (PARTITION BY solution_id) AS best FROM ({_SAYS}) says
    ) latest WHERE rank <= coalesce(best, rank)
"""

_OVERLAPPING = """
    source = 'human' AND NOT influenced AND NOT assisted AND solution_id IN (
        SELECT solution_id FROM annotation_review WHERE project_id = %(project)s AND counts AND source = 'human'
        GROUP BY solution_id HAVING count(*) > 1
    ) IS TRUE
"""
_OPINIONS = f"""
    SELECT solution_id, annotator, round, ARRAY(
        SELECT CASE WHEN NOT carried AND source IS NULL THEN rating END FROM annotation_label
        WHERE review_id = voice.id AND text IS NULL AND position <= coalesce(voice.first_error, position)
        ORDER BY position
    ), first_error, complete AND NOT mixed, "binary"
    FROM ({_SAYS.format(which=_OVERLAPPING)}) voice ORDER BY solution_id, id
"""


def opinions(project: Project) -> list[Opinion]:
    """What people said independently of the solutions that more than one of them reviewed."""
    with connection.cursor() as cursor:
        cursor.execute(_OPINIONS, {"project": project.pk})
        found = [Opinion(*row) for row in cursor.fetchall()]
    heard = {(opinion.solution, opinion.annotator) for opinion in found if opinion.annotator not in ("", UNNAMED)}
    found += (opinion for opinion in _before_influence(project) if (opinion.solution, opinion.annotator) not in heard)
    voices = Counter(opinion.solution for opinion in found)
    return sorted((opinion for opinion in found if voices[opinion.solution] > 1), key=attrgetter("solution"))


def _before_influence(project: Project) -> Iterator[Opinion]:
    """As `_OPINIONS`, from an earlier version of each review that has been changed with someone else's say in it."""
    influenced = project.reviews.filter(influenced=True, counts=True, adjudicated=False, assisted=False)
    for solution, review in load_reviews(influenced):
        said = independent_version(review)
        if said is None or said.source is not Source.HUMAN or said.finish_reason == FinishReason.BAD_PROBLEM:
            continue
        if not leaves_the_solution(said.labels):
            error = first_error(by_author(said.labels))
            own = [
                None if label.carried or label.source else label.rating for label in said.labels if label.text is None
            ]
            complete = said.finish_reason in COMPLETE and not any(label.source for label in said.labels)
            ratings = own if error is None else own[: error + 1]
            yield Opinion(solution, review.annotator, review.round, ratings, error, complete, review.binary)
