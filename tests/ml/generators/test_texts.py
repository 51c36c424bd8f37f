import pytest

from annotation.ml.generators.texts import next_step, solution_steps
from annotation.ml.served.reply import Reply


@pytest.mark.parametrize(
    "reply", [Reply.of("<think>Hm.</think>\nSo 4."), Reply.of("Hm.\n</think>\n\nSo 4."), Reply.of("So 4.", "Hm.")]
)
def test_reasoning_is_set_apart_however_it_comes(reply):
    assert solution_steps(reply, "auto", keep_reasoning=False) == ["So 4."]
    assert solution_steps(reply, "auto", keep_reasoning=True) == ["<think>\nHm.</think>", "So 4."]


def test_reasoning_that_never_ends_is_cut_off_and_is_all_there_is():
    reply = Reply.of("<think>Hm, $\\boxed{4}$?")
    assert reply.cut_off
    assert solution_steps(reply, "auto", keep_reasoning=False) == ["<think>\nHm, $\\boxed{4}$?"]


@pytest.mark.parametrize(
    ("reply", "step"),
    [
        (Reply("Three.\n\nFour."), "Three."),
        (Reply("One.\n\nx = 2\n\nThree."), "Three."),
        (Reply("x = 2\n\nThree."), "Three."),
        (Reply("x = 25 is too much."), "x = 25 is too much."),
        (Reply("Three.\n\nFou", cut_off=True), "Three."),
        (Reply("Thr", cut_off=True), None),
        (Reply("One.\n\nx = 2"), None),
        (Reply("", "Only reasoning."), None),
    ],
)
def test_the_next_step_is_the_first_whole_new_one(reply, step):
    assert next_step(reply, ["One.", "x = 2"]) == step
