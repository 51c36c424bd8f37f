"""Pieces of a record that several readers build in the same way."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from annotation.core.labels import Review, plain_labels
from annotation.core.limits import MAX_LINES, MAX_STEPS
from annotation.core.nouns import counted
from annotation.core.records import Occurrence, Problem, Record, solution_id
from annotation.core.vocabulary import NEGATIVE, POSITIVE, FinishReason, Outcome, Source, Split
from annotation.formats.fields import BadField, Fields, anything, fold, text, texts, word
from annotation.formats.reader import Context
from annotation.formats.values import BadRecord
from annotation.grading.steps import poor_cuts, split_steps, split_to_count

# Looking for poor cuts costs more than all the rest of reading, and a sample tells whether to resplit.
CUTS_CHECKED = 2_000
# The habit of a file that scores every line, or each solution as a whole, whatever its paragraphs.
LOOSE_CUTS = "loose cuts"

_SPLITS = {"train": Split.TRAIN, "training": Split.TRAIN, "test": Split.TEST, "testing": Split.TEST}
_HELD_OUT = {"validation", "valid", "val", "dev", "eval", "evaluation", "holdout", "hold_out", "heldout", "held_out"}

label_source = word(Source)
finish_reason = word(FinishReason)
outcome = word(Outcome)


def verdict(correct: bool | None) -> Outcome | None:
    return None if correct is None else Outcome.CORRECT if correct else Outcome.WRONG


def read_split(fields: Fields, context: Context) -> Split | None:
    """Other people's `split` may name a subset such as "gsm8k", which stays an extra field."""
    given = fields.peek("split")
    if given is None:
        return None
    name = fold(str(given)).strip(".")
    if name in _HELD_OUT:
        context.notes["Read the validation or held-out split of {records} as test."] += 1
        return Split.TEST
    if name in _SPLITS:
        fields.skip("split")
    else:
        context.notes['The "split" of {records} is neither train nor test, so it is only kept as an extra field.'] += 1
    return _SPLITS.get(name)


def read_source(fields: Fields, default: Source) -> Source:
    """Other people's `source` may name a dataset, which stays an extra field."""
    if fold(str(fields.peek("source"))) in tuple(Source):
        return fields.need("source", label_source)
    return default


def read_id(fields: Fields, problem: str, steps: Sequence[str] | None) -> Any:
    """The user's own id. Ours follows from the text, so it is not kept."""
    given = fields.get("id", anything)
    is_ours = isinstance(given, str) and len(given) == 64 and given == solution_id(problem, steps or [])
    return None if is_ours else given


def need_steps(fields: Fields, name: str) -> list[str]:
    steps = fields.need(name, texts)
    if not steps:
        raise fields.error(name, "is empty. Give the solution at least one step, or remove the record.")
    return steps


def one_solution(
    fields: Fields, context: Context, problem: Problem, steps: Sequence[str], *, external_id: Any = None
) -> Record:
    """Takes the usual extras, and keeps every field not yet read as the occurrence's meta. So call it last."""
    problem.answer = problem.answer or fields.get("answer", text)
    problem.split = read_split(fields, context)
    external_id = read_id(fields, problem.text, steps) if external_id is None else external_id
    generator = fields.get("generator", text) or ""
    return Record(problem, steps, [Occurrence(external_id, generator, fields.rest())])


def implied_finish(ratings: Sequence[int], step_count: int, field: str) -> FinishReason:
    if len(ratings) > step_count or (len(ratings) < step_count and NEGATIVE not in ratings):
        raise BadField(
            f"has {counted(len(ratings), 'label')} for {counted(step_count, 'step')}. "
            "Give one for each step, or stop at a negative one.",
            field,
        )
    return FinishReason.FOUND_ERROR if NEGATIVE in ratings else FinishReason.SOLUTION


def plain_review(
    annotator: str, source: Source, ratings: Sequence[int], step_count: int, *, field: str, binary: bool = True
) -> Review:
    return Review(annotator, source, plain_labels(ratings), implied_finish(ratings, step_count, field), binary=binary)


def ratings_to_error(error: int | None, step_count: int, *, field: str, first: int = 0) -> list[int]:
    """Ratings for a file that gives only the first wrong step, counted from `first`. None means no error."""
    if error is None:
        return [POSITIVE] * step_count
    if not 0 <= error - first < step_count:
        last = step_count - 1 + first
        raise BadField(
            f"is {error}, but the steps run from {first} to {last}. Correct it, or remove the record.", field
        )
    return [POSITIVE] * (error - first) + [NEGATIVE]


