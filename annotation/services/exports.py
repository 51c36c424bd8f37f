from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal

from django.db import connection, transaction

from annotation.core.errors import NotFound
from annotation.core.formats import WRITERS, WriteOptions, Writer
from annotation.core.words import Role, SourceFilter, Split
from annotation.models import Project
from annotation.reports.records import Scope, labelled_records, review_records, solution_records
from annotation.services.access import Actor
from annotation.services.projects import get_project

SPLIT_CHOICES = ("train", "test", "all")
# Pages, commands and the API explain the options in the same words.
EXPORT_HELP = {
    "split": "By default, train for a training format and all for the others.",
    "source": "Whose labels. By default, all for native and the project's setting for the others.",
    "round": "Only the reviews of this round.",
    "annotator": "Only this person's reviews.",
    "since": "Only reviews finished on or after this day (UTC).",
    "until": "Only reviews finished on or before this day (UTC).",
    "unfinished": "Also reviews that are still being worked on.",
    "neutral": "What a neutral step becomes in a format that has only two classes.",
}

_RECORDS = {"solution": solution_records, "review": review_records, "labelled": labelled_records}
_CHUNK_BYTES = 256 * 1024


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportOptions:
    """None stands for the format's default."""

    split: Literal["train", "test", "all"] | None = None
    source: SourceFilter | None = None
    round: int | None = None
    annotator: str | None = None
    since: date | None = None
    until: date | None = None
    unfinished: bool = False
    neutral: Literal["positive", "negative", "drop"] = "positive"


@dataclass(frozen=True, slots=True)
class Export:
    filename: str
    writer: Writer
    # Holds a transaction from its first chunk to its last, so close it if you stop early.
    chunks: Generator[bytes, None, None]
    # What the filters leave out that the caller may expect.
    notes: list[str]


def export_project(*, actor: Actor, slug: str, format: str, options: ExportOptions) -> Export:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    writer = find_writer(format)
    scope = _scope(project, writer, options)
    write_options = WriteOptions(
        neutral=options.neutral,
        model=project.current_model.name if project.current_model else None,
        title=project.name,
        method=_method(project),
    )

    notes = []
    if (
        options.source is None
        and scope.source is SourceFilter.HUMAN
        and project.reviews.filter(source="model").exists()
    ):
        notes.append('Model-made labels are left out. Choose the source "all" to have them.')
    if options.split is None and scope.split and project.problems.filter(split=Split.TEST).exists():
        notes.append('Held-out problems are left out. Choose the split "test" or "all" to have them.')

    def chunks() -> Generator[bytes, None, None]:
        with _snapshot():
            yield from _regrouped(writer.write(_RECORDS[writer.unit](project, scope), write_options))

    return Export(f"{project.slug}-{writer.name}.{writer.extension.lstrip('.')}", writer, chunks(), notes)


def find_writer(format: str) -> Writer:
    if format not in WRITERS:
        raise NotFound(f'There is no export format "{format}". Choose one of: {", ".join(WRITERS)}.')
    return WRITERS[format]


def _scope(project: Project, writer: Writer, options: ExportOptions) -> Scope:
    split = options.split or ("train" if writer.training else "all")
    default_source = SourceFilter.ALL if writer.name == "native" else SourceFilter(project.label_source)
    return Scope(
        split=None if split == "all" else Split(split),
        source=options.source or default_source,
        round=options.round,
        annotator=options.annotator,
        since=datetime.combine(options.since, time.min, UTC) if options.since else None,
        until=datetime.combine(options.until, time.max, UTC) if options.until else None,
        unfinished=options.unfinished,
    )


def _method(project: Project) -> str:
    return (
        "Steps are rated positive (correct, makes progress), neutral (correct, no progress) or negative, "
        f"in the mode `{project.mode}`. Final answers were graded with the `{project.grader}` grader. "
        "Where several people reviewed a solution, the first error that most of them named stands, "
        "and a tie leaves the solution out."
    )


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query inside sees the database as it was at the first one."""
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost:
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _regrouped(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """A write for each line would cost more than making the line."""
    chunk = bytearray()
    for piece in pieces:
        chunk += piece
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
