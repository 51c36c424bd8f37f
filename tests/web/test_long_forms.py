"""Forms that have a field for each step, at the most steps that a solution may have."""

import pytest

from annotation.core.limits import MAX_STEPS
from annotation.models import GoldItem, Review
from tests.factories import make_member, make_queue


@pytest.fixture
def solution(db, client):
    project = make_queue(1, step_count=MAX_STEPS)
    client.force_login(make_member("rev", role="reviewer"))
    return project.solutions.get().digest


def test_a_ruling_rates_every_step(client, solution):
    ratings = {f"step-{position}": "1" for position in range(MAX_STEPS)}
    assert client.post(f"/p/p/adjudication/{solution}/", {**ratings, "rule": ""}).status_code == 302
    assert Review.objects.get(adjudicated=True).positives == MAX_STEPS


def test_gold_is_made_of_an_unreviewed_solution_with_any_steps_ticked(client, solution):
    assert client.post(f"/p/p/gold/{solution}/", {"accepted": list(range(1, MAX_STEPS))}).status_code == 302
    assert len(GoldItem.objects.get().accepted) == MAX_STEPS - 1
