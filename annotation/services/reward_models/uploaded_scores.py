"""Takes scores that were computed elsewhere, keyed by each solution's native id."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from django.db import transaction

from annotation.core.errors import InvalidInput
from annotation.core.nouns import counted
from annotation.core.progress import Progress
from annotation.core.scores import Score
from annotation.core.vocabulary import ModelKind, Role
from annotation.formats import fields as as_
from annotation.formats.fields import Fields
from annotation.formats.files import read_rows
from annotation.formats.files.rows import Row, Source, cleaned_row
from annotation.formats.values import BadRecord
from annotation.models import Project, RewardModel
from annotation.services.access import Actor, get_project
from annotation.services.reward_models.catalogue import check_new_model, save_new_model
from annotation.services.reward_models.score_store import Scored, store_scores

_ROWS_AT_ONCE = 2000
# Half precision, or two decimals, leave a row's sum this far from 1.
_ROUNDING = 0.02


def rows_of_file(source: Source, progress: Progress) -> Iterator[Row]:
    for row in read_rows(source):
        progress(source.share_read, "Reading the scores")
        row.place = f"{source.name}, {row.place}"
        yield row


def rows_of_list(items: Iterable[Mapping[str, Any]]) -> Iterator[Row]:
    return (cleaned_row(f"scores[{index}]", dict(item)) for index, item in enumerate(items))


@transaction.atomic
def take_scores(*, actor: Actor, slug: str, name: str, rows: Iterable[Row], kind: ModelKind | None = None) -> Scored:
    """All of them or none. The model is made if it is new: a PRM if the first row has step scores, unless told."""
    model = receiving_model(get_project(actor=actor, slug=slug, need=Role.ADMIN), name, kind)
    read = map(_read, rows)
    if (first := next(read, None)) is None:
        raise InvalidInput('There are no scores to take. Give one record a solution, with its "id".')
    if model.pk is None:
        model.kind = kind or first[2].kind
        save_new_model(model, actor)
    remaining = chain([first], read)
    sent = added = 0
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        solutions = model.project.solutions.filter(digest__in=[digest for _, digest, _ in batch])
        known = {digest: (pk, count) for digest, pk, count in solutions.values_list("digest", "pk", "step_count")}
        scores: dict[int, Score] = {}
        for place, digest, score in batch:
            if digest not in known:
                raise InvalidInput(
                    f'{place}: no solution of the project "{slug}" has the id {as_.show(digest)}. '
                    'Use the "id" of the native export.'
                )
            pk, step_count = known[digest]
            scores.setdefault(pk, _fitted(place, score, model, step_count))
        sent += len(batch)
        added += store_scores(model, scores.items())
    return {"model": name, "scored": added, "repeated": sent - added}


def receiving_model(project: Project, name: str, kind: ModelKind | None) -> RewardModel:
    """Unsaved if it is new."""
    model = project.reward_models.filter(name=name).first()
    if model is None:
        model = RewardModel(project=project, name=name, kind=kind or ModelKind.PRM)
        check_new_model(model)
    elif not model.is_imported:
        raise InvalidInput(f'The model "{name}" computes its own scores. Give these another name.')
    elif kind and kind != model.kind:
        raise InvalidInput(f'The model "{name}" is of the kind {model.kind}. Give these scores another name.')
    return model


def _read(row: Row) -> tuple[str, str, Score]:
    fields = Fields(row.value)
    try:
        if row.fault:
            raise BadRecord(row.fault)
        # REST calls the native id "solution".
        digest = fields.need("solution" if fields.has("solution") and not fields.has("id") else "id", as_.text)
        return row.place, digest.strip().lower(), _score(fields)
    except BadRecord as error:
        raise InvalidInput(f"{row.place}: {error}") from None


def _score(fields: Fields) -> Score:
    if (classes := fields.get("classes", as_.listing(as_.probabilities))) is not None:
        if any(len(three) != 3 or abs(sum(three) - 1) > _ROUNDING for three in classes):
            raise fields.error(
                "classes", "needs [negative, neutral, positive] for each step, adding up to 1. Correct it."
            )
        return Score.from_classes(classes)
    if (steps := fields.get("step_scores", as_.probabilities)) is not None:
        return Score.from_steps(steps)
    if (total := fields.get("score", as_.number)) is None:
        raise BadRecord('the record has no score. Give "step_scores", "classes" or "score".')
    return Score(ModelKind.ORM, total)


def _fitted(place: str, score: Score, model: RewardModel, step_count: int) -> Score:
    if score.steps is None:
        if model.kind == ModelKind.PRM and not 0 <= score.solution <= 1:
            raise InvalidInput(f'{place}: "score" is {score.solution}, but a PRM\'s runs from 0 to 1. Correct it.')
        return Score(ModelKind(model.kind), score.solution)
    if model.kind == ModelKind.ORM:
        raise InvalidInput(f'{place}: "{model}" is an ORM, which has no step scores. Give "score" alone.')
    if len(score.steps) != step_count:
        raise InvalidInput(
            f"{place}: there {'is' if len(score.steps) == 1 else 'are'} {counted(len(score.steps), 'step score')} "
            f"for a solution of {counted(step_count, 'step')}. "
            "Score the steps as they were exported, without cutting them anew."
        )
    return score
