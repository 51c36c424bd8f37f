"""Each way of writing labels leaves the review's summary in step with them."""

import pytest

from annotation.core.labels import Label, plain_labels
from annotation.core.model_labels import Teaching
from annotation.core.summary import Summary, summarise
from annotation.models import Review
from annotation.queries.labels import labels_by_review
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import rule
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import remove_labels, revise_review, save_draft, submit_review
from annotation.services.model_labels.teacher import label_with_model
from tests.factories import export_bytes, import_bytes, make_member, make_queue

pytestmark = pytest.mark.django_db


def assert_in_step(reviews):
    stored = {pk: Summary(*row) for pk, *row in Review.objects.values_list("pk", *Summary._fields)}
    assert len(stored) == reviews
    labels = labels_by_review(stored)
    assert stored == {pk: summarise(labels[pk]) for pk in stored}


def test_the_summary_counts_every_candidate_and_tells_carried_ratings_apart():
    labels = [
        Label(0, 1, carried=True, elapsed_ms=5),
        Label(1, 0, carried=True),
        Label(2, -1, unsure=True, elapsed_ms=70, active_ms=30),
        Label(2, 1, candidate=1, text="Another", active_ms=4),
        Label(2, None, candidate=2, text="Mine", written=True),
    ]
    assert summarise(labels) == Summary(
        2, 2, 1, 1, 1, 1, 0, unsure=True, on_own_steps=True, mixed=False, assisted=False
    )
    assert not summarise([Label(0, -1), Label(0, 1, candidate=1, text="Another", chosen=True)]).on_own_steps
    assert summarise([]) == Summary(
        None, 0, 0, 0, 0, 0, 0, unsure=False, on_own_steps=False, mixed=False, assisted=False
    )


def test_drafts_submits_revisions_rulings_teachers_and_imports_keep_it_right():
    make_queue(1)
    ann = make_member()
    work = next_work(actor=ann, slug="p")
    own = {"actor": ann, "assignment_id": work.id}
    save_draft(**own, labels=[Label(0, 1), Label(1, 0, unsure=True)])
    assert_in_step(1)
    remove_labels(**own, position=1)
    assert_in_step(1)
    submit_review(**own, labels=plain_labels([0, -1]))
    assert_in_step(1)
    revise_review(**own, labels=[Label(0, 1, active_ms=9), Label(1, 0, unsure=True), Label(2, -1)])
    assert_in_step(1)
    rule(actor=make_member("rev", role="reviewer"), slug="p", solution=work.solution, labels=plain_labels([1, -1]))
    label_with_model(actor=CONSOLE, slug="p", teaching=Teaching(teacher="imported"))
    import_bytes(export_bytes(), "copy")
    assert_in_step(6)
