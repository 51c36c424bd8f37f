"""One format to another with no database. The result is what importing the file and exporting it would give."""

import hashlib
import pickle
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import reduce
from tempfile import TemporaryFile
from typing import IO, Any

from annotation.core.formats import Reading, Reject, WriteOptions, Writer, as_unit
from annotation.core.grading import Grader
from annotation.core.records import Problem, Record, problem_key, solution_id
from annotation.core.words import GraderName, ModelKind, Split
from annotation.services.exports import HELD_OUT_NOTE, ExportOptions, default_split, write_records
from annotation.services.grading import graded, with_final_answer
from annotation.services.importing import ImportOptions, InputFile
from annotation.services.importing.rejects import Rejects


def convert_file(
    *,
    file: InputFile,
    reading: ImportOptions,
    writer: Writer,
    writing: ExportOptions,
    rejects: Rejects,
    notes: list[str],
) -> Generator[bytes, None, None]:
    """Reads the whole file before the first chunk, so that a bad record leaves no partial output."""
    with TemporaryFile() as spool:
        pool = _Pool(spool)
        source = Reading(file.stream, file.name, reading.for_reading(file.max_bytes))
        for item in source:
            if isinstance(item, Reject):
                rejects.add(item)
            else:
                pool.add(item)
        notes += [*source.notes, *rejects.settle(taken=pool.count)]

        split = writing.split or default_split(writer)
        if writing.split is None and split == "train" and pool.held_out:
            notes.append(HELD_OUT_NOTE)
        options = WriteOptions(
            neutral=writing.neutral,
            prefix_once=writing.prefix_once,
            model=min(pool.prms, default=None),
            method=f"Converted from a file in the `{source.format}` format.",
        )
        with Grader(reading.grader or pool.grader or GraderName.MATH) as grader:
            records = pool.by_review() if writer.unit == "review" else as_unit(pool.by_solution(), writer.unit)
            records = (replace(r, grader=grader.name) for r in records if split in ("all", r.problem.split))
            records = (graded(r, grader) if writer.graded else with_final_answer(r, grader.name) for r in records)
            yield from write_records(writer, records, options, notes)


class _Pool:
    """Joins the records of one solution, wherever they are in the file. Text waits on disk; memory holds offsets."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.count = 0
        self.grader: GraderName | None = None
        self.prms: set[str] = set()
        self.held_out: set[str] = set()
        self._spool = spool
        self._last_problem: Problem | None = None
        self._problems: dict[bytes, int] = {}
        self._solved: set[bytes] = set()
        # The offsets of the records of each solution or lone problem, in the order of their first appearance.
        self._entries: dict[bytes, list[int]] = {}
        self._reviewed: list[int] = []

    def add(self, record: Record) -> None:
        if not self.count:
            self.grader = record.grader
        self.count += 1
        key = _key(record.problem)
        if record.problem != self._last_problem:
            self._add_problem(key, record.problem)
        if record.steps is not None:
            self._solved.add(key)
            key = bytes.fromhex(solution_id(record.problem.text, record.steps))
        offset = self._put(record)
        self._entries.setdefault(key, []).append(offset)
        if record.reviews:
            self._reviewed.append(offset)
        for occurrence in record.occurrences:
            self.prms.update(name for name, score in occurrence.scores.items() if score.kind is ModelKind.PRM)

    def by_solution(self) -> Iterator[Record]:
        for key, offsets in self._entries.items():
            if key not in self._solved:
                yield self._completed(reduce(_join, map(self._get, offsets)))

    def by_review(self) -> Iterator[Record]:
        """In the file's order, each with what its own record says of the solution."""
        for offset in self._reviewed:
            yield from as_unit([self._completed(self._get(offset))], "review")

    def _add_problem(self, key: bytes, problem: Problem) -> None:
        self._last_problem = problem
        if problem.split is Split.TEST:
            self.held_out.add(problem_key(problem.text))
        if key in self._problems:
            first: Problem = self._get(self._problems[key])
            problem = replace(
                first,
                answer=first.answer or problem.answer,
                reference_solution=first.reference_solution or problem.reference_solution,
                external_id=problem.external_id if first.external_id is None else first.external_id,
                meta=first.meta or problem.meta,
            )
        self._problems[key] = self._put(problem)

    def _completed(self, record: Record) -> Record:
        record.problem = self._get(self._problems[_key(record.problem)])
        record.problem.split = Split.TEST if problem_key(record.problem.text) in self.held_out else Split.TRAIN
        return record

    def _put(self, value: Record | Problem) -> int:
        offset = self._spool.seek(0, 2)
        pickle.dump(value, self._spool)
        return offset

    def _get(self, offset: int) -> Any:
        # The file has no name, and holds only what `_put` wrote.
        self._spool.seek(offset)
        return pickle.load(self._spool)


def _key(problem: Problem) -> bytes:
    return hashlib.blake2b(problem.text.encode(), digest_size=16).digest()


def _join(first: Record, later: Record) -> Record:
    if first.occurrences and later.occurrences:
        first.occurrences[0] = replace(
            first.occurrences[0], scores=later.occurrences[0].scores | first.occurrences[0].scores
        )
    first.occurrences += later.occurrences
    first.reviews += later.reviews
    first.final_answer = first.final_answer or later.final_answer
    first.file_outcome = first.file_outcome or later.file_outcome
    first.outcome, first.overruled = first.outcome or later.outcome, first.overruled or later.overruled
    return first
