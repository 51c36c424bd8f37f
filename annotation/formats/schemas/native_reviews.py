"""A review in the native format.

`ratings` runs along the review's path. A review that only rates the solution's own steps has anything more under
`details`; one with candidates or written steps has every label under `steps`.
Its earlier `versions` have the same form.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC
from functools import partial
from operator import attrgetter
from typing import Any

from annotation.core.labels import (
    VERSION_FIELDS,
    Label,
    Review,
    Version,
    by_position,
    plain_labels,
    rated_path,
    rates_own_steps_only,
)
from annotation.core.nouns import counted
from annotation.core.vocabulary import NEGATIVE, UNNAMED, FinishReason, Source
from annotation.formats import fields as as_
from annotation.formats.attributes import (
    LABEL_ATTRIBUTES,
    REVIEW_ATTRIBUTES,
    read_label_attributes,
    read_label_source,
    read_review_attributes,
)
from annotation.formats.fields import Fields
from annotation.formats.reviews import as_finish_reason, as_source, implied_finish

_LABEL_DETAILS = ("written", "chosen", "unsure", *LABEL_ATTRIBUTES, "source", "meta")
_REVIEW_DETAILS = ("binary", "quality_control", "screening", *REVIEW_ATTRIBUTES, "sent_back", "influenced", "meta")
_label_details = attrgetter(*_LABEL_DETAILS)
_ratings = as_.listing(as_.rating)


def read_review(fields: Fields, steps: Sequence[str]) -> Review:
    positions = fields.get("steps", _positions)
    if positions is None:
        ratings = fields.need("ratings", _ratings)
        labels = _detailed(fields, ratings)
    else:
        labels = [
            replace(label, position=position, candidate=candidate)
            for position, candidates in enumerate(positions)
            for candidate, label in enumerate(candidates)
        ]
        ratings = rated_path(labels, [""] * len(positions))[1]
        if fields.get("ratings", _ratings) not in (None, ratings):
            raise fields.error("ratings", f'differs from the path through "steps", {ratings}. Make them agree.')
    if not fields.has("finish_reason"):
        step_count = len(steps) if positions is None else len(ratings)
        finish: FinishReason | None = implied_finish(ratings, step_count, "ratings")
    else:
        finish = fields.get("finish_reason", as_finish_reason)
        # Reviews from PRM800K, known by their meta, are kept as that file had them.
        if positions is None and not fields.has("meta"):
            _check_finish(fields, finish, ratings, len(steps))
    return Review(
        annotator=fields.get("annotator", as_.text) or UNNAMED,
        source=fields.get("source", as_source) or Source.HUMAN,
        labels=labels,
        finish_reason=finish,
        finished_at=fields.get("finished_at", as_.moment),
        elapsed_ms=fields.get("elapsed_ms", as_.milliseconds),
        round=fields.get("round", as_.count),
        binary=bool(fields.get("binary", as_.flag)),
        quality_control=bool(fields.get("quality_control", as_.flag)),
        screening=bool(fields.get("screening", as_.flag)),
        **read_review_attributes(fields),
        revised_at=fields.get("revised_at", as_.moment),
        sent_back=fields.get("sent_back", as_.text) or "",
        influenced=bool(fields.get("influenced", as_.flag)),
        versions=fields.get("versions", as_.listing(as_.nested(partial(_read_version, steps=steps)))) or (),
        meta=_meta(fields),
    )


def _read_version(fields: Fields, steps: Sequence[str]) -> Version:
    review = read_review(fields, steps)
    return Version(**{name: getattr(review, name) for name in VERSION_FIELDS})


def _check_finish(fields: Fields, finish: FinishReason | None, ratings: list[int], step_count: int) -> None:
    if len(ratings) > step_count or finish is FinishReason.SOLUTION:
        implied_finish(ratings, step_count, "ratings")
    if finish is FinishReason.FOUND_ERROR and NEGATIVE not in ratings:
        raise fields.error("finish_reason", 'is found_error, but "ratings" has no -1. Correct one of the two.')


def _detailed(fields: Fields, ratings: list[int]) -> list[Label]:
    details = fields.get("details", _labels)
    if details is None:
        return plain_labels(ratings)
    if len(details) != len(ratings):
        raise fields.error(
            "details", f"has {counted(len(details), 'item')} for {counted(len(ratings), 'rating')}. Give one for each."
        )
    return [replace(label, position=position, rating=ratings[position]) for position, label in enumerate(details)]


def _read_label(fields: Fields) -> Label:
    return Label(
        position=0,
        rating=fields.get("rating", as_.rating),
        text=fields.get("text", as_.verbatim),
        written=bool(fields.get("written", as_.flag)),
        chosen=bool(fields.get("chosen", as_.flag)),
        unsure=bool(fields.get("unsure", as_.flag)),
        **read_label_attributes(fields),
        source=read_label_source(fields),
        elapsed_ms=fields.get("elapsed_ms", as_.milliseconds),
        active_ms=fields.get("active_ms", as_.milliseconds),
        meta=_meta(fields),
    )


def _meta(fields: Fields) -> dict[str, Any]:
    meta = fields.get("meta", as_.dictionary) or {}
    return fields.rest() | meta


_labels = as_.listing(as_.nested(_read_label))
_positions = as_.listing(as_.nested(lambda position: position.need("candidates", _labels)))


def write_review(review: Review, steps: Sequence[str]) -> dict[str, Any]:
    line: dict[str, Any] = {
        "annotator": review.annotator,
        "source": review.source,
        "ratings": rated_path(review.labels, steps)[1],
        "finish_reason": review.finish_reason,
    }
    if review.finished_at:
        line["finished_at"] = review.finished_at.astimezone(UTC)
    if review.revised_at:
        line["revised_at"] = review.revised_at.astimezone(UTC)
    line |= _set_fields(review, ("elapsed_ms", "round"), _REVIEW_DETAILS)
    if not rates_own_steps_only(review.labels):
        positions = by_position(review.labels)
        line["steps"] = [{"candidates": [_candidate(label) for label in candidates]} for candidates in positions]
    elif any(details := [_details(label) for label in review.labels]):
        line["details"] = details
    if review.versions:
        line["versions"] = [_write_version(version, steps) for version in review.versions]
    return line


def _write_version(version: Version, steps: Sequence[str]) -> dict[str, Any]:
    line = write_review(Review("", **{name: getattr(version, name) for name in VERSION_FIELDS}), steps)
    del line["annotator"]
    return line


def _candidate(label: Label) -> dict[str, Any]:
    return _set_fields(label, ("text",), ()) | {"rating": label.rating} | _details(label)


def _details(label: Label) -> dict[str, Any]:
    details: dict[str, Any] = {} if label.elapsed_ms is None else {"elapsed_ms": label.elapsed_ms}
    if label.active_ms is not None:
        details["active_ms"] = label.active_ms
    return details | _set_fields(label, (), _LABEL_DETAILS) if any(_label_details(label)) else details


def _set_fields(item: Label | Review, unless_none: Sequence[str], unless_empty: Sequence[str]) -> dict[str, Any]:
    given = {name: value for name in unless_none if (value := getattr(item, name)) is not None}
    return given | {name: value for name in unless_empty if (value := getattr(item, name))}
