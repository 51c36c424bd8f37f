"""Input on which a parser once took minutes. `python -m bench.long_texts` looks for more."""

import pytest

from annotation.formats import Reject
from annotation.grading.notation import read_number
from annotation.web.markup import text_to_html
from tests.formats.helpers import read, reading
from tests.fuzz.harness import cpu_at_most
from tests.fuzz.samples import records

N = 150_000


@pytest.fixture(autouse=True)
def _no_hang():
    with cpu_at_most(20):
        yield


@pytest.mark.parametrize(
    "more",
    [
        lambda: {"(" * N: 1},
        lambda: {f"key {number}": 1 for number in range(N // 4)},
        lambda: {"answer": "So\n#### 4" + " " * N + "apples\nand more"},
    ],
    ids=["brackets in a name", "many names", "spaces in an answer"],
)
def test_table_row(more):
    [record] = read({"question": "P?", "response": "4."} | more())
    assert record.steps == ["4."]


def test_line_ends_after_a_problem_with_no_step():
    [refused] = reading({"input": "P" + "\n" * N, "label": "P" + "\n" * N, "task": "GSM8K"}, format="math-shepherd")
    assert isinstance(refused, Reject)


def test_many_controls_in_a_label_studio_task():
    task = records()["label-studio"]
    [made] = task["annotations"]
    others = [{"from_name": "remark", "value": {}}] * (N // 6)
    [record] = read(task | {"annotations": [made | {"result": made["result"] * (N // 12) + others}]})
    assert len(record.reviews[0].meta["label_studio"]) == len(others)


def test_digits_that_are_no_number():
    assert read_number("1" * N + "x") is None


@pytest.mark.parametrize("environment", ["array", "tabular"])
def test_spaces_where_a_tables_columns_should_be(environment):
    assert 'class="math' in text_to_html(f"$\\begin{{{environment}}}{' ' * N}x$")
