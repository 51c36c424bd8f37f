import pytest

from annotation.models import Review
from tests.cases import Dispute, disputed, queries_of
from tests.factories import api_client, import_lines, make_member

pytestmark = pytest.mark.django_db

ROOT = "/api/v1/projects/p"


def test_a_case_is_listed_read_ruled_on_and_withdrawn():
    dispute = Dispute()
    client, digest = api_client(dispute.rita), dispute.solutions[0]
    address = f"{ROOT}/adjudication/{digest}/"
    listed = client.get(f"{ROOT}/adjudication/?cause=disagreement").json()["results"]
    assert listed == [{"solution": digest, "causes": ["disagreement"], "tied": True}]
    assert client.get(f"{ROOT}/adjudication/?cause=unsure").json()["results"] == []
    case = client.get(address).json()
    assert ([review["ratings"] for review in case["reviews"]], case["final_ratings"]) == ([[-1], [1, -1]], None)

    body = {"accept": case["reviews"][1]["id"], "etag": case["etag"]}
    assert [client.put(f"{address}ruling/", body).status_code for _ in "12"] == [201, 200]
    assert client.put(f"{address}ruling/", {"ratings": [-1], "etag": case["etag"]}).status_code == 409
    labels = [{"position": 0, "rating": -1, "critique": "No."}]
    ruled = client.put(f"{address}ruling/", {"labels": labels}).json()
    assert (ruled["final_ratings"], ruled["ruling"]["labels"][0]["critique"], ruled["causes"]) == ([-1], "No.", [])
    assert [ruling["solution"] for ruling in client.get(f"{ROOT}/rulings/").json()["results"]] == [digest]
    assert client.delete(f"{address}ruling/").status_code == 204
    assert client.get(address).json()["causes"] == ["disagreement"]


def test_the_annotator_reads_the_comment_and_nothing_else_of_the_case():
    dispute = Dispute()
    address = f"{ROOT}/adjudication/{dispute.solutions[0]}/"
    reply = api_client(dispute.rita).post(f"{address}send-back/", {"review": dispute.anns, "comment": "Look again."})
    assert [review["sent_back"] for review in reply.json()["reviews"]] == ["Look again.", ""]
    ann = api_client(dispute.ann)
    assert ann.post(f"{ROOT}/next/").json()["sent_back"] == "Look again."
    replies = [ann.get(address), ann.put(f"{address}ruling/", {}), ann.get(f"{ROOT}/agreement/")]
    assert [reply.status_code for reply in replies] == [403] * 3


def test_a_ruling_that_is_unclear_is_refused():
    dispute = Dispute()
    client, address = api_client(dispute.rita), f"{ROOT}/adjudication/{dispute.solutions[0]}/ruling/"
    both = {"accept": dispute.anns, "ratings": [-1]}
    for body in ({}, both, {"ratings": []}, {"labels": []}, {"ratings": [2]}, {"ratings": [-1], "comment": "\0"}):
        assert client.put(address, body).status_code == 400, body
    assert client.put(address, {"accept": 10**30}).status_code == 404
    assert not Review.objects.filter(adjudicated=True).exists()


def test_agreement_comes_by_project_round_and_annotator():
    client = api_client(Dispute(2).rita)
    reply = client.get(f"{ROOT}/agreement/?seed=3").json()
    assert reply["project"]["within_one"] == {"value": 1, "low": None, "high": None, "count": 2}
    assert reply["rounds"] == [{"round": 1, **reply["project"]}]
    assert ([row["annotator"] for row in reply["annotators"]], reply["seed"]) == (["ann", "bob"], 3)
    assert client.get(f"{ROOT}/agreement/?seed=-1").status_code == 400


def test_lists_and_their_pages_take_as_many_queries_at_1000_rows_as_at_10(client):
    import_lines(disputed(range(1, 11)))
    rita = make_member("rita", role="reviewer")
    api = api_client(rita)
    client.force_login(rita)

    def counts():
        found = []
        for name in ("agreement", "adjudication", "rulings"):
            Review.objects.filter(annotator__startswith="a").update(adjudicated=name == "rulings")
            query = "" if name == "agreement" else "?limit=1000"
            found += [queries_of(api, f"{ROOT}/{name}/{query}"), queries_of(client, f"/p/p/{name}/")]
        assert len(api.get(f"{ROOT}/rulings/?limit=1000").json()["results"]) == Review.objects.count() / 2
        return found

    counts()
    few = counts()
    import_lines(disputed(range(11, 1001)))
    assert counts() == few
