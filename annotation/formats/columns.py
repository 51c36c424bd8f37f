"""The fields that a user's columns can stand for, and the names by which they are recognised."""

import re
from collections.abc import Collection, Iterable

from annotation.formats.fields import fold

FIELDS = {
    "problem": "The question. The only field that every record needs.",
    "solution": "The model's solution as one text, or a list of several solutions.",
    "steps": "The solution as a list of steps.",
    "answer": "The reference answer.",
    "reference_solution": "A worked solution that is known to be right.",
    "final_answer": "The answer that the solution gives.",
    "correct": "The file's verdict on the final answer: true or false.",
    "split": "train or test.",
    "id": "Your own id for the record.",
    "generator": "The model that wrote the solution.",
    "step_scores": "A PRM's probability for each step.",
    "prm_score": "A PRM's probability for the whole solution.",
    "score": "An outcome model's number for the solution.",
    "ratings": "A label for each step: 1, 0 and -1, or words, or true and false.",
    "first_error": "The index of the first wrong step, counted from 0. -1 or empty for none.",
    "first_error_step": "The number of the first wrong step, counted from 1. 0, -1 or empty for none.",
    "annotator": "Who made the labels.",
    "source": "Whether a human or a model made the labels.",
}

# The likelier name comes first. A first error is never recognised, since no name tells where its count starts.
_USUAL_NAMES = {
    "problem": "problem question prompt query instruction input problem_text question_text problem_statement task",
    "steps": "steps solution_steps reasoning_steps model_steps",
    "solution": "response completion model_solution model_response model_output generated_solution generation output "
    "responses completions generations outputs solutions solution solution_text reasoning rationale cot "
    "chain_of_thought",
    "answer": "ground_truth_answer reference_answer gold_answer correct_answer expected_answer gt_answer answer "
    "ground_truth gt gold target reference expected reward_model.ground_truth",
    "reference_solution": "reference_solution ground_truth_solution gold_solution gt_solution gt_cot solution",
    "final_answer": "final_answer predicted_answer model_answer extracted_answer pred prediction",
    "correct": "is_correct correct correctness final_answer_correct outcome",
    "split": "split",
    "id": "external_id id uuid uid idx",
    "generator": "generator model model_name",
    "step_scores": "step_scores step_rewards",
    "prm_score": "prm_score",
    "score": "orm_score score reward rm_score",
    "ratings": "ratings step_ratings step_labels",
    "annotator": "annotator labeler labeller rater",
    "source": "label_source source",
}
_NAMES = {field: names.split() for field, names in _USUAL_NAMES.items()}
_PROBLEM_NAMES = {*_NAMES["problem"], "messages", "conversations"} - {"task"}
_KNOWN = {name for names in _NAMES.values() for name in names} | _PROBLEM_NAMES | {"label", "labels"}
_REMARK = re.compile(r"_?[(\[].{0,200}[)\]]$|_?[:*]$")


def recognise(columns: Iterable[str], given: dict[str, str]) -> dict[str, str]:
    """Completes a mapping from the columns' names. Each column serves one field."""
    free = {_plain(column): column for column in reversed(list(columns)) if column not in given.values()}
    mapping = dict(given)
    for field, names in _NAMES.items():
        if field not in mapping and (name := next((name for name in names if name in free), None)):
            mapping[field] = free.pop(name)
    return mapping


def find_column(name: str, columns: Collection[str]) -> str | None:
    """The column that a user means, in any letter case."""
    return name if name in columns else next((column for column in columns if fold(column) == fold(name)), None)


def header_score(cells: Iterable[str]) -> int:
    return len({_plain(cell) for cell in cells if len(cell) < 60} & _KNOWN)


def could_be_header(keys: Iterable[str]) -> bool:
    """Whether an object with these keys could be a record, rather than a wrapper around records or a part of one."""
    return any(_plain(key) in _PROBLEM_NAMES for key in keys)


def _plain(column: str) -> str:
    """Drops what people add to a name, as in "Answer (optional)"."""
    return _REMARK.sub("", fold(column))
