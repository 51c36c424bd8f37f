"""The formats that are only read, and the public samples of all of them."""

import pytest

from annotation.core.vocabulary import FinishReason, GraderName, ModelKind, Outcome
from tests.formats.helpers import ratings_of, read, reading, refusal
from tests.shared_data import shared_file


@pytest.mark.parametrize(
    ("path", "format", "records", "reviews"),
    [
        ("prm800k/phase1_test.jsonl", "prm800k", 106, 106),
        ("prm800k/phase2_sample.jsonl", "prm800k", 14, 14),
        ("prm800k/mixed_phases_sample.jsonl", "prm800k", 6, 6),
        ("prm800k/scored_samples.jsonl", "prm800k", 2, 0),
        ("math500/test.jsonl", "math", 500, 0),
        ("gsm8k/example_model_solutions.jsonl", "gsm8k", 5276, 0),
        ("pools/qwen_math_cot_100.jsonl", "qwen-math", 800, 0),
        ("pools/llama_math500_n16.jsonl", "search-and-learn", 1600, 0),
        ("processbench/gsm8k.json", "processbench", 400, 400),
        ("processbench/math.json", "processbench", 1000, 1000),
        ("formats/math_shepherd.jsonl", "math-shepherd", 7, 7),
        ("formats/mr_gsm8k.json", "mr-gsm8k", 30, 30),
        ("formats/bigbench_mistake_logical_deduction.jsonl", "bigbench-mistake", 100, 100),
    ],
)
def test_public_sample_is_read_with_no_option(path, format, records, reviews):
    data = shared_file(path).read_bytes()
    found = read(data)
    assert (reading(data).format, len(found), sum(len(record.reviews) for record in found)) == (
        format,
        records,
        reviews,
    )


def test_scored_sample_has_a_prm_and_an_orm_and_the_models_answer():
    probabilities = [{"1": 0.5, "-1": 0.25, "0": 0.25}]
    row = {"problem": "P", "steps": ["a"], "answer": "5", "ground_truth_answer": "4", "is_correct": False}
    [record] = read(row | {"rating_probs": probabilities, "orm_score": 0.1, "prm_score": 0.75})
    scores = record.occurrences[0].scores
    assert (record.final_answer, record.problem.answer, record.file_outcome) == ("5", "4", Outcome.WRONG)
    assert (scores["imported"].classes, scores["imported"].solution) == ([[0.25, 0.25, 0.5]], 0.75)
    assert scores["imported-orm"].solution == 0.1


QWEN = {"idx": 0, "question": "P", "gt": "4", "code": ["A.", "B."], "score": [True, False], "level": "Level 1"}


def test_qwen_score_is_the_verdict_and_its_reward_an_orm():
    _, second = read(QWEN | {"pred_score": [[3.5], [-4.25]], "response": QWEN["code"], "pred": ["4", "5"]})
    [occurrence] = second.occurrences
    assert (second.file_outcome, occurrence.external_id) == (Outcome.WRONG, 0)
    assert (occurrence.scores["imported-orm"].kind, occurrence.scores["imported-orm"].solution) == (
        ModelKind.ORM,
        -4.25,
    )
    assert occurrence.meta == {"level": "Level 1", "pred": "5"}


def test_qwen_lists_must_be_parallel():
    assert '"pred_score" has 1 value for 2 solutions' in refusal(QWEN | {"pred_score": [[1]]})


def test_gsm8k_has_a_solution_under_each_model():
    solution = {"is_correct": False, "solution": "2 + 2 = <<2+2=5>>5\nSo it is 5.\nA: 5"}
    [record] = read({"question": "P", "ground_truth": "2 + 2 = 4\nA: 4", "tiny": solution})
    assert (record.problem.answer, record.occurrences[0].generator, record.file_outcome) == ("4", "tiny", Outcome.WRONG)
    assert record.steps[0] == "2 + 2 = <<2+2=5>>5"
    assert record.steps[-1].endswith("A: 5")


def test_math_is_problems_alone_with_the_answer_from_the_box():
    [record] = read({"problem": "P", "level": "Level 1", "type": "Algebra", "solution": "So $\\boxed{\\frac{1}{2}}$."})
    assert (record.steps, record.problem.answer) == (None, "\\frac{1}{2}")
    assert record.problem.meta == {"level": "Level 1", "type": "Algebra"}


def mr_gsm8k(correctness, step, reason):
    prefix = "model_output_solution_"
    row = {"uuid": "u", "question": "P", "ground_truth_answer": 4, "model_output_steps": ["a", "b", "c"]}
    return row | {
        prefix + "correctness": correctness,
        prefix + "first_error_step": step,
        prefix + "first_error_reason": reason,
    }


def test_mr_gsm8k_counts_from_one_and_keeps_the_reason():
    [record] = read(mr_gsm8k("wrong", 2, "Sign."))
    assert (ratings_of(record), record.reviews[0].labels[1].critique) == ([[1, -1]], "Sign.")
    assert (record.problem.answer, record.occurrences[0].external_id) == ("4", "u")
    assert ratings_of(read(mr_gsm8k("correct", "N/A", "N/A"))[0]) == [[1, 1, 1]]
    assert "run from 1 to 3" in refusal(mr_gsm8k("wrong", 0, ""))


@pytest.mark.parametrize(
    ("target", "grader"), [("(B)", GraderName.CHOICE), ("-12", GraderName.MATH), ("ant bee", GraderName.EXACT)]
)
def test_bigbench_mistake_calls_for_its_tasks_grader(target, grader):
    [record] = read({"input": "P", "steps": ["a", "b"], "target": target, "answer": None, "mistake_index": None})
    assert (record.grader, record.problem.answer) == (grader, target)
    assert (record.reviews[0].finish_reason, record.reviews[0].binary) == (FinishReason.SOLUTION, True)
