"""What the pages around a job keep and say."""

import msgspec
import pytest

from annotation.core.providers import Provider, ProviderKind
from annotation.models import Job
from annotation.services.access import CONSOLE
from annotation.services.evaluation.options import EvaluationOptions
from annotation.services.evaluation.report import make_report
from annotation.services.providers import save_provider
from tests.factories import import_lines, line, make_member

SAMPLING = {"provider": "small", "temperature": 0.3, "max_tokens": 99, "seed": 4, "prompt": "Solve: {problem}"}
ENTERED = {
    "evaluation/": {"model": "imported", "by": "subject"},
    "evaluation/best-of-n/": {"model": "imported", "split": "train", "n": "1,4", "by": "level", "seed": 7},
    "models/": {"name": "mine", "kind": "orm", "start": "builtin", "source": "all", "seed": 7, "reweight": False},
    "synthetic/": {"teacher": "imported", "negative_above": 0.4, "supervision": "verdict"},
    "generate/": SAMPLING | {"n": 3, "split": "all", "split_steps": "lines", "limit": 5, "budget": 12},
    "generate/steps/": SAMPLING | {"count": 2, "depth": 2, "budget": 12},
}


@pytest.fixture(autouse=True)
def _signed_in(db, client):
    import_lines([line(score=0.5)])
    client.force_login(make_member(role="admin"))


@pytest.mark.parametrize("page", ENTERED)
def test_a_form_opens_with_what_its_last_run_was_given(client, page):
    provider = Provider(name="small", kind=ProviderKind.CHAT, location="http://127.0.0.1:9/v1", model="m")
    save_provider(actor=CONSOLE, provider=provider)
    address, entered = f"/p/p/{page}", ENTERED[page]
    blank = {field.name: field.value() for field in client.get(address).context["form"] if field.value() is not None}
    reply = client.post(address, blank | entered)
    assert reply.status_code == 302, reply.context["form"].errors
    form = client.get(address).context["form"]
    assert {name: form[name].value() for name in entered} == entered


def test_after_an_uncorrected_model_the_training_form_corrects_again(client):
    client.post("/p/p/models/", {"name": "mine", "kind": "prm"})
    assert Job.objects.get().arguments["recipe"]["reweight"] is False
    Job.objects.get().project.reward_models.create(name="mine", kind="prm")
    assert client.get("/p/p/models/").context["form"]["reweight"].value() is True


def test_the_round_form_shows_only_size_and_strategy(client):
    assert [field.name for field in client.get("/p/p/rounds/").context["form"].main] == ["size", "strategy"]


def test_the_export_page_gets_its_filters_back_after_a_snapshot(client):
    client.post("/p/p/export/snapshot/", {"name": "v1", "format": "trl", "annotator": "a&b", "pseudonyms": "on"})
    Job.objects.update(state="done", result={"name": "v1"})
    page = client.get(f"/jobs/{Job.objects.get().pk}/").text
    assert "/p/p/export/?" in page
    assert "annotator=a%26b&amp;" in page


def test_a_finished_report_is_linked_from_the_evaluation_page(client):
    client.post("/p/p/evaluation/")
    address = f"/api/v1/projects/p/evaluation-reports/{Job.objects.get().pk}/"
    assert address not in client.get("/p/p/evaluation/").text
    Job.objects.update(state="done", result=make_report(actor=CONSOLE, slug="p", options=EvaluationOptions()))
    assert address in client.get("/p/p/evaluation/").text
    assert client.get(address).status_code == 200


def test_an_imports_result_says_that_it_counts_records(client):
    client.post("/p/p/evaluation/")
    result = msgspec.to_builtins(import_lines([line(2), line(2, generator="other")]))
    Job.objects.update(kind="import", state="done", result=result)
    assert "Outcomes of the 2 records added" in client.get(f"/jobs/{Job.objects.get().pk}/").text
