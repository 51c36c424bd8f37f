import io
import json
from dataclasses import replace

from annotation.core.labels import Review, plain_labels, rated_path
from annotation.core.records import Occurrence, Problem, Record
from annotation.core.vocabulary import FinishReason, Source
from annotation.formats import WRITERS, Reading, ReadOptions, Reject, WriteOptions, as_unit


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def reading(data, **options):
    if isinstance(data, dict):
        data = jsonl(data)
    return Reading(io.BytesIO(data.encode() if isinstance(data, str) else data), "file", ReadOptions(**options))


def read(data, **options):
    records = list(reading(data, **options))
    assert [item.message for item in records if isinstance(item, Reject)] == []
    return records


def refusal(data, **options):
    [message] = [item.message for item in reading(data, **options) if isinstance(item, Reject)]
    return message


def notes(data, **options):
    file = reading(data, **options)
    list(file)
    return " ".join(file.notes)


def write(name, records, **options):
    writer = WRITERS[name]
    if writer.unit == "labelled":
        # A gold or screening review is never a final one, and these tests are about what a writer makes of it.
        plain = {"quality_control": False, "screening": False}
        records = [replace(r, reviews=[replace(review, **plain) for review in r.reviews]) for r in records]
    return b"".join(writer.write(as_unit(records, writer.unit), WriteOptions(**options)))


def written(name, records, **options):
    return [json.loads(line) for line in write(name, records, **options).splitlines()]


def review(ratings, *, annotator="ann", source=Source.HUMAN, finish=None, **fields):
    finish = finish or (FinishReason.FOUND_ERROR if -1 in ratings else FinishReason.SOLUTION)
    return Review(annotator, source, plain_labels(ratings), finish, **fields)


def solution(steps, *reviews, problem="What is 6 times 7?", split=None, **fields):
    return Record(Problem(problem, "42", split=split), steps, [Occurrence()], list(reviews), **fields)


def ratings_of(record):
    return [rated_path(review.labels, record.steps)[1] for review in record.reviews]
