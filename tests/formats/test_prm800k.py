import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from annotation.core.scores import Score
from annotation.core.vocabulary import Source, Split
from tests.formats.helpers import jsonl, ratings_of, read, refusal, review, solution, write, written
from tests.shared_data import shared_file


def step(*completions, chosen=None, human=None):
    listed = [{"text": text, "rating": rating, "flagged": flagged} for text, rating, flagged in completions]
    return {"completions": listed or None, "human_completion": human, "chosen_completion": chosen}


def line(steps, finish, **question):
    return {
        "labeler": "abc",
        "timestamp": "2022-07-30T23:23:32",
        "generation": -1,
        "is_quality_control_question": True,
        "is_initial_screening_question": True,
        "question": {"problem": "P", "ground_truth_answer": "4", **question},
        "label": {"steps": steps, "total_time": 1234, "finish_reason": finish},
    }


MINE = {"text": "Mine.", "rating": None, "source": "human", "flagged": False}
PHASE_1 = line(
    [
        step(("A", 0, False), ("B", 1, False), ("C", None, True), chosen=1),
        step(("D", -1, False), human=MINE),
        step(("E", 1, None), chosen=0, human="As text."),
        step(human=MINE | {"corrected_rating": -1}),
        step(),
    ],
    "give_up",
)
GENERATED = {
    "ground_truth_solution": "Worked.",
    "pre_generated_steps": ["A", "B", "C"],
    "pre_generated_answer": "",
    "pre_generated_verifier_score": 0.25,
}
PHASE_2 = line([step(("A", 0, None), chosen=0), step(("B", -1, None), ("B", 1, False))], "found_error", **GENERATED)
ODD = line([step(("A", 1, False)), step(("B", -1, True), chosen=0)], "found_error", **GENERATED) | {"batch": 3}


def through_native(data):
    return read(write("native", read(data)))


@pytest.mark.parametrize("source", [PHASE_1, PHASE_2, ODD])
def test_line_comes_back_equal(source):
    assert written("prm800k", through_native(source)) == [source]


@pytest.mark.parametrize("name", ["phase1_test", "phase2_sample", "mixed_phases_sample"])
def test_public_file_comes_back_equal(name):
    data = shared_file(f"prm800k/{name}.jsonl").read_bytes()
    assert written("prm800k", through_native(data)) == [json.loads(line) for line in data.splitlines()]


def test_path_takes_the_chosen_step_else_the_written_one():
    [record] = read(PHASE_1)
    assert record.steps == []
    assert written("trl", [record])[0]["completions"] == ["B", "Mine.", "E", "Mine."]
    assert ratings_of(record) == [[1, 1, 1, -1]]


def test_changing_a_label_changes_the_line():
    [record] = read(PHASE_2)
    [old] = record.reviews
    record.reviews = [replace(old, labels=[replace(old.labels[0], rating=-1)])]
    assert written("prm800k", [record])[0]["label"]["steps"] == [step(("A", -1, None))]


def test_lines_of_one_solution_keep_their_own_scores_once_merged():
    other = PHASE_2 | {"question": PHASE_2["question"] | {"pre_generated_verifier_score": 0.5}}
    first, second = read(jsonl(PHASE_2, other))
    merged = replace(first, reviews=first.reviews + second.reviews, final_answer="found by grading")
    assert written("prm800k", [merged]) == [PHASE_2, other]


def test_review_made_here_takes_the_form_of_phase_2():
    time = datetime(2025, 1, 2, 3, 4, 5, tzinfo=UTC)
    record = solution(["A", "B", "C"], review([0, -1], finished_at=time, round=2, elapsed_ms=9), final_answer="41")
    record.occurrences[0].scores = {"v2": Score.from_steps([0.5, 0.5, 1.0])}
    [made] = written("prm800k", [record], model="v2")
    assert (made["timestamp"], made["generation"]) == ("2025-01-02T03:04:05.000000", 2)
    assert made["question"]["pre_generated_verifier_score"] == 0.25
    assert made["label"] == {
        "steps": [step(("A", 0, None), chosen=0), step(("B", -1, None))],
        "total_time": 9,
        "finish_reason": "found_error",
    }


def test_model_labels_do_not_pass_as_a_persons():
    [made] = written("prm800k", [solution(["A"], review([1], annotator="judge", source=Source.MODEL))])
    assert (made["labeler"], made["source"]) == ("model:judge", "model")
    [back] = read(made)[0].reviews
    assert (back.annotator, back.source) == ("judge", Source.MODEL)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([step(("A", 5, None))], '"label.steps[0].completions[0].rating" is 5'),
        ([step(("A", 1, None), chosen=1)], '"label.steps[0].chosen_completion" is 1'),
        ([step(), step(("A", 1, None), chosen=0)], "at step 1"),
    ],
)
def test_bad_step_is_refused(steps, words):
    assert words in refusal(line(steps, "solution"))


def test_a_held_out_problem_stays_held_out():
    records = [solution(["A"], review([1]), split=split) for split in (Split.TEST, Split.TRAIN)]
    assert [record.problem.split for record in read(write("prm800k", records))] == [Split.TEST, None]


@pytest.mark.parametrize(
    ("given", "expected"),
    [(PHASE_1, None), (PHASE_2, None), (PHASE_2 | {"split": "train"}, "test"), (PHASE_2 | {"split": "dev"}, "dev")],
)
def test_a_files_own_line_names_the_split_only_if_it_did_and_never_wrongly(given, expected):
    [record] = read(given)
    record.problem.split = Split.TEST
    assert written("prm800k", [record])[0].get("split") == expected


def test_bare_ratings_are_written_as_those_beside_a_flagged_step_are():
    steps, bare = ["a", "b", "c", "d"], review([1, 0, -1, 1])
    flagged = replace(bare, labels=[*bare.labels[:3], replace(bare.labels[3], unsure=True)])
    short_way, long_way = (written("prm800k", [solution(steps, one)])[0]["label"]["steps"] for one in (bare, flagged))
    assert short_way[:3] == long_way[:3]
    assert short_way[3] != long_way[3]
