"""Moves what is new from the staging tables into a project."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models.expressions import RawSQL

from annotation.core.errors import InvalidInput
from annotation.core.nouns import counted
from annotation.core.progress import Progress, part
from annotation.core.vocabulary import ModelKind, Outcome, Split
from annotation.db.bulk import copy_rows, trusting_links
from annotation.models import Label, Occurrence, Problem, Project, Review, Score, Solution
from annotation.services.datasets.grading import QUESTIONS_PER_BATCH, Question, grade_all, regrade
from annotation.services.datasets.importing import statements
from annotation.services.datasets.importing.options import ImportResult
from annotation.services.datasets.importing.staging import Staging
from annotation.services.datasets.queries import OutcomeCheck, solutions_in
from annotation.services.labelling.prefixes import update_skipped_siblings
from annotation.services.reward_models.catalogue import adopt_if_first

# Below these numbers of rows, the foreign keys' checks and stale statistics cost too little to matter.
_ROWS_TO_TRUST = 2_000
_ROWS_TO_ANALYSE = 500


class Merge:
    def __init__(self, cursor: CursorWrapper, project: Project, staging: Staging, result: ImportResult) -> None:
        self.cursor = cursor
        self.project = project
        self.staging = staging
        self.result = result

    def run(self, scores_as: str | None, progress: Progress) -> None:
        self._run("SET LOCAL work_mem = '32MB'; SET LOCAL jit = off")
        self._run(f"DROP TABLE IF EXISTS {', '.join(f'pg_temp.{name}' for name in statements.TEMPORARY_TABLES)}")
        (position,) = self._row(statements.LAST_POSITION)
        problems = self._resolve(statements.RESOLVE_PROBLEMS, "merged_problem")
        solutions = self._resolve(statements.RESOLVE_SOLUTIONS, "merged_solution", position=position)
        self._grade(part(progress, 0, 0.6))

        progress(0.6, "Storing solutions")
        self.result.problems = self._add(statements.ADD_PROBLEMS, position=position)
        self.result.solutions = self._add(statements.ADD_SOLUTIONS, position=position)
        occurrences = self._resolve(statements.RESOLVE_OCCURRENCES, "merged_occurrence")
        self.result.occurrences = self._add(statements.ADD_OCCURRENCES)
        if self.result.occurrences < occurrences:
            self._run(statements.COMPLETE_OCCURRENCES)
        self._add_scores(scores_as, any_old=self.result.solutions < solutions)
        progress(0.8, "Storing labels")
        self._add_labels()
        self._analyse(was_empty=not position)
        if self.result.problems < problems:
            self._run(statements.COMPLETE_PROBLEMS)
            self._regrade_where_answers_arrived()
        held_out = self._count()
        self.result.grading_seconds = round(self.result.grading_seconds, 3)

        # What follows locks rows of the queue, which annotators need, so nothing slow may be left for the commit.
        connection.check_constraints()
        if self.result.reviews:
            self._update_skipped_siblings()
        if held_out:
            self._run(statements.HOLD_OUT)

    def _run(self, statement: str, **values: Any) -> int:
        self.cursor.execute(statement, {"project": self.project.pk, **values})
        return int(self.cursor.rowcount)

    def _add(self, statement: str, **values: Any) -> int:
        with trusting_links() if self.staging.rows >= _ROWS_TO_TRUST else nullcontext():
            return self._run(statement, **values)

    def _row(self, statement: str, **values: Any) -> tuple[Any, ...]:
        self._run(statement, **values)
        return tuple(self.cursor.fetchone())

    def _resolve(self, statement: str, table: str, **values: Any) -> int:
        rows = self._run(statement, **values)
        self._run(f"ANALYZE {table}")
        return rows

    def _grade(self, progress: Progress) -> None:
        def store(questions: list[Question], outcomes: list[Outcome]) -> None:
            verdicts = ((key, outcome) for (*_, key), outcome in zip(questions, outcomes, strict=True))
            copy_rows("verdict", {"question": "text", "outcome": "text"}, verdicts)

        self._run(statements.LIST_QUESTIONS)
        total = self._run("MOVE ALL IN questions")
        self._run("MOVE ABSOLUTE 0 IN questions")
        began = time.perf_counter()
        grade_all(self.project, self._questions(), store, total=total, progress=progress)
        self.result.grading_seconds += time.perf_counter() - began
        self._run("CLOSE questions; ANALYZE verdict")

    def _questions(self) -> Iterator[list[Question]]:
        while self._run(f"FETCH {QUESTIONS_PER_BATCH} FROM questions"):
            yield [(*msgspec.json.decode(key), key) for (key,) in self.cursor.fetchall()]

    def _add_scores(self, scores_as: str | None, *, any_old: bool) -> None:
        models = self.staging.models
        if scores_as and not models:
            self.result.notes.append(f'The file holds no scores, so nothing was stored as "{scores_as}".')
        # PRMs first, so that one of them becomes current.
        for name, kind in sorted(models.items(), key=lambda entry: entry[1] is not ModelKind.PRM):
            model, created = self.project.reward_models.get_or_create(name=name, defaults={"kind": kind})
            if model.kind != kind or (not model.is_imported and name == scores_as):
                what = f"is of the kind {model.kind}, not {kind}" if model.is_imported else "was trained here"
                raise InvalidInput(f'The model "{name}" {what}. Give the file\'s scores another name (--scores-as).')
            if not model.is_imported:
                self.result.notes.append(f'The scores named "{name}" were left out: that model was trained here.')
                continue
            added = self._add(statements.SCORE_NEW_SOLUTIONS, model=model.pk, name=name)
            if any_old:
                added += self._add(statements.SCORE_OLD_SOLUTIONS, model=model.pk, name=name)
            self.result.scores += added
            if adopt_if_first(model):
                self.result.notes.append(f'The file\'s scores are the model "{name}", which is now current.')
            elif not created:
                self.result.notes.append(
                    f'The model "{name}" exists: it gained {counted(added, "score")} and keeps those it had. '
                    "Scores from another reward model need another name (--scores-as)."
                )

    def _add_labels(self) -> None:
        if "staged_review" in self.staging.tables and (differing := self._row(statements.COUNT_DIFFERING_REVIEWS)[0]):
            self.result.notes.append(
                f"Reviews made here that have other ratings in the file: {differing:,}. The stored ones stand. "
                "To change one, rule on its solution, or import it under another annotator's name."
            )
        if "staged_review" in self.staging.tables and self._resolve(statements.RESOLVE_REVIEWS, "merged_review"):
            self.result.reviews = self._add(statements.ADD_REVIEWS)
            self._run(statements.ADD_REPORTS)
            self.result.labels = self._add(statements.ADD_PLAIN_LABELS)
            if "staged_label" in self.staging.tables:
                self.result.labels += self._add(statements.ADD_OTHER_LABELS)
        if "staged_candidate" in self.staging.tables:
            self._add(statements.ADD_CANDIDATES)

    def _analyse(self, *, was_empty: bool) -> None:
        """The counts, and often the next round, come before autovacuum has seen the new rows.

        Only where the project or a table grew by much, since the cost follows the tables' size and not the import's.
        """
        result = self.result
        if result.problems + result.solutions + result.labels >= _ROWS_TO_ANALYSE:
            grew = was_empty or not self.project.solutions.order_by("position")[10 * result.solutions :].exists()
            added = {Problem: result.problems, Solution: result.solutions, Occurrence: result.occurrences}
            added |= {Score: result.scores, Review: result.reviews, Label: result.labels}
            self._run("SET LOCAL default_statistics_target = 20")
            for model, rows in added.items():
                table = model._meta.db_table
                if rows and (grew or self._row(statements.GREW_BY_A_TENTH, added=rows, table=table)[0]):
                    columns = (field for field in model._meta.concrete_fields if not isinstance(field, ArrayField))
                    names = ", ".join(f'"{field.column}"' for field in columns)
                    self._run(f"ANALYZE (SKIP_LOCKED) {table} ({names})")
        self._run("SET LOCAL default_statistics_target TO DEFAULT")

    def _regrade_where_answers_arrived(self) -> None:
        self._run("SELECT id FROM merged_problem WHERE gains_answer")
        if problems := [row[0] for row in self.cursor.fetchall()]:
            began = time.perf_counter()
            changed = regrade(self.project, self.project.solutions.filter(problem__in=problems))
            self.result.grading_seconds += time.perf_counter() - began
            self.result.notes.append(
                f"Stored problems that gained a reference answer: {len(problems):,}. Outcomes changed: {changed:,}."
            )

    def _update_skipped_siblings(self) -> None:
        self._run(statements.QUEUED_REVIEWED_PROBLEMS)
        for (problem_id,) in self.cursor.fetchall():
            update_skipped_siblings(self.project, problem_id)

    def _count(self) -> int:
        """Returns how many problems came under both splits."""
        train, test, both, answers_differ = self._row(statements.COUNT_PROBLEMS)
        disputed, doubted = (
            solutions_in(self.project, case, RawSQL(statements.GROWN_PROBLEMS, ())).count()
            for case in (OutcomeCheck.DISPUTED, OutcomeCheck.DOUBTED)
        )
        self.result.to_check = disputed + doubted
        self._run(statements.COUNT_OUTCOMES)
        self.result.outcomes = dict(self.cursor.fetchall())
        self.result.splits = {Split.TRAIN.value: train, Split.TEST.value: test}
        warnings = {
            "Problems imported under both splits, and therefore held out as test": both,
            "Problems that came with more than one reference answer, of which the first stands": answers_differ,
            "Solutions on which the grader and the file's own verdict disagree (see Outcomes)": disputed,
            "Solutions graded wrong where most agree on another answer than the reference (see Outcomes)": doubted,
        }
        self.result.notes += [f"{warning}: {count:,}." for warning, count in warnings.items() if count]
        return int(both)
