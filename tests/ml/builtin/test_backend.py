import json
import random
import zlib
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from annotation.core.errors import InvalidInput
from annotation.core.progress import silent
from annotation.core.vocabulary import ModelKind
from annotation.ml.builtin import dataset
from annotation.ml.builtin.features import describe
from annotation.ml.builtin.model import FORMAT_VERSION, Model
from annotation.ml.builtin.training import train_builtin
from annotation.ml.interfaces import Attempts, Example, Target


def sums(count, *, seed=0, error_share=0.5, labels_fit=True):
    """Problems with two solutions of three additions each. A review stops at the first slip."""
    rng = random.Random(seed)
    examples = []
    for number in range(count):
        terms = [rng.randrange(10, 500) for _ in range(4)]
        solutions, targets = [], []
        for index in range(2):
            slip = rng.randrange(3) if rng.random() < error_share else None
            total, steps = terms[0], []
            for position, term in enumerate(terms[1:]):
                result = total + term + (rng.randrange(1, 9) if labels_fit and position == slip else 0)
                steps.append(f"Adding gives {total} + {term} = {result}.")
                total = result
            solutions.append(steps)
            targets.append(Target(index, [1, 1, 1] if slip is None else [1] * slip + [-1], correct=slip is None))
        examples.append(Example(Attempts(f"Problem {number}: add {terms}.", solutions), targets))
    return examples


def train(examples, kind=ModelKind.PRM, seed=0, progress=silent):
    return train_builtin(iter(examples), kind=kind, seed=seed, progress=progress)


def rated_scores(scorer, examples):
    scores = scorer.score([example.attempts for example in examples])
    return [
        pair
        for example, own in zip(examples, scores, strict=True)
        for target in example.targets
        for pair in zip(target.ratings, own[target.solution].steps, strict=False)
    ]


@pytest.fixture(scope="module")
def prm():
    return train(sums(60))


@pytest.fixture(scope="module")
def orm():
    return train(sums(60), ModelKind.ORM)


def test_twenty_reviews_teach_it_to_find_slips_in_new_problems():
    pairs = rated_scores(Model.from_files(train(sums(10)).files), sums(30, seed=1))
    assert max(score for rating, score in pairs if rating < 0) < min(score for rating, score in pairs if rating > 0)


def test_a_failed_sum_counts_against_a_step_even_if_training_held_none():
    scorer = Model.from_files(train(sums(10, labels_fit=False)).files)
    (right,), (wrong,) = scorer.score([Attempts("Add.", [[f"So 20 + 30 = {result}."]]) for result in (50, 60)])
    assert 1 - wrong.solution > 1.3 * (1 - right.solution)


@pytest.mark.parametrize("siblings", [0, 100])
def test_it_works_with_fewer_or_more_siblings_than_in_training(prm, siblings):
    right, wrong = ["Adding gives 20 + 30 = 50."], ["Adding gives 20 + 30 = 57."]
    batch = [Attempts("Add 20 and 30.", [steps, *[right] * siblings]) for steps in (right, wrong)]
    good, bad = (scores[0].solution for scores in Model.from_files(prm.files).score(batch))
    assert bad < 0.5 < good


def test_an_orm_tells_right_from_wrong(orm):
    examples = sums(30, seed=1)
    scores = Model.from_files(orm.files).score([example.attempts for example in examples])
    assert [[score.solution > 0.5 for score in own] for own in scores] == [
        [target.correct for target in example.targets] for example in examples
    ]
    assert (scores[0][0].kind, scores[0][0].steps) == (ModelKind.ORM, None)
    assert orm.figures["solution_auc"] > 0.95


def test_probabilities_match_the_rate_of_rare_errors():
    scorer = Model.from_files(train(sums(400, error_share=0.1, labels_fit=False)).files)
    pairs = rated_scores(scorer, sums(400, seed=1, error_share=0.1, labels_fit=False))
    assert mean(1 - score for _, score in pairs) == pytest.approx(mean(rating < 0 for rating, _ in pairs), abs=0.015)


def test_figures_count_the_labels_and_judge_held_out_problems(prm):
    ratings = [rating for example in sums(60) for target in example.targets for rating in target.ratings]
    counts = {"problems": 60, "solutions": 120, "labels": len(ratings), "negative": ratings.count(-1), "neutral": 0}
    figures = json.loads(json.dumps(prm.figures, allow_nan=False))
    assert figures.items() >= counts.items()
    assert min(figures["step_auc"], figures["f1"]) > 0.95


def test_held_out_figures_gain_nothing_from_memorised_problems():
    repeated = [replace(example, targets=list(example.targets) * 5) for example in sums(100, labels_fit=False)]
    assert train(repeated).figures["step_auc"] < 0.65


def test_two_labels_give_a_model_but_no_held_out_figures():
    trained = train([Example(Attempts("Why?", [["Because.", "Hence."]]), [Target(0, [1, -1])])])
    assert set(trained.figures) == {"problems", "solutions", "labels", "positive", "neutral", "negative"}
    ((score,),) = Model.from_files(trained.files).score([Attempts("Why?", [["Because.", "Hence."]])])
    assert score.steps[0] > score.steps[1]


