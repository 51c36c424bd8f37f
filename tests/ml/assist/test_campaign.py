import numpy as np

from annotation.core.assist import Goal
from annotation.ml.assist.campaign import Campaign, Queue
from annotation.ml.assist.pool import Answers
from annotation.ml.assist.replay import answer
from tests.panels import judged_pool


def after_batches(count, pool, truth, chances):
    campaign, answers, batches = Campaign(pool, Goal(seed=1)), Answers.none(pool), []
    for _ in range(count):
        campaign.relabel(np.where(chances > 0.5, -1, 1), answers)
        batches.append(campaign.next_batch(chances, answers, Queue.empty(pool)))
        answer(pool, batches[-1], truth, campaign.record.labels, answers)
    return campaign, answers, batches


def test_a_large_pool_gets_a_random_sample_before_what_the_panel_doubts():
    pool, truth = judged_pool(1000)
    doubted = np.arange(1000) < 300

    *_, batches = after_batches(3, pool, truth, np.where(doubted[pool.owner], 0.5, 0.001))

    assert [bool(doubted[batch.solutions].all()) for batch in batches] == [False, False, True]


def test_the_plan_expects_more_mistakes_than_the_panel_once_the_audit_has_found_more():
    pool, truth = judged_pool(400)
    chances = np.full(len(pool.owner), 0.02)
    campaign, answers, _ = after_batches(4, pool, truth, chances)

    mean, _ = campaign._expected(chances, answers, campaign.dataset(answers).known)

    assert 0.04 < mean[~answers.by_person].mean() < np.mean(truth.ratings == -1)
