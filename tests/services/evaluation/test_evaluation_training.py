"""The experiments that train models of their own."""

import json
import random

import pytest
from django.core.management import call_command

from annotation.core.errors import InvalidInput
from annotation.core.evaluation.finding import Finding
from annotation.core.records import solution_id
from annotation.core.vocabulary import Split
from annotation.models import Project, Review, RewardModel
from annotation.services.access import CONSOLE
from annotation.services.evaluation.experiments import evaluate
from annotation.services.evaluation.inputs import MissingData
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.queries.problems import Limits
from annotation.services.evaluation.rated_problems import rated_problems
from annotation.services.reward_models.training import train_model
from tests.factories import import_lines, labelled_pool, line

pytestmark = pytest.mark.django_db

ROOMY = {"per_problem": 99, "solutions": 999, "steps": 9999, "characters": 999_999}


def run(name, **options):
    return evaluate(actor=CONSOLE, slug="p", name=name, options=EvaluationOptions(**options))


def rated(limits=None, **options):
    limits = Limits(**ROOMY | (limits or {}))
    return rated_problems(Project.objects.get(), EvaluationOptions(**options), limits, lambda *_: None)


def solution(n, opening, *, right, ratings=None, **fields):
    steps = [opening, f"The answer is $\\boxed{{{2 * n if right else 2 * n + 1}}}$."]
    return line(n, steps=steps, **fields) | ({"reviews": [{"annotator": "x", "ratings": ratings}]} if ratings else {})


def lucky_guesses(numbers):
    """Guessing is flawed but gets these problems right, so final answers teach the opposite of the labels."""
    return [
        record
        for n in numbers
        for record in (
            solution(n, "Guessing wildly.", right=True, ratings=[-1]),
            solution(n, "Adding with care.", right=False, ratings=[1, 1]),
        )
    ]


def unlucky_guesses(numbers):
    return [
        record
        for n in numbers
        for record in (solution(n, "Guessing wildly.", right=False), solution(n, "Adding with care.", right=True))
    ]


def test_each_way_learns_from_its_own_supervision_and_no_model_is_stored():
    import_lines([*lucky_guesses(range(1, 13)), solution(13, "No label.", right=True)])
    import_lines([*unlucky_guesses(range(20, 30)), *unlucky_guesses([20])[:1] * 2], split="test")
    result = run("supervision", n=(1, 4))
    at_four = {way: curve["4"] for way, curve in result["accuracy"].items()}
    assert at_four == {"process": 1, "verdict": 1, "final_answer": 0, "oracle": 1}
    # One problem has three copies of its wrong solution.
    assert result["accuracy"]["process"]["1"] == pytest.approx((9 / 2 + 1 / 4) / 10)
    assert result["differences"]["process_minus_final_answer"]["4"]["value"] == 1
    assert (result["trained_on"]["solutions"], result["trained_on"]["step_labels"], result["solutions"]) == (24, 36, 22)
    summary = result["shown"]["summary"]
    assert "cannot be told from the one trained on whole-solution verdicts" in summary
    assert "beats the one trained on final answers: +95.0" in summary
    assert not RewardModel.objects.exists()


def test_supervision_draws_empty_samples_and_withholds_a_figure_over_too_few_problems():
    import_lines(lucky_guesses(range(1, 13)))
    empty = [line(n, steps=[], id=solution_id(line(n)["problem"], []), generator="small") for n in (20, 20, 21)]
    import_lines([*unlucky_guesses([20]), *empty], split="test")
    result = run("supervision", n=(1, 64))
    assert result["accuracy"]["oracle"] == {"1": pytest.approx(1 / 8), "64": 1 / 2}
    assert result["shown"]["summary"].startswith("Too few for a figure: 2 held-out problems")


def test_a_way_with_nothing_to_learn_is_left_out_and_ungraded_solutions_teach_no_way():
    all_right = [
        record | {"steps": [record["steps"][0], f"So $\\boxed{{{record['answer']}}}$."]}
        for record in lucky_guesses(range(1, 11))
    ]
    import_lines([*all_right, solution(15, "Unsure.", right=True, ratings=[-1], answer=None)])
    import_lines(unlucky_guesses([20, 21]), split="test")
    result = run("supervision")
    assert (list(result["accuracy"]), result["trained_on"]["solutions"]) == (["process", "verdict", "oracle"], 20)
    notes = " ".join(result["shown"]["notes"])
    assert '"Final answers" is left out' in notes
    assert "outcome is unknown: 1." in notes