def test_neutral_steps_are_learnt_where_they_are_labelled(prm):
    idle = [Example(Attempts(f"Riddle {n}", [["Let me think."]]), [Target(0, [0])]) for n in range(15)]
    batch = [Attempts("A riddle", [["Let me think."]])]
    assert Model.from_files(train(sums(20) + idle).files).score(batch)[0][0].classes[0][1] > 0.5
    assert Model.from_files(prm.files).score(batch)[0][0].classes[0][1] == 0


def test_the_same_seed_and_labels_give_the_same_files_in_any_order(prm):
    assert train(sums(60)[::-1]) == prm
    assert train(sums(60), seed=1).files != prm.files


def test_beyond_the_cap_it_learns_from_a_sample_and_says_so(monkeypatch, prm):
    monkeypatch.setattr(dataset, "MAX_LABELS", 100)
    figures = train(sums(60)).figures
    assert 100 <= figures["labels_sampled"] < 106
    assert figures["labels"] == prm.figures["labels"]


@pytest.mark.parametrize(
    ("kind", "target", "message"),
    [
        (ModelKind.PRM, Target(0, correct=True), "no step labels"),
        (ModelKind.PRM, Target(0, [1, 0]), "Label some solutions with a wrong answer"),
        (ModelKind.PRM, Target(0, [-1]), "Label some solutions with a correct answer"),
        (ModelKind.ORM, Target(0, [1, -1]), "no graded solutions"),
        (ModelKind.ORM, Target(0, correct=True), "some with a wrong answer"),
        (ModelKind.ORM, Target(0, correct=False), "some with a correct answer"),
    ],
)
def test_too_little_to_learn_from_says_what_to_add(kind, target, message):
    with pytest.raises(InvalidInput, match=message):
        train([Example(Attempts("Why?", [["One.", "Two."]]), [target])], kind)


@pytest.mark.parametrize("kind", ModelKind)
def test_odd_solutions_train_and_score(kind):
    solutions = [[], [""], [" \n", "\x00\ud800"], ["所以答案是七。", "إذن", "🙂"], ["1 + 1 = 2"] * 2000]
    odd = Attempts("", solutions)
    targets = [Target(index, [1] * len(steps), correct=True) for index, steps in enumerate(solutions)]
    scorer = Model.from_files(train([*sums(5), Example(odd, targets)], kind).files)
    nothing, scores = scorer.score([Attempts("Alone", []), odd])
    assert nothing == scorer.score([]) == []
    assert [0 <= score.solution <= 1 for score in scores] == [True] * len(solutions)
    if kind is ModelKind.PRM:
        assert [len(score.steps) for score in scores] == [len(steps) for steps in solutions]
        assert np.allclose([sum(classes) for score in scores for classes in score.classes], 1)


def test_a_score_does_not_depend_on_other_problems_in_the_batch(prm):
    scorer, batch = Model.from_files(prm.files), [example.attempts for example in sums(70, seed=2)]
    assert scorer.score(batch) == [scorer.score([attempts])[0] for attempts in batch]


def test_progress_only_rises():
    shares = []
    train(sums(10), progress=lambda share, stage: shares.append(share))
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model.json": b'{"version": 999}'}, "format 999"),
        ({"model.json": b"[]"}, "damaged"),
        ({"error.npz": b"PK\x03\x04 cut"}, "damaged"),
        ({"error.npz": b""}, "damaged"),
    ],
)
def test_files_that_cannot_be_read_are_refused(prm, change, message):
    with pytest.raises(InvalidInput, match=message):
        Model.from_files({**prm.files, **change})


def test_features_stay_as_stored_models_expect_them():
    """When this fails after a change to the features, raise FORMAT_VERSION and record the new checksums."""
    steps = [r"So $\frac{6}{2} = 3$, früh.", "However, 3 + 1,000 = 1004, 对 \\boxed{1004}"]
    rows = describe(ModelKind.PRM, [(Attempts("So halve 6 and add 1000 or 9.", [steps, ["It is 3."]]), [0])])
    words = zlib.crc32(str(rows.words.indices.tolist()).encode())
    signals = zlib.crc32(" ".join(f"{value:.3f}" for value in rows.signals.flat).encode())
    assert (FORMAT_VERSION, words, signals) == (1, 2529137768, 2670080114)


def disputed(extra):
    """The chance given to a step that each problem's review calls positive, and its `extra` target negative."""
    attempts = [Attempts(f"Riddle {n}", [["Perhaps so.", "Or not."]]) for n in range(20)]
    trained = train([Example(one, [Target(0, [1, -1]), extra]) for one in attempts])
    return Model.from_files(trained.files).score(attempts[:1])[0][0].steps[0], trained.figures["labels"]


def test_ratings_count_by_their_weight_and_from_their_start():
    assert disputed(Target(0, [-1], weight=0.1))[0] > 0.75 > 0.25 > disputed(Target(0, [-1], weight=9))[0]
    assert disputed(Target(0, [-1, -1], start=1)) == (pytest.approx(1, abs=0.1), 60)
