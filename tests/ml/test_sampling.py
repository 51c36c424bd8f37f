import pytest

from annotation.core.errors import InvalidInput
from annotation.ml.sampling import SolutionPlan, StepPlan


def plan(**fields):
    return SolutionPlan(provider="served", **fields)


def test_braces_and_latex_stay_text():
    problem = r"Is \frac{1}{2} in {problem} or \1 \g<0>?"
    opening = r"{0} {x} {{y}} %s \boxed{} \text{problem}: "
    assert plan(prompt=opening + "{problem}").prompt_for(problem) == opening + problem
    assert plan(prompt="{{problem}}").prompt_for("Why?") == "Why?"


def test_only_settings_that_change_a_sample_make_another_recipe():
    key = plan(prompt="a\n{problem}", temperature=1).key("m")
    assert plan(prompt="a\r\n{problem}\n", temperature=1.0, n=9, limit=2, split="test").key("m") == key
    changes = [{"prompt": "{problem}"}, {"seed": 1}, {"max_tokens": 9}, {"temperature": 0.5}, {"system": "x"}]
    others = {plan(**{"prompt": "a\n{problem}", "temperature": 1, **change}).key("m") for change in changes}
    assert len(others | {key, plan(prompt="a\n{problem}", temperature=1).key("other")}) == 7


def test_each_sample_has_a_seed_of_its_own():
    seeds = {plan(seed=seed).seed_for(problem, n) for seed in (0, 1) for problem in "ab" for n in range(50)}
    assert len(seeds) == 200


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"prompt": r"Solve the \text{problem}."}, "has no {problem}"),
        ({"prompt": "{problem}\0"}, "plain text"),
        ({"n": 0}, "from 1 to"),
        ({"temperature": float("nan")}, "from 0 to 2"),
        ({"temperature": 0, "n": 2}, "would be the same"),
        ({"split": "dev"}, "train, test, all"),
        ({"limit": -1}, "limit"),
    ],
)
def test_a_bad_plan_says_what_to_change(fields, words):
    with pytest.raises(InvalidInput, match=words):
        plan(**fields)


def test_no_more_steps_are_sampled_than_can_be_shown():
    with pytest.raises(InvalidInput, match="from 1 to 5"):
        StepPlan(provider="served", count=6)
