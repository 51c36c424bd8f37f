import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.ml.builtin.arithmetic import check_arithmetic


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        ("2 + 3 * 4", "14", "20"),
        ("10 - 4 - 3", "3", "9"),
        ("12 × 1,200", "14,400", "14,000"),
        ("2 x 3 + 1", "7", "4"),
        (r"\$1{,}500 \div 4", r"\$375", r"\$365"),
        (r"\frac{1}{6} + \dfrac{1}{12}", r"\frac{1}{4}", r"\frac{2}{18}"),
        (r"\sqrt{13^2 - 5^{2}}", r"\boxed{12}", r"\boxed{8}"),
        (r"3\left(4 + 1\right)", "15", "13"),
        (r"\binom{9}{3}", "84", "72"),
        (r"3! \cdot 2!", "12", "6"),
        (r"80 \times 25\%", "20", "25"),
        ("3 / 4 * 100", "75%", "70%"),
        ("2 / 3", "0.67", "0.75"),
        ("-2^2 + 1", "-3", "5"),
    ],
)
@pytest.mark.parametrize("frame", ["{}", "So ${}$ it is.", "Итого: {} рублей", "Then\n\\[ x = {}. \\]"])
def test_a_numeric_equality_is_judged(frame, left, right, wrong):
    assert check_arithmetic(frame.format(f"{left} = {right}")) == (1, 0)
    assert check_arithmetic(frame.format(f"{left} = {wrong}")) == (0, 1)


def test_each_link_of_a_chain_counts():
    assert check_arithmetic("6^2 + 8^2 = 36 + 64 = 110") == (1, 1)


@pytest.mark.parametrize(
    "step",
    [
        "",
        "No sums here.",
        "x - 3 + 1 = 5",
        "2 + 4 = 2x",
        r"2 + 4 = 2 \pi",
        "f(2 + 1) = 10",
        "a_1 + 2 = 7",
        "Day 1 = 5 miles",
        "3,5 + 1 = 4,5",
        "3:30 + 15 = 3:45",
        "12 : 4 + 1 = 4",
        r"5 + 4 = 2 in the integers modulo 7",
        "17 / 5 = 3 remainder 2",
        "1 / 0 = 5",
        "9^9^9^9 = 1",
        "999999! = 1",
        r"\sqrt{-4} = 2",
        pytest.param("(" * 5000 + "1 + 1" + ")" * 5000 + " = 3", id="deep"),
        pytest.param("9" * 50_000 + " + 1 = 3", id="long"),
    ],
)
def test_what_cannot_be_read_for_certain_is_left_unjudged(step):
    assert check_arithmetic(step) == (0, 0)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"0129+-*/^(){}.,=!% x", r"\frac", r"\sqrt", r"\binom", " = "])).map("".join))
def test_any_jumble_gives_at_most_one_verdict_an_equals_sign(step):
    assert sum(check_arithmetic(step)) <= step.count("=")
