"""Moves what is new from the staging tables into a project."""

import time
from collections.abc import Mapping
from typing import Any

import msgspec
from django.db.backends.utils import CursorWrapper
from django.db.models.expressions import RawSQL

from annotation.core.errors import InvalidInput
from annotation.core.grading import Grader
from annotation.core.progress import Progress, part
from annotation.core.words import GraderName, ModelKind, Outcome, Split
from annotation.models import Project
from annotation.reports.outcomes import Case, solutions_in
from annotation.services.bulk import copy_rows
from annotation.services.grading import regrade
from annotation.services.importing import statements
from annotation.services.importing.options import ImportResult
from annotation.services.prefixes import resettle_problem
from annotation.services.reward_models import adopt_if_first

_TABLES = ("problem", "solution", "occurrence", "score", "review", "label")
_question = msgspec.json.Decoder(tuple[str | None, str | None, Outcome | None])


class Merge:
    def __init__(self, cursor: CursorWrapper, project: Project, result: ImportResult) -> None:
        self.cursor = cursor
        self.project = project
        self.result = result

    def run(self, models: Mapping[str, ModelKind], scores_as: str | None, progress: Progress) -> None:
        self._run("SET LOCAL work_mem = '64MB'")
        self._run("SET LOCAL jit = off")
        self._run(f"DROP TABLE IF EXISTS {', '.join(f'pg_temp.{name}' for name in statements.TEMPORARY_TABLES)}")
        self._resolve(statements.RESOLVE_PROBLEMS, "merged_problem")
        self._resolve(statements.RESOLVE_SOLUTIONS, "merged_solution")
        self._grade(part(progress, 0, 0.6))

        progress(0.6, "Storing solutions")
        (position,) = self._row(statements.LAST_POSITION)
        self.result.problems = self._run(statements.ADD_PROBLEMS, position=position)
        self.result.solutions = self._run(statements.ADD_SOLUTIONS, position=position)
        self._resolve(statements.RESOLVE_OCCURRENCES, "merged_occurrence")
        self.result.occurrences = self._run(statements.ADD_OCCURRENCES)
        self._run(statements.COMPLETE_OCCURRENCES)
        self._add_scores(models, scores_as)

        progress(0.8, "Storing labels")
        self._resolve(statements.RESOLVE_REVIEWS, "merged_review")
        self.result.reviews = self._run(statements.ADD_REVIEWS)
        self.result.labels = self._run(statements.ADD_LABELS)
        self._run(statements.ADD_CANDIDATES)
        if self.result.problems + self.result.solutions + self.result.labels >= 500:
            # The counts below, and often the next round, come before autovacuum has seen the new rows.
            self._run(f"ANALYZE (SKIP_LOCKED) {', '.join(f'annotation_{table}' for table in _TABLES)}")
        # Last, because these lock rows that annotators' requests also need.
        self._run(statements.COMPLETE_PROBLEMS)
        self._regrade_where_answers_arrived()
        self._run(statements.HOLD_OUT)
        if self.result.reviews:
            self._resettle()
        self._count()

    def _run(self, statement: str, **values: Any) -> int:
        self.cursor.execute(statement, {"project": self.project.pk, **values})
        return int(self.cursor.rowcount)

    def _row(self, statement: str) -> tuple[Any, ...]:
        self._run(statement)
        return tuple(self.cursor.fetchone())

    def _resolve(self, statement: str, table: str) -> None:
        self._run(statement)
        self._run(f"ANALYZE {table}")

    def _grade(self, progress: Progress) -> None:
        self._run(statements.LIST_QUESTIONS)
        done, began = 0, time.perf_counter()
        with Grader(GraderName(self.project.grader)) as grader:
            while self._run("FETCH 200 FROM questions"):
                rows = self.cursor.fetchall()
                progress(done / rows[0][1], "Grading final answers")
                verdicts = [(question, grader.grade(*_question.decode(question))) for question, _ in rows]
                copy_rows("verdict", {"question": "text", "outcome": "text"}, verdicts)
                done += len(rows)
        self.result.grading_seconds = round(self.result.grading_seconds + time.perf_counter() - began, 3)
        self._run("CLOSE questions")
        self._run("ANALYZE verdict")

    def _add_scores(self, models: Mapping[str, ModelKind], scores_as: str | None) -> None:
        if scores_as and not models:
            self.result.notes.append(f'The file holds no scores, so nothing was stored as "{scores_as}".')
        # PRMs first, so that one of them becomes current.
        for name, kind in sorted(models.items(), key=lambda entry: entry[1] is not ModelKind.PRM):
            model, created = self.project.reward_models.get_or_create(name=name, defaults={"kind": kind})
            if model.kind != kind or (model.backend and name == scores_as):
                what = "was trained here" if model.backend else f"is of the kind {model.kind}, not {kind}"
                raise InvalidInput(f'The model "{name}" {what}. Give the file\'s scores another name (--scores-as).')
            if model.backend:
                self.result.notes.append(f'The scores named "{name}" were left out: that model was trained here.')
                continue
            added = self._run(statements.ADD_SCORES, model=model.pk, name=name)
            self.result.scores += added
            if adopt_if_first(model):
                self.result.notes.append(f'The file\'s scores are the model "{name}", which is now current.')
            elif not created:
                self.result.notes.append(
                    f'The model "{name}" exists: it gained {added:,} scores and keeps those it had. '
                    "Scores from another reward model need another name (--scores-as)."
                )

    def _regrade_where_answers_arrived(self) -> None:
        self._run("SELECT id FROM merged_problem WHERE gains_answer")
        if problems := [row[0] for row in self.cursor.fetchall()]:
            changed = regrade(self.project, self.project.solutions.filter(problem__in=problems))
            self.result.notes.append(
                f"Stored problems that gained a reference answer: {len(problems):,}. Outcomes changed: {changed:,}."
            )

    def _resettle(self) -> None:
        self._run(statements.QUEUED_REVIEWED_PROBLEMS)
        for (problem_id,) in self.cursor.fetchall():
            resettle_problem(self.project, problem_id)

    def _count(self) -> None:
        train, test, both, answers_differ = self._row(statements.COUNT_PROBLEMS)
        disputed, doubted = (
            solutions_in(self.project, case, RawSQL(statements.GROWN_PROBLEMS, ())).count()
            for case in (Case.DISPUTED, Case.DOUBTED)
        )
        self.result.to_check = disputed + doubted
        self._run(statements.COUNT_OUTCOMES)
        self.result.outcomes = dict(self.cursor.fetchall())
        self.result.splits = {Split.TRAIN.value: train, Split.TEST.value: test}
        warnings = {
            "Problems imported under both splits, and therefore held out as test": both,
            "Problems that came with more than one reference answer, of which the first stands": answers_differ,
            "Solutions on which the grader and the file's own verdict disagree (see Answers)": disputed,
            "Solutions graded wrong where most agree on another answer than the reference (see Answers)": doubted,
        }
        self.result.notes += [f"{warning}: {count:,}." for warning, count in warnings.items() if count]
