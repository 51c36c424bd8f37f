"""The bound, held against exact sums and against campaigns whose true error is known."""

from itertools import product

import numpy as np
import pytest

from annotation.core.assist import Ask, Goal
from annotation.ml.assist.audit import Audit, Tosses, most_loss
from annotation.ml.assist.campaign import Campaign, Queue
from annotation.ml.assist.losses import EveryStep, Known, losses_of
from annotation.ml.assist.panel import Panel
from annotation.ml.assist.pool import Answers, Pool
from annotation.ml.assist.record import Record
from annotation.ml.assist.replay import answer, mislabelled, replay
from tests.panels import judged_pool

each_way = pytest.mark.parametrize(("ask", "stops_at_error"), list(product(Ask, (False, True))))


def pool_of(sizes, stops_at_error=False):
    steps = sum(sizes)
    return Pool(np.array(sizes), np.arange(len(sizes)), np.empty((steps, 0)), np.zeros(steps), [], stops_at_error)


class Coins:
    def __init__(self, heads):
        self.heads = np.array(heads)

    def random(self, count):
        return np.where(self.heads[:count], 0.0, 1.0)


@pytest.mark.parametrize("loss", [(0, 0, 0), (1, 0, 2.5), (3, 1, 4)])
def test_the_evidence_has_the_mean_one_over_every_way_that_two_passes_can_fall(loss):
    losses, loss, mean = EveryStep(pool_of([1, 1, 1]), 0.05), np.array(loss, float), 0
    passes = [(0.1, np.array([0.4, 0.3, 0.6])), (0.05, np.array([0.2, 0.5, 0.3]))]
    for falls in product((0, 1, None), repeat=3):
        audit, left, chance = Audit.begin(3), np.arange(3), 1
        for number, (rise, chances) in enumerate(passes):
            heads = np.array([falls[step] == number for step in left], bool)
            chance *= np.where(heads, chances[left], 1 - chances[left]).prod()
            tosses = Tosses(audit.levels[left], np.full(len(left), rise), chances[left], np.full(len(left), 0.2))
            audit.toss(tosses, left, np.arange(len(left)), Coins(heads))
            left = left[~heads]
        charge = audit.charge(losses, Known(loss, loss, ~np.isin(np.arange(3), left)), risk=1)
        mean += chance * np.exp(audit.levels @ loss - charge)

    assert mean == pytest.approx(1)


def test_the_lowest_levels_take_the_loss_first():
    assert most_loss(np.array([2, 0, 1, 4.0]), np.array([1, 3, 2, 5.0]), charge=3) == 3 + 2 + 0.5


@each_way
def test_no_labels_have_more_error_than_their_loss_stands_for(ask, stops_at_error):
    """Whatever the labels and the truth, mislabelled steps plus the allowance for unreached ones is the loss."""
    pool = pool_of([4], stops_at_error)
    losses = losses_of(pool, ask, 0.1)
    for labels, ratings in product(map(np.array, product((1, -1), repeat=4)), repeat=2):
        labels, lengths = losses.usable(labels), pool.lengths(ratings)
        truth, held = Answers(ratings, pool.position < lengths[0], lengths), pool.lengths(labels)
        loss = losses.known(labels, truth).least.sum()
        worst = losses.together(losses.known(labels, Answers.none(pool)).most, pool.owner, 1)[0]

        assert loss == pytest.approx(mislabelled(pool, labels, held, truth) + 0.1 * max(held[0] - lengths[0], 0))
        assert loss <= worst


def trusting(panel, answers):
    """Believes the judges, and learns nothing."""
    return np.clip(panel.face_value() * 1.2 - 0.1, 0.001, 0.999)


@each_way
def test_the_bound_holds_when_a_sure_panel_is_wrong_on_one_kind_of_problem(ask, stops_at_error):
    # The blind spot is just too large, which is the hardest case to tell.
    blind_spot = 0.3 if stops_at_error else 0.12
    pool, truth = judged_pool(100, flips=(0,), stops_at_error=stops_at_error, blind_spot=blind_spot)
    panel, ratings = Panel(pool), np.where(pool.votes[:, 0], -1, 1)
    assert 0.1 < mislabelled(pool, ratings, pool.lengths(ratings), truth) / truth.lengths.sum() < 0.16

    goals = (Goal(max_error=0.1, confidence=0.8, ask=ask, seed=seed) for seed in range(15))
    runs = [replay(panel, truth, goal, trusting) for goal in goals]

    assert sum(run.true_error > run.error_bound for run in runs) <= 3
    assert max(run.error_bound for run in runs) <= 0.1


def test_good_judges_save_most_of_the_work_and_useless_ones_cost_only_work():
    good, noise = (judged_pool(600, flips=flips) for flips in ((0.03, 0.05, 0.08), (0.5, 0.5, 0.5)))
    saved, unsaved = (replay(Panel(pool), truth, Goal(seed=0)) for pool, truth in (good, noise))

    assert saved.rated < 0.25
    assert unsaved.rated > 0.7
    assert max(saved.true_error, unsaved.true_error) <= 0.05


def test_a_pool_without_errors_takes_only_an_audit():
    pool, truth = judged_pool(1000)
    truth.ratings[:] = 1

    assert replay(Panel(pool), truth, Goal(seed=0)).rated < 0.15


def audited_campaign():
    pool, truth = judged_pool(300, flips=(0.01,))
    campaign, answers, chances = Campaign(pool, Goal(seed=3)), Answers.none(pool), trusting(Panel(pool), None)
    campaign.relabel(np.where(chances > 0.5, -1, 1), answers)
    while not campaign.dataset(answers).meets_goal:
        answer(pool, campaign.next_batch(chances, answers, Queue.empty(pool)), truth, campaign.record.labels, answers)
    return campaign, answers


def test_a_draw_without_an_answer_is_worse_than_any_answer():
    campaign, answers = audited_campaign()
    drawn = campaign.pool.owner[campaign.record.audit.draw >= 0][0]
    steps, met = campaign.pool.steps_of(drawn), campaign.dataset(answers).bound
    answers.ratings[steps] = -campaign.record.labels[steps]
    all_wrong = campaign.dataset(answers).bound
    answers.by_person[steps], answers.lengths[drawn] = False, -1

    assert met < all_wrong < campaign.dataset(answers).bound


def test_audited_labels_never_change_and_the_record_comes_back_whole():
    campaign, answers = audited_campaign()
    record, labels = campaign.record, campaign.record.labels.copy()
    campaign.relabel(-labels, answers)
    fixed = record.fixed[campaign.pool.owner]
    again = Campaign(campaign.pool, campaign.goal, Record.from_bytes(record.to_bytes()))

    assert fixed.mean() > 0.9
    assert (record.labels[fixed] == labels[fixed]).all()
    assert (again.dataset(answers).bound, again.record.uses) == (campaign.dataset(answers).bound, record.uses)
