import json
from importlib.resources import files

from annotation.core.progress import silent
from annotation.core.vocabulary import ModelKind
from annotation.ml.builtin.arithmetic import check_arithmetic
from annotation.ml.builtin.training import train_builtin
from annotation.ml.interfaces import Attempts, Example, Target

RECORDS = [json.loads(line) for line in (files("annotation") / "demo/pool.jsonl").read_bytes().splitlines()]
REVIEWED = [(record, review) for record in RECORDS for review in record.get("reviews", [])]


def is_wrong(record):
    return "\\boxed" in record["steps"][-1] and f"\\boxed{{{record['answer']}}}" not in record["steps"][-1]


def test_every_review_is_model_labelled_and_stops_at_the_first_error():
    for record, review in REVIEWED:
        *before, last = review["ratings"]
        assert review["source"] == "model"
        assert -1 not in before
        assert review["finish_reason"] == ("found_error" if last == -1 else "solution")
        assert last == -1 or (len(before) + 1 == len(record["steps"]) and not is_wrong(record))


def test_no_step_that_is_rated_good_holds_a_failed_sum():
    good = [
        step
        for record, review in REVIEWED
        for step, rating in zip(record["steps"], review["ratings"], strict=False)
        if rating >= 0
    ]
    assert [step for step in good if check_arithmetic(step)[1]] == []


def test_a_first_round_has_wrong_answers_to_twenty_problems_to_pick_from():
    unreviewed = [record for record in RECORDS if record["split"] == "train" and "reviews" not in record]
    assert len({record["problem"] for record in unreviewed if is_wrong(record)}) >= 20


def test_the_reviews_train_a_model_that_beats_chance():
    examples = []
    for problem in dict.fromkeys(record["problem"] for record in RECORDS if record["split"] == "train"):
        records = [record for record in RECORDS if record["problem"] == problem]
        targets = [Target(i, review["ratings"]) for i, r in enumerate(records) for review in r.get("reviews", [])]
        examples.append(Example(Attempts(problem, [record["steps"] for record in records]), targets))
    trained = train_builtin(examples, kind=ModelKind.PRM, seed=0, progress=silent)
    assert trained.figures["step_auc"] > 0.6
