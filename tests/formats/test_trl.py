import pytest

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import FinishReason, Source
from tests.formats.helpers import ratings_of, read, refusal, review, solution, written

ROW = {"prompt": "P", "completions": ["a", "b", "c"], "labels": [True, False, True]}


@pytest.mark.parametrize(
    ("neutral", "steps", "labels"),
    [
        ("positive", ["a", "b", "c"], [True, True, False]),
        ("negative", ["a", "b", "c"], [True, False, False]),
        ("drop", ["a", "c"], [True, False]),
    ],
)
def test_neutral_rule(neutral, steps, labels):
    [row] = written("trl", [solution(["a", "b", "c", "unrated"], review([1, 0, -1]))], neutral=neutral)
    assert (row["completions"], row["labels"]) == (steps, labels)


def test_unknown_neutral_rule_is_refused():
    with pytest.raises(InvalidInput, match="positive, negative, drop"):
        written("trl", [], neutral="keep")


def test_unlabelled_solutions_and_broken_problems_are_left_out():
    assert written("trl", [solution(["a"]), solution(["a"], review([1], finish=FinishReason.BAD_PROBLEM))]) == []


def test_a_persons_review_is_final_before_a_models():
    [row] = written("trl", [solution(["a"], review([-1]), review([1], source=Source.MODEL))])
    assert (row["labels"], row["source"]) == ([False], "human")


def test_true_is_recorded_as_positive_or_neutral():
    [record] = read(ROW | {"source": "gsm8k"})
    assert ratings_of(record) == [[1, -1, 1]]
    assert record.reviews[0].binary
    assert record.occurrences[0].meta == {"source": "gsm8k"}


def test_labels_are_never_shifted():
    assert "2 labels for 3 steps" in refusal(ROW | {"labels": [True, False]})


def test_a_generators_finish_reason_is_an_extra_field():
    assert read(ROW | {"finish_reason": "stop"})[0].occurrences[0].meta == {"finish_reason": "stop"}