def test_on_the_train_split_the_evaluated_problems_are_kept_out_of_training():
    import_lines(labelled_pool(18))
    result = run("supervision", split=Split.TRAIN)
    assert (result["trained_on"]["problems"], result["problems"]) == (12, 6)


def test_missing_data_says_what_to_import_or_label():
    import_lines(labelled_pool(5))
    with pytest.raises(MissingData, match=r"needs 20 train solutions .* has 10\. Have a round labelled"):
        run("supervision")
    with pytest.raises(MissingData, match=r"needs 100 train solutions .* has 10 of 5\. .* name a PRM as the teacher"):
        run("label-efficiency")
    import_lines(labelled_pool(10))
    import_lines([line(50)], split="test")
    with pytest.raises(MissingData, match=r"nothing to pick among\. Import several solutions a problem"):
        run("supervision")


def test_a_teacher_that_faults_nothing_teaches_nothing():
    import_lines([line(n, says=says, score=0.9) for n in range(1, 51) for says in (0, 2 * n)])
    for name in ("supervision", "label-efficiency"):
        with pytest.raises(MissingData, match="Choose another threshold"):
            run(name, teacher="imported")


def test_a_teacher_rates_up_to_the_first_step_below_the_threshold_and_only_train_problems():
    import_lines([line(1, step_scores=[0.8, 0.7, 0.1], reviews=[{"annotator": "x", "ratings": [-1]}]), line(2)])
    import_lines([line(3, score=0.1)], split="test")
    for options, ratings in (
        ({}, [-1]),
        ({"teacher": "imported"}, [1, -1]),
        ({"teacher": "imported", "threshold": 0.7}, [1, 1, -1]),
    ):
        assert [known.ratings for problem in rated(**options).problems for known in problem.known] == [ratings]
    assert Review.objects.count() == 1


def test_an_orm_cannot_teach():
    import_lines([line(scores={"outcome": {"kind": "orm", "solution": 2}})])
    with pytest.raises(InvalidInput, match="Name a PRM as the teacher"):
        run("supervision", teacher="outcome")


@pytest.mark.parametrize("limit", [{"solutions": 6}, {"steps": 12}, {"characters": 280}])
def test_a_large_pool_is_sampled_by_the_seed_with_labelled_solutions_first(limit):
    import_lines([*labelled_pool(8), *(line(n, says=-says) for n in range(1, 9) for says in (1, 2, 3))])
    first, again, other = (rated({"per_problem": 2, **limit}, seed=seed) for seed in (0, 0, 1))
    assert [[bool(known.ratings) for known in problem.known] for problem in first.problems] == [[True, True]] * 3
    assert first == again != other
    assert "6 of 16 train solutions were drawn by the seed: 3 problems" in first.notes[0]


def test_a_trained_teacher_scores_only_the_sample():
    import_lines(labelled_pool(10))
    train_model(actor=CONSOLE, slug="p", name="large")
    assert len(rated({"solutions": 4}, teacher="large").problems) == 2
    assert RewardModel.objects.get().scores.count() == 4


def test_the_command_replays_every_setting_against_a_teacher(tmp_path, capsys):
    draw = random.Random(0)
    records = []
    for n in range(1, 51):
        for right in (True, False):
            opening = (
                f"{draw.choice(['Adding', 'Summing', 'Guessing' if not right else 'Counting'])} them, {right * n}."
            )
            records.append(solution(n, opening, right=right, step_scores=[1 if right else 0.2, 1]))
    import_lines(records)
    plot = tmp_path / "plot.svg"
    arguments = ("--project=p", "--teacher=imported", "--seeds=1", "--json", f"--plot={plot}")
    call_command("evaluate", "label-efficiency", *arguments)
    result = json.loads(capsys.readouterr().out)
    assert list(result["strategies"]) == ["uniform", "default", "uncorrected", "convincing-wrong", "uncertain"]
    assert (result["budgets"][0], result["budgets"][-1], result["solutions"], result["steps"]) == (20, 33, 100, 150)
    assert result["strategies"]["convincing-wrong"]["with_error"] > result["strategies"]["uniform"]["with_error"]
    finding = Finding.from_json(result)
    # Twenty labels already separate these steps, so no setting can be better.
    assert finding.summary.count("cannot be told from uniform") == 4
    assert 'made by the teacher "imported"' in finding.basis
    assert all(warning in " ".join(finding.notes) for warning in ("factors therefore say little", "fewer than 3 seeds"))
    assert "Uncorrected" in plot.read_text()
