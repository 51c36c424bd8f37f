import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotation.core.assist import Goal
from annotation.core.errors import InvalidInput
from annotation.core.labels import plain_labels
from annotation.models import Project, RewardModel, RoundItem, Solution
from annotation.services.access import CONSOLE
from annotation.services.adjudication.cases import get_queue, next_case
from annotation.services.adjudication.queries.queue import Cause
from annotation.services.adjudication.rulings import rule
from annotation.services.assist.control import fit_panel, forecast_work
from annotation.services.reward_models.training import train_and_score
from tests.campaigns import make_pool, run_to_the_end, start
from tests.factories import api_client, import_lines, make_member, make_project, make_round
from tests.panels import judged_records
from tests.shared_data import shared_file

pytestmark = pytest.mark.django_db


def command(*words):
    call_command(*words, "--project", "p", "--json", stdout=(out := StringIO()), stderr=StringIO())
    return json.loads(out.getvalue())


def test_the_panel_is_a_reward_model_for_rounds_and_reports():
    records, _ = judged_records(120, labelled=80, flips=(0.05, 0.5))
    import_lines([record | {"split": "test" if n < 20 else "train"} for n, record in enumerate(records)])

    fitted = fit_panel(actor=CONSOLE, slug="p")

    good, useless = fitted["figures"]["members"]
    assert (good["name"], fitted["figures"]["solutions"]) == ("judge-0", 60)
    assert good["agreed"] / good["steps"] > 0.9 > 0.65 > useless["agreed"] / useless["steps"]
    assert Project.objects.get().current_model.scores.count() == 120
    assert {item["reason"] for item in make_round(3, strategy="uncertain")["items"]} == {"uncertain"}
    assert command("evaluate", "first-error", "--model", fitted["model"])["step_auc"] > 0.85
    assert fit_panel(actor=CONSOLE, slug="p")["figures"] == fitted["figures"]


def test_it_says_what_it_lacks():
    make_pool(labelled=5)
    with pytest.raises(InvalidInput, match="too few labels"):
        fit_panel(actor=CONSOLE, slug="p")
    make_project("bare")
    with pytest.raises(InvalidInput, match="nothing to combine"):
        fit_panel(actor=CONSOLE, slug="bare")


def test_a_member_has_no_vote_on_the_labels_that_it_learnt_from():
    make_pool(labelled=40)
    train_and_score(actor=CONSOLE, slug="p", name="own")

    members = {member["name"]: member["steps"] for member in fit_panel(actor=CONSOLE, slug="p")["figures"]["members"]}

    assert members["own"] == 0 < members["judge-0"]


def test_a_campaign_keeps_one_stored_panel_and_those_in_use():
    true = make_pool(labelled=15)
    start(max_error=0.05)
    first = RewardModel.objects.get()
    Project.objects.update(current_model=first)

    run_to_the_end([make_member()], true)

    assert [first.name, "panel-3"] == list(RewardModel.objects.order_by("pk").values_list("name", flat=True))


def test_suspect_labels_come_first_in_the_queue_the_likeliest_mistake_foremost():
    records, true = judged_records(200, labelled=200, flips=(0.01, 0.02, 0.02))
    clean = [record for record in records if all(-1 not in review["ratings"] for review in record["reviews"])]
    for record in clean[5:8]:
        record["reviews"][-1]["ratings"] = [-1, *true[record["steps"][0]][1:]]
    make_project(mode="every_step")
    import_lines(records)
    planted = {Solution.objects.get(steps=record["steps"]).digest for record in clean[5:8]}
    boss = make_member("boss", role="reviewer")
    assert not get_queue(actor=boss, slug="p").ids(Cause.SUSPECT)

    scores = RewardModel.objects.get(name=fit_panel(actor=CONSOLE, slug="p")["model"]).scores
    listed = api_client(boss).get("/api/v1/projects/p/adjudication/?limit=3").json()["results"]
    first, second, third = [case["solution"] for case in listed]

    assert {first, second, third} == planted
    passing = [scores.get(solution__digest=digest).steps[0] for digest in (first, second, third)]
    assert passing == sorted(passing, reverse=True)
    steps = Solution.objects.get(digest=second).step_count
    rule(actor=boss, slug="p", solution=second, labels=plain_labels([1] * steps))
    assert next_case(actor=boss, slug="p", after=second) == next_case(actor=boss, slug="p", after=first) == third


