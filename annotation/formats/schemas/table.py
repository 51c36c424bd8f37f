"""Anyone's own records: one problem a row, with columns recognised by name or mapped by the user."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from annotation.core.labels import Review
from annotation.core.records import Occurrence, Problem, Record
from annotation.core.scores import IMPORTED_ORM, IMPORTED_PRM, Score
from annotation.core.vocabulary import NEGATIVE, UNNAMED, ModelKind, Outcome, Source
from annotation.formats import fields as as_
from annotation.formats.columns import find_column, recognise
from annotation.formats.fields import BadField, Fields
from annotation.formats.reader import Context, Reader
from annotation.formats.reviews import plain_review, ratings_to_error, read_source
from annotation.formats.schemas import chat
from annotation.formats.schemas.step_labels import ZERO_IS_NEUTRAL, read_ratings, shows_three_ratings
from annotation.formats.solutions import check_parallel, outcome_from_flag, pool_records, read_split, solution_record
from annotation.formats.splitting import check_or_resplit, split_solution

T = TypeVar("T")
# Gives the labels of a format that keeps them outside the row, from the steps and the text that they were cut from.
ReadReviews = Callable[[Sequence[str], str], list[Review]]

_STEP_COLUMN = re.compile(r"step_?(\d{1,4})")
_NO_VALUE = re.compile(r"nan|#?n/a|#(?:div/0|null|num|ref|value)!|#name\?", re.IGNORECASE)
_WORKED_ANSWER = re.compile(r"\n####[ \t]*(\S(?:.*\S)?)\s*\Z")
_VERDICTS = {"right": Outcome.CORRECT, "incorrect": Outcome.WRONG} | {outcome.value: outcome for outcome in Outcome}
LABEL_FIELDS = ("ratings", "first_error", "first_error_step")


def no_such_column(field: str, column: str, columns: Sequence[str]) -> str:
    return f'there is no column "{column}" to read as {field}. Map it to one of: {_listed(columns)}.'


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(map(as_.show, columns[:30])) + (", ..." if len(columns) > 30 else "")


def prepare(sample: Sequence[Fields], context: Context) -> None:
    context.columns += dict.fromkeys(
        f"{key}.{inner}"
        for row in sample
        for key, value in row.data.items()
        if isinstance(value, dict)
        for inner in value
    )
    columns = context.columns
    given = {
        field: column and (find_column(column, columns) or column) for field, column in context.options.mapping.items()
    }
    mapping = recognise(columns, given)

    def values(column: str) -> list[Any]:
        return [as_.unpacked(value) for row in sample if (value := _cell(row.data, column)) is not None]

    _recognise_by_value(mapping, columns, values)
    for field in ("annotator", "source"):
        if field not in given and not any(mapping.get(name) for name in LABEL_FIELDS):
            mapping.pop(field, None)
    context.mapping = {field: column for field, column in mapping.items() if column}
    if "ratings" in context.mapping and shows_three_ratings(mapping["ratings"], values(mapping["ratings"])):
        context.conventions.add(ZERO_IS_NEUTRAL)
    context.incomplete = _missing(mapping, context, values)


def _recognise_by_value(mapping: dict[str, str], columns: Sequence[str], values: Callable[[str], list[Any]]) -> None:
    """Settles the names that mean different things in different files."""
    has_many = any(_is_many(value) for value in values(mapping.get("solution", ""))) and "steps" not in mapping
    for name in ("labels", "label", "scores", "rewards"):
        column = find_column(name, columns)
        if not column or column in mapping.values() or not (cells := values(column)):
            continue
        if name.startswith("label"):
            if all(isinstance(cell, list) for cell in cells):
                mapping.setdefault("correct" if has_many else "ratings", column)
            elif all(str(cell).strip().lower() in ("true", "false") for cell in cells):
                mapping.setdefault("correct", column)
        elif all(isinstance(cell, list) for cell in cells):
            is_flat = not any(isinstance(item, list) for cell in cells for item in cell)
            mapping.setdefault("score" if has_many and is_flat else "step_scores", column)
    # With no other reference answer, a "final answer" is one, as in OlympiadBench.
    if (
        as_.fold(mapping.get("final_answer", "")) == "final_answer"
        and not {"answer", "solution", "steps"} & mapping.keys()
    ):
        mapping["answer"] = mapping.pop("final_answer")


def _missing(mapping: dict[str, str], context: Context, values: Callable[[str], list[Any]]) -> str:
    columns = context.columns
    for field, column in context.mapping.items():
        if column not in columns and not values(column):
            return no_such_column(field, column, columns)
    if not mapping.get("problem"):
        return (
            f"the format is unknown, and no column was recognised as the problem. The columns are: {_listed(columns)}. "
            "Name them with --map problem=COLUMN --map solution=COLUMN, or name the format with --format."
        )
    if not {"solution", "steps"} & mapping.keys() and not _step_columns(tuple(columns)):
        for column in columns:
            is_long = any(
                isinstance(cell, str) and ("\n" in cell.strip() or len(cell) > 200) for cell in values(column)
            )
            if is_long and column not in mapping.values():
                return (
                    f'no column was recognised as the solution. If "{column}" holds it, add --map "solution={column}". '
                    "To import the problems alone, add --map solution=."
                )
    return ""


def read(fields: Fields, context: Context, read_reviews: ReadReviews | None = None) -> list[Record]:
    try:
        return _read(fields, context, read_reviews)
    except BadField as error:
        column = error.path.partition("[")[0]
        for field, mapped in context.mapping.items():
            if mapped == column and field not in (*context.options.mapping, "problem", "solution", "steps"):
                remedy = f"If the column does not hold the field {field}, add --map {field}=."
                raise BadField(f"{error.cause} {remedy}", error.path) from None
        raise


def _read(fields: Fields, context: Context, read_reviews: ReadReviews | None) -> list[Record]:
    row = _mapped(fields.data, context)
    problem = _read_problem(row, context)
    steps = row.get("steps", _steps) or _read_step_columns(row)
    if steps is None and _is_many(as_.unpacked(row.peek("solution"))):
        return pool_records(problem, _read_many(row, problem, context), row, context)
    solution = steps or row.get("solution", _reply)
    if solution is None:
        if name := next((name for name in ("steps", "solution") if name in context.mapping), None):
            cause = "is empty. Give the solution, or remove the record."
            raise BadField(cause, context.mapping[name])
        problem.split = read_split(row, context)
        problem.external_id, problem.meta = row.get("id", as_.anything), row.rest()
        context.notes["Found no solution in {records}, and took the problem alone."] += 1
        return [Record(problem)]

    scores = _scores(row.get("step_scores", _numbers), row.get("prm_score", as_.probability), row.get("score", _score))
    if not scores and context.mapping.keys() & {"step_scores", "prm_score", "score"}:
        context.notes["The score is empty or not a number in {records}."] += 1
    labels = row.get("ratings", lambda value: read_ratings(value, context))
    step_scores = scores[IMPORTED_PRM].steps if IMPORTED_PRM in scores else None
    count, field = (None, "") if step_scores is None else (len(step_scores), context.mapping.get("step_scores", ""))
    if count is None and labels and labels[0][-1] != NEGATIVE:
        count, field = len(labels[0]), context.mapping.get("ratings", "ratings")
    own_steps = split_solution(solution, context, count=count, field=field) if isinstance(solution, str) else solution
    reviews = _read_reviews(row, labels, len(own_steps), context)
    if read_reviews:
        reviews += read_reviews(own_steps, solution if isinstance(solution, str) else "")
    if reviews and isinstance(solution, str) and count is None:
        context.notes["Labels were matched to steps that labelapp cut, in {records}. Check a few of them."] += 1
    final_answer, file_outcome = row.get("final_answer", _trimmed), row.get("correct", _verdict)
    record = solution_record(row, context, problem, own_steps)
    record.reviews, record.final_answer, record.file_outcome = reviews, final_answer, file_outcome
    record.occurrences[0].scores = scores
    return [record if isinstance(solution, str) and count is None else check_or_resplit(record, context)]


def _mapped(data: dict[str, Any], context: Context) -> Fields:
    """The row under our field names. Records further down a JSON file may spell or add columns of their own."""
    mapping = _mapping_for(
        tuple(data), tuple(context.columns), tuple(context.mapping.items()), tuple(context.options.mapping)
    )
    inner = {column: _cell(data, column) for column in mapping.values() if "." in column and column not in data}
    row = Fields(data | inner if inner else data, mapping)
    row.skip(*inner)
    return row


@lru_cache(maxsize=64)
def _mapping_for(
    keys: tuple[str, ...], columns: tuple[str, ...], mapping: tuple[tuple[str, str], ...], chosen: tuple[str, ...]
) -> dict[str, str]:
    present = {field: find_column(column, keys) or column for field, column in mapping}
    present |= {field: "" for field in chosen if field not in present}
    known = set(columns)
    return recognise([key for key in keys if key not in known], present)


def _cell(data: Any, column: str) -> Any:
    """Follows a dotted path, unless a column has that very name."""
    if column in data:
        return data[column]
    for key in column.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _read_problem(row: Fields, context: Context) -> Problem:
    text = row.need("problem", lambda value: _last_turn(value, "user"))
    problem = Problem(text, row.get("answer", _answer), row.get("reference_solution", _trimmed))
    if context.is_csv and _NO_VALUE.fullmatch(problem.answer or ""):
        # As a reference, it would make every solution wrong.
        context.notes["Took NaN, n/a or a spreadsheet's error as no reference answer, in {records}."] += 1
        problem.answer = row.data["answer"] = None
    # GSM8K's `answer` is a worked solution that ends in "#### 18".
    if problem.answer and (worked := _WORKED_ANSWER.search(problem.answer)):
        problem.reference_solution, problem.answer = problem.reference_solution or problem.answer, worked[1]
    return problem


def _read_many(row: Fields, problem: Problem, context: Context) -> list[Record]:
    solutions = row.need("solution", as_.texts)

    def each(name: str, convert: Callable[[Any], T | None]) -> Sequence[T | None]:
        values = row.get(name, as_.sparse_listing(convert))
        check_parallel(row, solutions, **{name: values})
        return values or [None] * len(solutions)

    scores = map(_scores, each("step_scores", _numbers), each("prm_score", as_.probability), each("score", _score))
    answers, verdicts = each("final_answer", _trimmed), each("correct", _verdict)
    records = []
    for index, (solution, score) in enumerate(zip(solutions, scores, strict=True)):
        step_scores = score[IMPORTED_PRM].steps if IMPORTED_PRM in score and solution.strip() else None
        field = f"{context.mapping.get('step_scores')}[{index}]"
        steps = split_solution(solution, context, count=None if step_scores is None else len(step_scores), field=field)
        record = Record(problem, steps, [Occurrence(scores=score)], [], answers[index], file_outcome=verdicts[index])
        records.append(record if step_scores is None else check_or_resplit(record, context))
    return records


def _read_reviews(
    row: Fields, labels: tuple[list[int], bool] | None, step_count: int, context: Context
) -> list[Review]:
    field = "ratings"
    for name in ("first_error", "first_error_step"):
        if labels is None and name in context.mapping and row.has(name):
            error = row.get(name, as_.integer)
            field, labels = name, (first_error_ratings(name, error, step_count, context.mapping[name]), True)
    if labels is None:
        return []
    annotator, source = row.get("annotator", _trimmed) or UNNAMED, read_source(row, Source.HUMAN)
    review = plain_review(annotator, source, labels[0], step_count, field=context.mapping.get(field, field))
    return [replace(review, binary=labels[1])]


def first_error_ratings(field: str, error: int | None, step_count: int, column: str) -> list[int]:
    first = 1 if field == "first_error_step" else 0
    return ratings_to_error(None if error in (-1, first - 1) else error, step_count, field=column, first=first)


@lru_cache(maxsize=64)
def _step_columns(columns: tuple[str, ...]) -> list[str]:
    numbered = {int(match[1]): column for column in columns if (match := _STEP_COLUMN.fullmatch(as_.fold(column)))}
    return [numbered[number] for number in sorted(numbered)]


def _read_step_columns(row: Fields) -> list[str] | None:
    """Columns "Step 1", "Step 2" and so on."""
    if row.peek("solution") is not None:
        return None
    steps = [row.get(column, _trimmed) or "" for column in _step_columns(tuple(row.data))]
    while steps and not steps[-1]:
        steps.pop()
    return steps or None


def _scores(steps: list[float] | None, total: float | None, outcome: float | None) -> dict[str, Score]:
    scores = {} if outcome is None else {IMPORTED_ORM: Score(ModelKind.ORM, outcome)}
    if steps is not None:
        scores[IMPORTED_PRM] = Score.from_steps(steps)
    elif total is not None:
        scores[IMPORTED_PRM] = Score(ModelKind.PRM, total)
    return scores


def _is_many(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _trimmed(value: Any) -> str | None:
    return as_.verbatim(value).strip() or None


def _answer(value: Any) -> str | None:
    return _trimmed(value[0] if isinstance(value, list) and len(value) == 1 else value)


def _last_turn(value: Any, role: str) -> str | None:
    if chat.is_chat(turns := as_.unpacked(value)):
        value = next((turn.content for turn in reversed(chat.turns(turns) or []) if turn.role == role), "")
    return _trimmed(value)


def _reply(value: Any) -> str | None:
    # Not trimmed, because a blank last piece may have a score.
    return as_.text(value) if isinstance(value, str) and value[:1] != "[" else _last_turn(value, "assistant")


def _step(value: Any) -> str:
    return Fields(value).need("text", as_.verbatim) if isinstance(value, dict) else as_.verbatim(value)


def _steps(value: Any) -> list[str] | str | None:
    """A list, or text that has yet to be split."""
    value = as_.unpacked(value)
    if isinstance(value, str) and not re.match(r"""\s*\[\s*["']""", value):
        return as_.text(value)
    return as_.listing(_step)(value)


def _numbers(value: Any) -> list[float] | None:
    if isinstance(value := as_.unpacked(value), str):
        pieces = re.split(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", value.strip()) else ",", value.strip("[] \n"))
        return as_.probabilities(pieces if len(pieces) > 1 or as_.number(pieces[0]) is not None else "")
    return as_.probabilities(value if isinstance(value, list) else [value])


def _score(value: Any) -> float | None:
    return as_.number(value[0] if isinstance(value, list) and len(value) == 1 else value)


def _verdict(value: Any) -> Outcome | None:
    return _VERDICTS.get(as_.fold(str(value))) or outcome_from_flag(as_.flag(value))


READER = Reader(name="table", detects=lambda fields: True, read=read, prepare=prepare, takes_mapping=True)
