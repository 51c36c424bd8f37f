import hashlib
import json
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from django.utils import timezone

from annotation.models import Assignment, Review, RoundItem
from annotation.models.rounds import RoundState
from annotation.models.webhooks import WebhookEvent
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import send_back
from annotation.services.datasets.exports import ExportOptions
from annotation.services.datasets.snapshots import freeze_snapshot, get_snapshot, open_snapshot
from annotation.services.labelling.queue import next_work
from annotation.services.reward_models.catalogue import go_back, make_current
from annotation.services.rounds.control import update_round
from annotation.services.webhooks.events import announce_finished_rounds
from tests.factories import import_lines, label_next, line, make_member, make_queue

pytestmark = pytest.mark.django_db
ADMIN = {"actor": CONSOLE, "slug": "p"}


def announced(type):
    return [json.loads(event.body)["data"] for event in WebhookEvent.objects.filter(type=type).order_by("pk")]


def finished():
    announce_finished_rounds()
    return announced("round.finished")


def test_a_round_finishes_with_its_last_review_and_only_once():
    make_queue(2)
    ann, reviewer = make_member(), make_member("rev", role="reviewer")
    label_next(ann, [-1])
    assert finished() == []
    next_work(actor=ann, slug="p")
    assert finished() == []
    last = label_next(ann, [-1])
    assert finished() == [{"project": "p", "round": 1, "closed": False, "solutions": 2, "reviews": 2}]
    send_back(actor=reviewer, slug="p", solution=last.solution, review_id=Review.objects.latest("pk").pk, comment="No.")
    label_next(ann, [1, -1])
    update_round(**ADMIN, number=1, state=RoundState.CLOSED)
    assert len(finished()) == 1


def test_a_round_waits_for_its_overlap_its_tie_break_and_work_that_was_sent_back():
    make_queue(1, overlap=2, break_ties=True)
    for name, ratings in (("a", [-1]), ("b", [1, 1, 1])):
        work = label_next(make_member(name), ratings)
        assert finished() == []
    label_next(last := make_member("c"), [-1])
    review = Review.objects.latest("pk").pk
    send_back(
        actor=make_member("rev", role="reviewer"), slug="p", solution=work.solution, review_id=review, comment="?"
    )
    assert finished() == []
    label_next(last, [-1])
    assert [data["reviews"] for data in finished()] == [3]


def test_an_abandoned_lease_holds_a_round_open_only_while_its_item_is_wanted():
    make_queue(1)
    next_work(actor=make_member(), slug="p")
    Assignment.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert finished() == []
    RoundItem.objects.update(withdrawn=True)
    assert [data["reviews"] for data in finished()] == [0]


def test_closing_finishes_a_round_and_pausing_does_not():
    make_queue(3, overlap=2)
    label_next(make_member(), [-1])
    update_round(**ADMIN, number=1, state=RoundState.PAUSED)
    assert finished() == []
    update_round(**ADMIN, number=1, state=RoundState.CLOSED)
    assert [(data["closed"], data["reviews"]) for data in finished()] == [(True, 1)]


def test_each_change_of_the_current_model_is_announced_unless_it_is_rolled_back():
    make_queue(1)
    import_lines([line(2, score=0.5)], scores_as="next")
    with transaction.atomic():
        make_current(**ADMIN, name="next")
        transaction.set_rollback(True)
    assert len(announced("model.promoted")) == 1
    for _ in range(2):
        make_current(**ADMIN, name="next")
    go_back(**ADMIN)
    changes = [(data["previous"], data["model"]) for data in announced("model.promoted")]
    assert changes == [(None, "imported"), ("imported", "next"), ("next", "imported")]


def test_a_snapshot_is_announced_once_with_its_checksum_though_its_job_runs_twice():
    make_queue(1)
    key = uuid4()
    for _ in range(2):
        freeze_snapshot(**ADMIN, name="v1", format="native", options=ExportOptions(), key=key)
    with open_snapshot(get_snapshot(**ADMIN, name="v1")) as file:
        content = file.read()
    facts = {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content)}
    assert announced("export.ready") == [{"project": "p", "snapshot": "v1", "format": "native", **facts}]
