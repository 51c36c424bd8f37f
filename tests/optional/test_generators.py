"""A real small language model writes solutions and steps. Skipped unless torch and transformers are installed."""

import pytest

from annotation.ml.sampling import SolutionPlan, StepPlan
from annotation.ml.served.errors import ModelError
from annotation.models import CandidateStep, Provider
from annotation.services.access import CONSOLE
from annotation.services.generation.solutions import generate_solutions
from annotation.services.generation.steps import propose_steps
from tests.factories import export_lines, import_lines, make_queue

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def provider():
    pytest.importorskip("transformers")
    pytest.importorskip("torch").set_num_threads(1)
    return Provider.objects.create(name="smol", kind="transformers", location="HuggingFaceTB/SmolLM2-135M-Instruct")


def generate(slug="p", problem="What is 2 + 3?", **fields):
    import_lines([{"problem": problem, "answer": "5"}], slug)
    return generate_solutions(actor=CONSOLE, slug=slug, plan=SolutionPlan(provider="smol", **fields))


def test_a_sample_that_ends_by_itself_goes_to_the_grader():
    result = generate(prompt="{problem} Answer in one short sentence.", n=1, temperature=0, max_tokens=40)
    (line,) = export_lines()
    assert (result.cut_off, line["generator"], line.get("overruled")) == (0, "smol", None)
    # So small a model may well be wrong. It writes a sentence, without the prompt or an end token.
    assert line["steps"][-1].endswith(".")
    assert "short sentence" not in line["steps"][0]


def test_samples_differ_follow_from_the_seed_and_are_cut_off_at_the_cap():
    assert generate(n=2, max_tokens=8, temperature=1.2).outcomes == {"no_answer": 2}
    generate("again", n=2, max_tokens=8, temperature=1.2)
    first, second = ([line["steps"] for line in export_lines(slug=slug)] for slug in ("p", "again"))
    assert first == second
    assert first[0] != first[1]


def test_it_proposes_a_step():
    make_queue(1, step_count=1)
    plan = StepPlan(provider="smol", prompt="{problem} Be brief.", count=1, temperature=0, max_tokens=40)
    assert propose_steps(actor=CONSOLE, slug="p", plan=plan).steps == 1
    assert CandidateStep.objects.get().generator == "smol"


def test_a_prompt_beyond_the_context_is_refused():
    with pytest.raises(ModelError, match="Shorten it"):
        generate(problem="1 + " * 9000)


def test_a_folder_without_a_model_is_reported_without_its_path(tmp_path):
    Provider.objects.update(location=str(tmp_path))
    with pytest.raises(ModelError, match="could not be loaded") as caught:
        generate()
    assert str(tmp_path) not in str(caught.value)
