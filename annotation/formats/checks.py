"""What holds for every record that a reader yields, whatever its format."""

from collections.abc import Sequence

from annotation.core.labels import Label, Review, by_position, plain_ratings
from annotation.core.limits import MAX_STEP_BYTES, MAX_STEPS
from annotation.core.nouns import counted
from annotation.core.records import Record
from annotation.core.vocabulary import ModelKind
from annotation.formats.values import BadRecord

MAX_MODEL_NAME = 100
MAX_ANNOTATOR_NAME = 150
MAX_CANDIDATES = 1_000


def check_record(record: Record, kinds: dict[str, ModelKind]) -> None:
    """`kinds` remembers each model's kind from the file's earlier records."""
    if record.steps is None:
        return
    check_step_count(len(record.steps))
    if record.steps and not any(step.strip() for step in record.steps):
        raise BadRecord('"steps" holds only blank text. Give the solution at least one step, or remove the record.')
    _check_sizes(record.steps)
    check_step_scores(record)
    for occurrence in record.occurrences:
        for name, score in occurrence.scores.items():
            if not name.strip() or len(name) > MAX_MODEL_NAME:
                raise BadRecord(f'"scores" needs model names of 1 to {MAX_MODEL_NAME} characters. Rename the model.')
            if kinds.setdefault(name, score.kind) is not score.kind:
                raise BadRecord(f'"scores" uses "{name}" for both a PRM and an ORM. Give them different names.')
    for review in record.reviews:
        _check_review(review, len(record.steps))


def check_step_count(steps: int) -> None:
    if steps > MAX_STEPS:
        raise BadRecord(f'"steps" has {steps:,} steps, over the limit of {MAX_STEPS:,}. Split it more coarsely.')


def _check_sizes(steps: Sequence[str]) -> None:
    # A character takes at most four bytes.
    if max(map(len, steps), default=0) * 4 > MAX_STEP_BYTES:
        largest = max(len(step.encode()) for step in steps)
        if largest > MAX_STEP_BYTES:
            limit = MAX_STEP_BYTES // 1024
            raise BadRecord(f'"steps" has a step of {largest:,} bytes, over the limit of {limit} KB. Split that step.')


def _check_review(review: Review, step_count: int) -> None:
    if len(review.annotator) > MAX_ANNOTATOR_NAME:
        raise BadRecord(f'"annotator" is longer than {MAX_ANNOTATOR_NAME} characters. Shorten the name.')
    if len(review.labels) <= step_count and plain_ratings(review.labels):
        return
    positions = by_position(review.labels)
    check_step_count(len(positions))
    _check_sizes([label.text for label in review.labels if label.text])
    for position, candidates in enumerate(positions):
        if fault := _fault(candidates, position, step_count):
            raise BadRecord(f'the labels of "{review.annotator}" do not fit at step {position + 1}: {fault}.')


def _fault(candidates: Sequence[Label], position: int, step_count: int) -> str:
    first = candidates[0]
    if first.position != position:
        return "it has no label, but a later step has. Label the steps in order"
    if first.text is None and position >= step_count:
        return f"the solution has only {counted(step_count, 'step')}. Give at most one label for each"
    if first.text is None and first.written:
        return "a written step has no text. Give its text"
    if len(candidates) == 1:
        return ""
    if len(candidates) > MAX_CANDIDATES:
        return f"it has more than {MAX_CANDIDATES:,} candidates. Keep fewer"
    if any(label.text is None for label in candidates[1:]):
        return "only the first candidate may be the solution's own step. Give the others a text"
    if any(label.written for label in candidates[:-1]):
        return "a written step must be the last candidate. Keep one, at the end"
    if sum(label.chosen for label in candidates) > 1:
        return "several candidates are chosen. Choose one"
    return ""


def check_step_scores(record: Record) -> None:
    step_count = len(record.steps or [])
    for occurrence in record.occurrences:
        for name, score in occurrence.scores.items():
            if score.steps is not None and len(score.steps) != step_count:
                raise BadRecord(
                    f'"scores" of the model "{name}" has {counted(len(score.steps), "step score")} '
                    f"for {counted(step_count, 'step')}. "
                    "Give one for each step."
                )
