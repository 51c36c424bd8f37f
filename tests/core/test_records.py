import hashlib
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.records import problem_key, solution_id
from annotation.core.scores import Score
from annotation.core.vocabulary import ModelKind


@pytest.mark.parametrize(
    ("problem", "steps", "digest"),
    [
        (
            "What is 6 times 7?",
            ["6 times 7 is 41.", "So the answer is $\\boxed{41}$."],
            "2e3417bc12237229c69597217bf27421aa9f81fa659b0dd3adb4ccb073a42e6a",
        ),
        (
            'Сколько? 日本語 π "x"\t\x1f\u2028',
            ["a\r\nb", "", "😀/\x7f"],
            "a16dce7aba575bb91f8f4a71b8a85db3b91e8da57acee4548c504145d5d35f85",
        ),
        ("No steps", [], "477325232b8c0d46274efb54f74e6127a14bfea36d72243f58b31629218c5354"),
    ],
)
def test_native_id_is_frozen(problem, steps, digest):
    assert solution_id(problem, steps) == digest


@given(st.text(), st.lists(st.text(), max_size=3))
def test_native_id_is_the_hash_of_compact_json(problem, steps):
    compact = json.dumps([problem, steps], ensure_ascii=False, separators=(",", ":"))
    assert solution_id(problem, steps) == hashlib.sha256(compact.encode()).hexdigest()


def test_problem_key_ignores_spacing_only():
    assert problem_key("What is\u00a01 + 1?\r\n") == problem_key(" What  is 1+1?")
    assert problem_key("What is 1+1?") != problem_key("What is 1+2?")


def test_solution_score_is_the_product_with_neutral_as_positive():
    score = Score.from_classes([(0.5, 0.1, 0.4), (0.2, 0.8, 0.0)])
    assert score.solution == pytest.approx(0.4)
    assert score.sort_key == pytest.approx(math.log(0.4))


def test_long_traces_keep_their_order_when_the_product_underflows():
    better, worse = Score.from_steps([0.5] * 2000), Score.from_steps([0.4] * 2000)
    assert better.solution == worse.solution == 0
    assert better.sort_key > worse.sort_key > Score.from_steps([1, 0]).sort_key


def test_an_outcome_score_may_be_any_number():
    assert Score(ModelKind.ORM, -4.5).sort_key == -4.5
