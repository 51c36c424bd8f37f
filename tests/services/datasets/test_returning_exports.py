"""An export that is imported again, into the project that has gone on meanwhile."""

import pytest

from annotation.models import Review
from annotation.services.adjudication.rulings import accept_review, send_back, withdraw_ruling
from tests.cases import Dispute, reviewed
from tests.factories import export_bytes, export_lines, import_bytes, import_lines, label_next, make_member, make_queue

pytestmark = pytest.mark.django_db


def test_it_revives_no_withdrawn_ruling():
    dispute = Dispute()
    accept_review(**dispute.target, review_id=dispute.anns)
    before = export_bytes()
    withdraw_ruling(**dispute.target)
    assert (import_bytes(before).reviews, export_lines("trl")) == (0, [])


def test_it_does_not_override_a_review_that_was_corrected_since():
    dispute = Dispute()
    before = export_bytes()
    send_back(**dispute.target, review_id=dispute.anns, comment="Step 1 is fine.")
    label_next(dispute.ann, [1, -1])
    assert import_bytes(before).reviews == 0
    assert [record["labels"] for record in export_lines("trl")] == [[True, False]]


def test_edits_to_reviews_that_were_made_here_are_left_out_with_a_note():
    make_queue(1)
    label_next(make_member(), [-1])
    [record] = export_lines()
    assert not [note for note in import_lines([record]).notes if "other ratings" in note]
    record["reviews"][0]["ratings"] = [1, -1]
    record["reviews"][0].pop("labels", None)
    assert [note for note in import_lines([record]).notes if "other ratings in the file: 1." in note]
    assert Review.objects.get().first_error == 0


@pytest.mark.parametrize("pseudonyms", [False, True])
def test_reviews_without_a_name_each_have_a_vote(pseudonyms):
    import_lines([reviewed(1, {"ratings": [0, -1]}, {"ratings": [1, -1]}, {"ratings": [1, 1, 1]})])
    import_bytes(export_bytes(pseudonyms=pseudonyms), "copy")
    assert [record["labels"] for record in export_lines("trl", "copy")] == [[True, False]]