def test_an_audits_answer_is_never_suspect():
    true = make_pool(labelled=60, count=140)
    start()
    audited = RoundItem.objects.filter(blind=True).first().solution
    true[audited.steps[0]] = [-rating for rating in true[audited.steps[0]]]
    run_to_the_end([make_member()], true)

    assert audited.pk not in get_queue(actor=CONSOLE, slug="p").ids(Cause.SUSPECT)
    RoundItem.objects.update(blind=False)
    assert audited.pk in get_queue(actor=CONSOLE, slug="p").ids(Cause.SUSPECT)


def test_the_forecast_falls_with_the_error_and_says_when_it_is_rough():
    make_pool(200, labelled=0)
    rough = forecast_work(actor=CONSOLE, slug="p", goal=Goal())
    import_lines(judged_records(200, labelled=50, flips=(0.02, 0.04, 0.06))[0])
    fitted = forecast_work(actor=CONSOLE, slug="p", goal=Goal())

    assert "face value" in rough["shown"]["notes"][0]
    assert (fitted["fitted"], fitted["shown"]["notes"]) == (True, [])
    assert fitted["human_shares"]["solutions"] == sorted(fitted["human_shares"]["solutions"], reverse=True)
    assert 0.1 < fitted["human_share"] < 0.6


@pytest.mark.parametrize("mode", ["every_step", "first_error"])
def test_a_replay_goes_by_the_labels_that_there_are_and_stores_nothing(mode):
    import_lines(judged_records(150, labelled=140, flips=(0.1, 0.1, 0.2), stops_at_error=mode == "first_error")[0])

    result = command("evaluate", "assist", "--max-error", "0.08", "--seeds", "2", "--models", "judge-0, judge-1")

    assert ("stop at the first error" in result["shown"]["basis"]) == (mode == "first_error")
    assert "2 models" in result["shown"]["basis"]
    assert result["solutions"] == 140
    assert 0 < result["true_error"] < 0.08
    assert 0.2 < result["human_share"] < 0.9
    assert 0 < result["baseline_share"] < 0.7
    assert result["bound_broken"] == 0
    assert not Project.objects.get().campaigns.exists()


def test_the_commands_and_rest_give_one_status():
    make_pool()
    started = command("assist", "start", "--max-error", "0.1", "--ask", "steps", "--models", "judge-0,judge-2")
    client = api_client(make_member(role="admin"))
    fetched = client.get("/api/v1/projects/p/assist/").json()

    assert (started["members"], started["people"]["solutions"]) == (["judge-0", "judge-2"], 15)
    for name in ("state", "error_bound", "people", "panel", "pending"):
        assert started[name] == fetched[name] == command("assist", "status")[name]
    assert client.post("/api/v1/projects/p/assist/", {"max_error": 5}).status_code == 400
    assert client.post("/api/v1/projects/p/assist/", {"max_error": 0.2}).status_code == 409
    assert client.post("/api/v1/projects/p/assist/stop/").json()["state"] == "stopped"
    with pytest.raises(InvalidInput, match="no use for --max-error"):
        command("assist", "advance", "--max-error", "0.2")


def test_real_judges_votes_replay_within_the_bound():
    import_lines(map(json.loads, shared_file("panels/votes_tau2.jsonl").read_text().splitlines()))

    result = command("evaluate", "assist", "--max-error", "0.05", "--ask", "steps", "--seeds", "2")

    assert (result["steps"], result["bound_broken"]) == (3557, 0)
    assert result["human_share"] < result["baseline_share"]