def cut(solution: str, context: Context, *, count: int | None = None, field: str = "") -> list[str]:
    """Splits text into steps. `count` is the number of scores or labels under `field`, which then fix the cuts."""
    rule = context.options.split_rule
    check_lines(solution, rule)
    if count is None:
        return split_steps(solution, rule)
    if rule != "auto" and len(steps := split_steps(solution, rule)) == count:
        return steps
    fitted = split_to_count(solution, count)
    if fitted and (rule != "auto" or LOOSE_CUTS in context.habits or not is_loose_cut(solution, fitted)):
        return fitted
    steps = split_steps(solution, rule)
    if len(steps) != count:
        raise BadField(
            f"has {counted(count, 'value')}, but the solution splits into {counted(len(steps), 'step')}. "
            "Give one for each step, or choose the rule that splits the steps as they were scored.",
            field,
        )
    return steps


def check_lines(solution: str, rule: str) -> None:
    """Millions of pieces would take minutes and gigabytes to cut, only to be refused as too many steps."""
    if len(solution) > MAX_LINES and max(map(solution.count, ("\n", "\r", "think>", rule))) > MAX_LINES:
        raise BadRecord(
            f"the solution has more lines or separators than the limit of {MAX_LINES:,}. "
            f"Give it as a list of at most {MAX_STEPS:,} steps."
        )


def is_loose_cut(solution: str, pieces: Sequence[str]) -> bool:
    """Whether the pieces ignore the text's own paragraphs. A wrong count can fit such a cut by chance."""
    text = solution.replace("\r\n", "\n")
    paragraphs, inner = text.split("\n\n"), text.strip().split("\n\n")
    counts = (len(paragraphs), len(inner), sum(bool(piece.strip()) for piece in paragraphs))
    return len(inner) > 1 and len(pieces) not in counts


def mend_cuts(record: Record, context: Context) -> Record:
    """For steps that the file cut itself: counts poor cuts, and with `resplit` cuts them anew."""
    options = context.options
    if not record.steps or len(record.steps) > MAX_STEPS:
        return record
    if record.reviews:
        if options.resplit:
            context.notes["Kept the cuts of {solutions}, because labels depend on them."] += 1
        return record
    if not options.resplit:
        _count_poor_cuts(record.steps, context)
        return record
    if options.split_rule == "auto" and not poor_cuts(record.steps):
        return record
    steps = split_steps("\n\n".join(record.steps), options.split_rule)
    if steps != record.steps:
        check_step_scores(record)
        context.notes["Cut {solutions} anew. Each keeps its total score, and loses its step scores."] += 1
        record.steps = steps
        for occurrence in record.occurrences:
            scores = occurrence.scores.items()
            occurrence.scores = {name: replace(score, steps=None, classes=None) for name, score in scores}
    return record


def _count_poor_cuts(steps: Sequence[str], context: Context) -> None:
    context.cuts_seen += 1
    if context.cuts_seen <= CUTS_CHECKED:
        for fault in sorted(poor_cuts(steps)):
            context.notes[f"The file's own cuts leave {fault} in {{solutions}}. The resplit option mends that."] += 1
    elif context.cuts_seen == CUTS_CHECKED + 1 and any("resplit" in note for note in context.notes):
        context.notes[f"Poor cuts were counted in the first {CUTS_CHECKED:,} solutions only."] += 1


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


def pool(
    problem: Problem, solutions: list[Record], fields: Fields, context: Context, *, id_field: str = "id"
) -> list[Record]:
    """Finishes a row that holds several solutions: each gets the row's id, generator and extra fields."""
    problem.split = read_split(fields, context)
    external_id, generator = fields.get(id_field, anything), fields.get("generator", text) or ""
    meta = fields.rest()
    for record in solutions:
        # It is a sample all the same, and best-of-N would be too high without it.
        if not any(step.strip() for step in record.steps or []):
            context.notes["Kept {solutions} with no text, to count as giving no answer."] += 1
            record.steps, record.final_answer = [], None
            record.occurrences = [replace(occurrence, scores={}) for occurrence in record.occurrences]
        for occurrence in record.occurrences:
            occurrence.external_id = external_id
            occurrence.generator = occurrence.generator or generator
            occurrence.meta = meta | occurrence.meta
    return solutions or [Record(replace(problem, external_id=external_id, meta=meta))]


def check_parallel(fields: Fields, solutions: Sequence[Any], **lists: Sequence[Any] | None) -> None:
    for name, values in lists.items():
        if values is not None and len(values) != len(solutions):
            raise fields.error(
                name,
                f"has {counted(len(values), 'value')} for {counted(len(solutions), 'solution')}. Give one for each.",
            )
