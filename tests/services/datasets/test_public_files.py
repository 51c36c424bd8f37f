"""The public sample files, through the database."""

import json

import pytest
from django.core.management import call_command

from annotation.models import Label, Problem, Solution
from annotation.services.access import CONSOLE
from annotation.services.datasets import outcomes
from annotation.services.datasets.queries import OutcomeCheck
from tests.factories import export_bytes, export_lines, import_bytes
from tests.shared_data import shared_file

pytestmark = pytest.mark.django_db
P = {"actor": CONSOLE, "slug": "p"}

# Grading the larger files thrice would take a minute.
MOST_TO_REPEAT = 400
# Each file's format, and how many solution records and reviews it holds.
FILES = {
    "formats/bigbench_mistake_logical_deduction.jsonl": ("bigbench-mistake", 100, 100),
    "formats/math_shepherd.jsonl": ("math-shepherd", 7, 7),
    "formats/mr_gsm8k.json": ("mr-gsm8k", 30, 30),
    "gsm8k/example_model_solutions.jsonl": ("gsm8k", 5276, 0),
    "math500/test.jsonl": ("math", 0, 0),
    "pools/llama_math500_n16.jsonl": ("search-and-learn", 1600, 0),
    "pools/qwen_math_cot_100.jsonl": ("qwen-math", 800, 0),
    "prm800k/mixed_phases_sample.jsonl": ("prm800k", 6, 6),
    "prm800k/phase1_test.jsonl": ("prm800k", 106, 106),
    "prm800k/phase2_sample.jsonl": ("prm800k", 14, 14),
    "prm800k/scored_samples.jsonl": ("prm800k", 2, 0),
    "processbench/gsm8k.json": ("processbench", 400, 400),
    "processbench/math.json": ("processbench", 1000, 1000),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_imports_once_with_no_flag_and_its_export_moves_without_loss(name, capsys):
    def run_import():
        call_command("import", shared_file(name), "--project=p", "--json")
        return json.loads(capsys.readouterr().out)

    first = run_import()
    assert (*first["formats"], first["occurrences"], first["reviews"]) == FILES[name]
    assert first["problems"] > 0
    if first["occurrences"] > MOST_TO_REPEAT:
        return
    again = run_import()
    assert {again[added] for added in ("problems", "solutions", "occurrences", "reviews", "labels", "scores")} == {0}
    exported = export_bytes()
    import_bytes(exported, "other")
    assert export_bytes(slug="other").splitlines() == exported.splitlines()


@pytest.mark.parametrize("name", ["phase1_test", "phase2_sample", "mixed_phases_sample"])
def test_prm800k_is_rebuilt_from_the_stored_labels(name):
    data = shared_file(f"prm800k/{name}.jsonl").read_bytes()
    expected = [json.loads(text) for text in data.splitlines()]
    import_bytes(data)
    assert export_lines("prm800k") == expected

    label = Label.objects.order_by("review", "position", "candidate").first()
    label.rating = 0 if label.rating else 1
    label.save()
    assert export_lines("prm800k") != expected
    expected[0]["label"]["steps"][0]["completions"][0]["rating"] = label.rating
    assert export_lines("prm800k") == expected


def test_qwens_garbled_reference_is_pointed_out_and_one_correction_mends_it():
    import_bytes(shared_file("pools/qwen_math_cot_100.jsonl").read_bytes())
    garbled = Problem.objects.get(answer="4:30p..")
    assert garbled in {solution.problem for solution in outcomes.list_cases(**P, case=OutcomeCheck.DOUBTED)}
    assert outcomes.list_cases(**P, case=OutcomeCheck.DISPUTED).count() == 1
    outcomes.correct_answer(**P, problem_id=garbled.pk, answer="4:30 p.m.")
    assert set(Solution.objects.filter(problem=garbled).values_list("outcome", flat=True)) == {"correct"}
