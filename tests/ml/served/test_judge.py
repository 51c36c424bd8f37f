import pytest

from annotation.ml.interfaces import Attempts, Unscored
from annotation.ml.served.errors import ModelError
from annotation.ml.served.judge import JudgeScorer
from tests.model_server import DIALECTS, Says


def judge(body):
    if "slip" in body["messages"][0]["content"].rpartition("<step_to_judge>")[2]:
        return Says("Wrong", odds={"Wrong": 0.5, " wrong": 0.1, "Correct": 0.2, "The": 0.2})
    return Says("correct", odds={"correct": 0.7, "Ne": 0.2, "wrong": 0.1})


def score(server, *solutions, **options):
    return JudgeScorer(server.provider(**options)).score([Attempts("Why?", solutions)])[0]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_probabilities_come_from_logprobs_where_the_server_gives_them(server, dialect):
    server.dialect, server.write = dialect, judge
    (scored,) = score(server, ["Fine.", "A slip.", "Fine again."])
    bare = dialect in ("ollama", "openai-reasoning")
    assert scored.steps == pytest.approx([0.95, 0.1, 0.95] if bare else [0.9, 0.25, 0.9], abs=1e-4)
    assert scored.classes[0] == pytest.approx([0.05, 0.05, 0.9] if bare else [0.1, 0.2, 0.7])


def test_a_shared_opening_is_judged_once_and_without_what_follows(server):
    server.write = judge
    score(server, ["Start.", "Left."], ["Start.", "Right."])
    prompts = [body["messages"][0]["content"] for body in server.bodies]
    assert sorted(("Left." in prompt, "Right." in prompt) for prompt in prompts) == [(0, 0), (0, 1), (1, 0)]


@pytest.mark.parametrize(
    ("says", "good"),
    [
        (Says("**Incorrect.**"), 0.1),
        (Says("Wrong. It would be 4 if it were correct."), 0.1),
        (Says("Correct addition gives 4, so: wrong"), 0.1),
        (Says("<think>Is it wrong? No.</think> correct", odds={" correct": 0.6, " wrong": 0.4}), 0.6),
        (Says("neutral", reasoning="Perhaps wrong"), 0.95),
        (Says("That is not correct."), None),
        (Says("It may be correct", finish_reason="length"), None),
        (Says(None, reasoning="correct", finish_reason="length"), None),
    ],
)
def test_the_verdict_is_found_in_what_models_really_write(server, says, good):
    server.script(says)
    (scored,) = score(server, ["One."])
    assert isinstance(scored, Unscored) if good is None else scored.steps == pytest.approx([good], abs=1e-4)


def test_a_judge_that_never_gives_a_verdict_stops_the_job(server):
    server.write = lambda body: Says(None, finish_reason="length")
    with pytest.raises(ModelError, match="judge_tokens"):
        score(server, *([f"Step {n}."] for n in range(50)), concurrency=1)
    assert len(server.bodies) == 5


@pytest.mark.parametrize("dialect", ["openai", "vllm-old", "llama.cpp", "ollama"])
def test_a_solution_that_is_too_long_is_marked_after_one_request(server, dialect):
    server.dialect, server.write, server.context = dialect, judge, 400
    options = {"max_length": 400} if dialect == "ollama" else {}
    long, short = score(server, ["One.", "Two.", "x " * 400], ["Fine."], **options)
    assert (long, len(short.steps), len(server.bodies)) == (Unscored("It is too long for the judge's context."), 1, 2)
