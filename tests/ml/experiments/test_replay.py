import random
from dataclasses import replace

import numpy as np
import pytest

from annotation.core.progress import silent
from annotation.core.selection import CONVINCING_RIGHT, Plan
from annotation.core.skew import UNCORRECTED
from annotation.core.vocabulary import ModelKind, Outcome
from annotation.ml.builtin.model import Model
from annotation.ml.builtin.training import train_builtin
from annotation.ml.experiments.problems import KnownProblem, KnownSolution, ratings_until
from annotation.ml.experiments.replay import Corpus, budgets_for, replay, rounds
from annotation.ml.experiments.settings import DEFAULT, SETTINGS, UNIFORM, Setting
from annotation.ml.interfaces import Attempts, Example, Target

WORDS = ["".join(random.Random(n).choices("abcdefghijk", k=6)) for n in range(60)]


def make_problems(count=60, each=3, wrong_share=0.5):
    """A flawed step has one of 20 telling words, so a model improves with each kind of error that it has seen."""
    draw = random.Random(0)
    problems = []
    for n in range(count):
        solutions, known = [], []
        for index in range(each):
            error = draw.randrange(3) if draw.random() < wrong_share else None
            solutions.append([draw.choice(WORDS[:20] if step == error else WORDS[20:]) for step in range(3)])
            outcome = Outcome.CORRECT if error is None else Outcome.WRONG
            known.append(KnownSolution(n * each + index, outcome, ratings=ratings_until(error, 3)))
        problems.append(KnownProblem(f"key {n}", Attempts(f"Problem {n}", solutions), known))
    return problems


@pytest.fixture(scope="module")
def corpus():
    return Corpus(make_problems())


def played(corpus, setting, budgets=(20, 40), pool=None):
    return list(rounds(corpus, corpus.pool(0, 0) if pool is None else pool, setting, budgets, (0, 0)))


def test_three_seeds_hold_out_each_problem_once_and_whole(corpus):
    pools = np.array([corpus.pool(0, turn) for turn in range(4)])
    assert (pools[:3].sum(axis=0) == 2).all()
    assert not any(set(corpus.problem[pool]) & set(corpus.problem[~pool]) for pool in pools)
    assert (pools[3] != pools[0]).any()


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_spends_its_budget_within_the_pool_after_the_same_first_round(corpus, name):
    first, second = played(corpus, SETTINGS[name])
    assert (first.labelled == played(corpus, UNIFORM, [20])[0].labelled).all()
    assert (first.labelled.sum(), second.labelled.sum()) == (20, 40)
    assert (first.labelled <= second.labelled).all()
    assert (second.labelled <= corpus.pool(0, 0)).all()


def test_convincing_wrong_picks_the_wrong_answers_that_the_last_model_scored_highest():
    corpus = Corpus(make_problems(150, each=1))
    first, second = played(corpus, SETTINGS["convincing-wrong"], (20, 30))
    scores = np.bincount(corpus.solution, -np.logaddexp(0, first.log_odds))
    picked, passed_over = second.labelled & ~first.labelled, corpus.pool(0, 0) & ~second.labelled & corpus.flawed
    assert corpus.flawed[picked].all()
    assert scores[picked].min() >= scores[passed_over].max()


def test_the_cap_a_problem_does_not_cut_the_budget():
    assert played(Corpus(make_problems(6, each=16)), UNIFORM)[-1].labelled.sum() == 40


def test_ratings_that_were_not_paid_for_never_reach_the_model(corpus):
    last = played(corpus, DEFAULT)[-1]
    falsified = [
        replace(problem, known=[k if last.labelled[k.id] else replace(k, ratings=[-1]) for k in problem.known])
        for problem in corpus.problems
    ]
    assert (played(Corpus(falsified), DEFAULT)[-1].log_odds == last.log_odds).all()


def test_the_replayed_model_ranks_steps_as_the_trained_one_does(corpus):
    (last,) = played(corpus, UNIFORM, [40])
    examples = [
        Example(p.attempts, [Target(index, k.ratings) for index, k in enumerate(p.known) if last.labelled[k.id]])
        for p in corpus.problems
    ]
    model = Model.from_files(train_builtin(examples, kind=ModelKind.PRM, seed=0, progress=silent).files)
    scores = model.score([problem.attempts for problem in corpus.problems])
    steps = np.array([step for siblings in scores for score in siblings for step in score.steps])
    assert np.corrcoef(np.log((1 - steps) / steps), last.log_odds)[0, 1] > 0.9999


def test_the_default_picks_are_corrected_and_uniform_ones_are_not(corpus):
    assert played(corpus, DEFAULT)[-1].correction.stand_ins
    assert played(corpus, UNIFORM)[-1].correction == UNCORRECTED


def test_labels_without_an_error_train_no_model_and_the_next_round_is_random():
    corpus = Corpus(make_problems(wrong_share=0))
    _, second = played(corpus, DEFAULT)
    assert second.log_odds is None
    assert (second.labelled == played(corpus, UNIFORM)[-1].labelled).all()


def test_where_errors_are_rare_seeking_them_wins_and_avoiding_them_loses():
    avoiding = Setting("", Plan(size=1, strategy=CONVINCING_RIGHT, right_share=0, control=0))
    seeking = Setting("", Plan(size=1, right_share=0))
    settings = {"uniform": UNIFORM, "seeking": seeking, "avoiding": avoiding}
    result = replay(Corpus(make_problems(120, wrong_share=0.3)), settings, 3, 0, silent)
    uniform, seeking, avoiding = result.curves.values()
    assert (uniform.standing, seeking.standing, avoiding.standing) == ("unclear", "wins", "loses")
    assert avoiding.factor.interval[1] < uniform.factor.value == 1 < seeking.factor.interval[0]
    # A review ends at the first error, so these picks also take fewer step labels.
    assert seeking.step_factor.value > seeking.factor.value


def test_budgets_grow_to_half_of_the_pool():
    assert budgets_for(1280) == [20, 40, 80, 160, 320, 640]
