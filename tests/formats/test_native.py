import pytest

from annotation.core.records import solution_id
from annotation.core.scores import Score
from annotation.core.vocabulary import FinishReason, GraderName, ModelKind, Outcome, Source
from tests.formats.helpers import notes, read, reading, refusal, review, solution, write, written

LINE = {"problem": "What is 6 times 7?", "steps": ["6 times 7 is 41.", "So 41."]}


def test_problem_and_text_are_enough():
    line = {"problem": "P", "solution": "One.\n\nTwo."}
    assert reading(line).format == "native"
    assert read(line)[0].steps == ["One.", "Two."]


def test_own_ids_and_unknown_fields_come_back():
    [line] = written("native", read(LINE | {"id": 7, "Topic": "times", "meta": {"a": [1]}}))
    assert line["id"] == solution_id(LINE["problem"], LINE["steps"])
    assert (line["external_id"], line["meta"]) == (7, {"Topic": "times", "a": [1]})


def test_our_id_is_not_kept_as_an_external_one():
    [record] = read(LINE | {"id": solution_id(LINE["problem"], LINE["steps"])})
    assert (record.occurrences[0].external_id, record.occurrences[0].meta) == (None, {})


def test_lone_problem_keeps_its_id_and_fields():
    [record] = read({"version": 1, "problem": "P", "id": "p1", "topic": "x"})
    assert (record.steps, record.problem.external_id, record.problem.meta) == (None, "p1", {"topic": "x"})


@pytest.mark.parametrize(
    ("fields", "outcome", "file_outcome"),
    [
        ({"outcome": "wrong"}, None, Outcome.WRONG),
        ({"outcome": "wrong", "version": 1}, None, None),
        ({"outcome": "wrong", "version": 1, "file_outcome": "correct"}, None, Outcome.CORRECT),
        ({"outcome": "wrong", "overruled": True}, Outcome.WRONG, None),
    ],
)
def test_outcome_is_the_files_verdict_unless_it_is_ours(fields, outcome, file_outcome):
    [record] = read(LINE | fields)
    assert (record.outcome, record.file_outcome) == (outcome, file_outcome)


def test_copies_repeat_the_first_occurrence():
    [record] = read(LINE | {"copies": 3, "generator": "g"})
    assert [occurrence.generator for occurrence in record.occurrences] == ["g"] * 3


def test_scores_in_every_spelling():
    scores = {"rm": -3.5, "three": {"classes": [[0.5, 0.25, 0.25], [0, 0, 1]]}, "total": {"kind": "prm", "solution": 1}}
    [record] = read(LINE | {"step_scores": [0.5, 0.5], "scores": scores})
    assert record.occurrences[0].scores == {
        "imported": Score(ModelKind.PRM, 0.25, [0.5, 0.5]),
        "rm": Score(ModelKind.ORM, -3.5),
        "three": Score(ModelKind.PRM, 0.5, [0.5, 1], [[0.5, 0.25, 0.25], [0, 0, 1]]),
        "total": Score(ModelKind.PRM, 1),
    }


def test_a_total_that_is_not_the_product_is_replaced():
    [record] = read(LINE | {"scores": {"m": {"steps": [0.5, 0.5], "solution": 0.5}}})
    assert record.occurrences[0].scores["m"].solution == 0.25


def test_review_defaults():
    reviews = [{"ratings": [-1]}, {"ratings": [1, 0]}, {"ratings": [1], "finish_reason": None}]
    [record] = read(LINE | {"reviews": reviews})
    assert [review.finish_reason for review in record.reviews] == [
        FinishReason.FOUND_ERROR,
        FinishReason.SOLUTION,
        None,
    ]
    assert {review.source for review in record.reviews} == {Source.HUMAN}
    assert written("native", [record])[0]["reviews"][2]["finish_reason"] is None


def test_grader_is_written_unless_it_is_math():
    lines = written("native", [solution(["a"], grader=GraderName.MATH), solution(["a"], grader=GraderName.CHOICE)])
    assert [line.get("grader") for line in lines] == [None, "choice"]


def test_plain_review_is_written_plainly_and_text_is_readable():
    record = solution(["Привет 日本 ∑"], review([-1]))
    assert "Привет 日本 ∑".encode() in write("native", [record])
    assert written("native", [record])[0]["reviews"] == [
        {"annotator": "ann", "source": "human", "ratings": [-1], "finish_reason": "found_error"}
    ]


def test_a_misspelled_steps_field_is_noted():
    assert "1 record" in notes({"problem": "P", "stpes": ["a"]}, format="native")


def candidates(*labels):
    return {"reviews": [{"steps": [{"candidates": list(labels)}], "finish_reason": "give_up"}]}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"problem": " "}, '"problem" is empty'),
        ({"steps": []}, '"steps" is empty'),
        ({"steps": ["", " "]}, "only blank"),
        ({"steps": ["a", None]}, '"steps[1]" is empty'),
        ({"steps": "a"}, "must be a JSON list"),
        ({"steps": ["a"] * 2001}, "limit of 2,000"),
        ({"steps": ["é" * 51_201]}, "limit of 100 KB"),
        ({"split": "dev"}, '"split" is "dev"'),
        ({"version": 2}, "Upgrade"),
        ({"copies": 0}, '"copies"'),
        ({"copies": 3, "occurrences": [{}]}, '"copies"'),
        ({"step_scores": [0.5]}, "1 step score for 2 steps"),
        ({"step_scores": [0.5, 1.5]}, '"step_scores[1]" is 1.5'),
        ({"step_scores": [0.5, float("nan")]}, "NaN"),
        ({"scores": {"m" * 101: 1}}, "100 characters"),
        ({"scores": {"m": 1}, "occurrences": [{"scores": {"m": [1, 1]}}]}, "both a PRM and an ORM"),
        ({"reviews": [{"ratings": [1, 2]}]}, '"reviews[0].ratings[1]" is 2'),
        ({"reviews": [{"ratings": [1, True]}]}, "ratings[1]"),
        ({"reviews": [{"ratings": [1, 1, -1]}]}, "3 labels for 2 steps"),
        ({"reviews": [{"ratings": [1]}]}, "1 label for 2 steps"),
        ({"reviews": [{"ratings": [1], "finish_reason": "solution"}]}, "1 label for 2 steps"),
        ({"reviews": [{"ratings": [1], "finish_reason": "found_error"}]}, "has no -1"),
        ({"reviews": [{"ratings": [-1], "elapsed_ms": -1}]}, "elapsed_ms"),
        ({"reviews": [{"ratings": [-1], "steps": [{"candidates": [{"rating": 1}]}]}]}, "differs"),
        (candidates({"rating": 1}, {"rating": 1}), "only the first candidate"),
        (candidates({"text": "a", "written": True}, {"text": "b"}), "must be the last"),
        (candidates({"text": "a", "chosen": True}, {"text": "b", "chosen": True}), "several candidates are chosen"),
    ],
)
def test_bad_line_is_refused_with_place_and_field(fields, words):
    message = refusal(LINE | fields)
    assert message.startswith("file, line 1: ")
    assert words in message
