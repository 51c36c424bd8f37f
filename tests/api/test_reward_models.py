import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import User
from annotation.tasks.runner import run_job
from tests.factories import api_client, export_lines, finished_job, import_lines, jsonl, labelled_pool, make_member
from tests.model_server import KEY, ModelServer

pytestmark = pytest.mark.django_db
P = "/api/v1/projects/p/"


@pytest.fixture
def admin():
    import_lines(labelled_pool(3))
    return api_client(make_member(role="admin"))


@pytest.mark.django_db(transaction=True)
def test_an_operator_registers_a_server_and_an_admin_uses_it_by_name(admin):
    operator = api_client(User.objects.create(username="root", is_superuser=True))

    def done(response):
        run_job(response.json()["job"])
        return finished_job(admin, response)["result"]

    with ModelServer() as server:
        settings = {"kind": "pooling", "location": server.url}
        replies = [
            operator.post("/api/v1/providers/", {"name": "prm", "key": KEY, **settings}),
            operator.put("/api/v1/providers/prm/", {**settings, "options": {"concurrency": 2}}),
            operator.get("/api/v1/providers/"),
        ]
        assert [(reply.status_code, KEY in reply.text) for reply in replies] == [
            (201, False),
            (200, False),
            (200, False),
        ]
        assert admin.get(P + "providers/").json()["results"] == [{"name": "prm", "kind": "pooling"}]
        assert done(admin.post(P + "models/add/", {"name": "served", "provider": "prm"}))["scored"] == 6
        assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert operator.delete("/api/v1/providers/prm/").status_code == 204

    assert done(admin.post(P + "models/", {"name": "own", "seed": 4, "prefix_once": False}))["scored"] == 6
    admin.put(P + "current-model/", {"model": "served"})
    own, served = admin.get(P + "models/").json()["results"]
    detail = admin.get(f"{P}models/{served['id']}/").json()
    assert (own["inputs"]["seed"], detail["previous"], detail["model"]["origin"]["provider"]) == (4, "own", "prm")
    assert admin.post(P + "current-model/back/").json() == {"model": "own"}

    file = SimpleUploadedFile("s.jsonl", jsonl([{"id": export_lines()[0]["id"], "score": 3}]))
    assert done(admin.post(P + "scores/file/", {"model": "far", "file": file}, format="multipart"))["scored"] == 1


def test_providers_are_for_operators_and_models_for_admins(admin):
    assert [admin.get("/api/v1/providers/").status_code, admin.post("/api/v1/providers/").status_code] == [403, 403]
    annotator = api_client(make_member("other"))
    paths = ["providers/", "models/1/", "models/add/", "scores/", "scores/file/", "current-model/back/"]
    assert {annotator.post(P + path).status_code for path in paths} == {403}


def test_scores_are_safe_to_send_twice_and_must_fit_the_steps(admin):
    def send(steps):
        scores = [{"solution": export_lines()[0]["id"], "step_scores": steps}]
        return admin.post(P + "scores/", {"model": "far", "scores": scores})

    assert [send([0.5, 1]).json()["scored"] for _ in range(2)] == [1, 0]
    refused = send([0.5])
    assert (refused.status_code, refused.json()["detail"][:10]) == (400, "scores[0]:")


@pytest.mark.parametrize(
    "body", [{"epochs": 0}, {"validation_share": 1}, {"seed": -1}, {"backend": "x"}, {"name": "a\tb"}]
)
def test_a_bad_recipe_is_refused_before_a_job_starts(admin, body):
    assert admin.post(P + "models/", {"name": "m", **body}).status_code == 400
