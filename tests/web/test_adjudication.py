import pytest

from annotation.core.labels import Label
from annotation.models import Project, Review, Solution
from annotation.services.access import CONSOLE
from annotation.services.adjudication.cases import get_case
from tests.cases import Dispute, by, reviewed
from tests.factories import api_client, import_bytes, import_lines, make_member
from tests.shared_data import shared_file

pytestmark = pytest.mark.django_db


def open_case(client, *reviews):
    import_lines([reviewed(1, *reviews)])
    client.force_login(make_member("rita", role="reviewer"))
    return f"/p/p/adjudication/{Solution.objects.get().digest}/"


def ruling():
    return get_case(actor=CONSOLE, slug="p", solution=Solution.objects.get().digest).ruling.review


def test_a_ruling_ends_at_its_first_negative_and_is_explained_there(client):
    address = open_case(client, by("a", [1, 1, 1]))
    form = {"rule": "", "step-0": "0", "step-1": "-1", "step-2": "1", "critique": "Why\r\nso?", "correction": "Thus."}
    assert client.post(address, form).url == "/p/p/adjudication/"
    expected = [Label(0, 0), Label(1, -1, critique="Why\nso?"), Label(1, None, 1, "Thus.", written=True)]
    assert ruling().labels == expected
    assert client.get(address).context["form"].initial["correction"] == "Thus."


def test_in_the_every_step_mode_a_ruling_goes_on(client):
    address = open_case(client, by("a", [1, 1, 1]))
    Project.objects.update(mode="every_step")
    client.post(address, {"rule": "", "step-0": "-1", "step-1": "1", "step-2": "-1"})
    assert [label.rating for label in ruling().labels] == [-1, 1, -1]


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"step-1": "7"}, "Step 2 has no rating"),
        ({"step-1": "1", "step-2": "1"}, "rate no step negative"),
        ({"step-1": "-1", "etag": "old"}, "changed while you were reading"),
        ({"step-1": "-1", "error_kind": "Unheard of"}, "Select a valid choice"),
    ],
)
def test_a_refused_ruling_keeps_what_was_typed(client, form, words):
    reply = client.post(open_case(client, by("a", [-1])), {"rule": "", "step-0": "0", "critique": "Typed.", **form})
    assert words in reply.text
    assert "Typed." in reply.text
    assert reply.context["steps"][0].suggested == 0
    assert not Review.objects.filter(adjudicated=True).exists()


def test_differences_are_marked_and_outside_text_stays_text(client):
    tag = "<img src=x>"
    first = by(tag, [0, -1], details=[{}, {"critique": tag, "unsure": True}], report="bad_cuts", comment=tag)
    address = open_case(client, first, by("b", [1, 1, -1]))
    marks = [(step.shaded, step.disputed, step.unsure, step.suggested) for step in client.get(address).context["steps"]]
    assert marks == [(True, False, False, 0), (False, True, True, None), (False, False, False, -1)]
    for page in (address, "/p/p/adjudication/", "/p/p/agreement/"):
        text = client.get(page).text
        assert tag not in text
        assert "&lt;img src=x&gt;" in text


def test_each_decision_lands_on_the_next_case_of_the_same_cause(client):
    dispute = Dispute(2)
    client.force_login(dispute.rita)
    first, second = (f"/p/p/adjudication/{digest}/?cause=disagreement" for digest in dispute.solutions)
    assert client.post(first, {"skip": ""}).url == second
    assert client.post(first, {"accept": dispute.anns}).url == second
    assert client.post(first, {"withdraw": ""}).url == first
    assert "names no review" in client.post(first, {"accept": "x"}).text
    assert client.post(first, {"send_back": dispute.anns, "comment": "Again."}).url == second
    assert client.post(second, {"bad_problem": ""}).url == first
    assert client.post(first, {"accept": dispute.bobs}).url == "/p/p/adjudication/?cause=disagreement"
    assert client.get("/p/p/adjudication/?cause=x").status_code == 400


def test_a_review_with_candidates_is_shown_and_accepted(client):
    path = [{"candidates": [{"text": "Bad way.", "rating": -1}, {"text": "Good way.", "rating": 1, "chosen": True}]}]
    import_lines([reviewed(1, by("a", [1], steps=path), steps=[])])
    client.force_login(make_member("rita", role="reviewer"))
    address = f"/p/p/adjudication/{Solution.objects.get().digest}/"
    assert "Bad way." in client.get(address).text
    client.post(address, {"accept": Review.objects.get().pk})
    assert [label.text for label in ruling().labels] == ["Bad way.", "Good way."]


def test_every_review_of_a_prm800k_file_can_be_read_and_accepted(client):
    import_bytes(shared_file("prm800k/mixed_phases_sample.jsonl").read_bytes())
    client.force_login(make_member("rita", role="reviewer"))
    reviews = list(Review.objects.filter(counts=True))
    assert reviews
    for review in reviews:
        address = f"/p/p/adjudication/{review.solution.digest}/"
        assert client.post(address, {"accept": review.pk}).status_code == 302
        assert client.get(address).context["case"].ruling.row.labels.count() == review.labels.count()


def test_a_reviewer_is_told_why_they_cannot_side_with_themselves_and_keeps_their_text(client):
    dispute = Dispute()
    client.force_login(make_member("ann", role="reviewer"))
    address = f"/p/p/adjudication/{dispute.solutions[0]}/"
    page = client.get(address).text
    assert "Your own review is a side in this dispute" in page
    assert [f'name="accept" value="{pk}"' in page for pk in (dispute.anns, dispute.bobs)] == [False, True]
    refused = client.post(address, {"rule": "", "step-0": "-1", "critique": "As I said."})
    assert (refused.status_code, "As I said.</textarea>" in refused.text) == (403, True)


def test_a_case_shows_reports_send_backs_and_earlier_versions(client):
    dispute = Dispute()
    client.force_login(dispute.rita)
    address, review = f"/p/p/adjudication/{dispute.solutions[0]}/", Review.objects.get(pk=dispute.anns)
    client.post(address, {"send_back": review.pk, "comment": "Look at step 2."})
    assert "sent back</span> Look at step 2." in client.get(address).text
    assert "You wrote: <q>Me too.</q>" in client.post(address, {"send_back": review.pk, "comment": "Me too."}).text
    again = {"ratings": [1, -1], "report": "bad_cuts", "comment": "Cut mid-line."}
    assert api_client(dispute.ann).post(f"/api/v1/assignments/{review.assignment_id}/submit/", again).status_code == 201
    page = client.get(address).text
    assert "sent back</span>" not in page
    for text in ("1 earlier version", "Error at step 1.", "Sent back with: Look at step 2.", "Bad cuts (open)"):
        assert text in page
