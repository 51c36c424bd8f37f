import pytest

from annotation.tasks.runner import run_job
from tests.factories import api_client, make_member, make_queue
from tests.model_server import ModelServer

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def client():
    make_queue(2, step_count=1)
    with ModelServer() as server:
        server.register()
        yield api_client(make_member("boss", role="admin"))


def result_of(client, path, body):
    response = client.post(f"/api/v1/projects/p/{path}/", body)
    assert response.status_code == 202, response.content
    run_job(response.json()["job"])
    return client.get(response["Location"]).json()["result"]


def test_a_listed_plan_can_be_sent_again_to_top_up(client):
    assert result_of(client, "generations", {"provider": "served", "n": 2, "budget": 3})["missing"] == 1
    (recipe,) = client.get("/api/v1/projects/p/generations/").json()["results"]
    assert (recipe["samples"], recipe["problems"]) == (3, 2)
    assert result_of(client, "generations", recipe["plan"])["requests"] == 1


def test_steps_are_sampled_once_or_kept_ready(client):
    assert result_of(client, "proposals", {"provider": "served", "round": 1, "count": 2})["steps"] == 4
    url = "/api/v1/projects/p/step-supply/"
    assert client.put(url, {"provider": "served", "daily_budget": 7}).json()["daily_budget"] == 7
    assert client.get(url).json()["provider"] == "served"
    assert (client.delete(url).status_code, client.get(url).status_code) == (204, 404)


def test_bad_input_and_other_roles_are_refused_at_once(client):
    url = "/api/v1/projects/p/generations/"
    assert "{problem}" in client.post(url, {"provider": "served", "prompt": "Solve it."}).json()["detail"]
    assert client.post(url, {"provider": "other"}).status_code == 404
    assert client.post("/api/v1/projects/p/proposals/", {"provider": "served", "round": 9}).status_code == 404
    assert api_client(make_member(role="reviewer")).post(url, {"provider": "served"}).status_code == 403
