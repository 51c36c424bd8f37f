"""PRM800K's scored samples: a solution a line, with a PRM's three probabilities for each step and an ORM's score."""

from annotation.core.nouns import counted
from annotation.core.records import Problem, Record
from annotation.core.scores import IMPORTED_ORM, IMPORTED_PRM, Score
from annotation.core.vocabulary import ModelKind
from annotation.formats import fields as as_
from annotation.formats.fields import Fields
from annotation.formats.reader import Context
from annotation.formats.solutions import outcome_from_flag, require_steps, solution_record
from annotation.formats.splitting import check_or_resplit


def detects(fields: Fields) -> bool:
    is_scored = fields.has("rating_probs") or fields.has("prm_score", "is_correct", "ground_truth_answer")
    return is_scored and fields.has("problem", "steps")


def read(fields: Fields, context: Context) -> list[Record]:
    problem = Problem(fields.need("problem", as_.text), fields.get("ground_truth_answer", as_.text))
    steps = require_steps(fields, "steps")
    # Here `answer` is the model's, not the reference.
    final_answer = fields.get("answer" if fields.has("answer") else "given_answer", as_.text)
    correct = fields.get("is_correct", as_.flag)
    classes = fields.get("rating_probs", _classes)
    total, outcome_score = fields.get("prm_score", as_.probability), fields.get("orm_score", as_.number)
    scores = {} if outcome_score is None else {IMPORTED_ORM: Score(ModelKind.ORM, outcome_score)}
    if classes is not None:
        if len(classes) != len(steps):
            raise fields.error(
                "rating_probs",
                f"has {counted(len(classes), 'item')} for {counted(len(steps), 'step')}. Give one for each.",
            )
        scores[IMPORTED_PRM] = Score.from_classes(classes)
    elif total is not None:
        scores[IMPORTED_PRM] = Score(ModelKind.PRM, total)
    record = solution_record(fields, context, problem, steps)
    record.final_answer, record.file_outcome = final_answer, outcome_from_flag(correct)
    record.occurrences[0].scores = scores
    return [check_or_resplit(record, context)]


_classes = as_.listing(as_.nested(lambda step: [step.get(name, as_.probability) or 0.0 for name in ("-1", "0", "1")]))
