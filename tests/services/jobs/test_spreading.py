"""The test is the owner of the work. It holds that up at a report of progress, while helpers act."""

import os
import signal
import subprocess
from contextlib import closing
from io import BytesIO

import pytest
from celery import current_app
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from kombu import Connection

from annotation.core.progress import silent
from annotation.core.vocabulary import GraderName
from annotation.models import Chunk, Job, RewardModel, Solution
from annotation.services.access import CONSOLE
from annotation.services.datasets import grading
from annotation.services.datasets.importing import ImportOptions, InputFile, import_files, merge
from annotation.services.datasets.outcomes import change_grader
from annotation.services.jobs import spreading
from annotation.services.jobs.helping import help_with
from annotation.services.reward_models.catalogue import add_model
from annotation.services.reward_models.scoring import score_missing
from annotation.services.reward_models.training import Recipe, train_and_score
from annotation.tasks import sweep
from tests import plug_ins
from tests.concurrency import at_once
from tests.factories import import_lines, jsonl, labelled_pool, line, make_member, make_project
from tests.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
plug_in = plug_ins.plug_in
P = {"actor": CONSOLE, "slug": "p"}
# Every third is right, in other words than the reference.
POOL = [line(n, says=f"{2 * n}.0" if n % 3 == 0 else None) for n in range(1, 31)]
OUTCOMES = ["wrong", "wrong", "correct"] * 10


@pytest.fixture(autouse=True)
def all_work_is_long(monkeypatch):
    monkeypatch.setattr(spreading, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(spreading, "_SECONDS_WORTH_HELP", 0)
    monkeypatch.setattr(spreading, "_OFFERED", 4)
    monkeypatch.setattr(merge, "QUESTIONS_A_CHUNK", 2)
    monkeypatch.setattr(grading, "QUESTIONS_A_CHUNK", 2)


class OnceOffered:
    """A `progress` that calls `act` with the offer's name, at the report that finds chunks for the `nth` time."""

    def __init__(self, act, nth=1):
        self.act, self.left = act, nth

    def __call__(self, share, stage):
        if self.left and (chunk := Chunk.objects.first()):
            self.left -= 1
            if not self.left:
                self.act(chunk.offer)


def import_pool(progress):
    import_files(**P, files=[InputFile("p.jsonl", BytesIO(jsonl(POOL)))], options=ImportOptions(), progress=progress)


def outcomes():
    return list(Solution.objects.order_by("position").values_list("outcome", flat=True))


def helped():
    return Chunk.objects.filter(result__isnull=False).count()


def help_from_a_thread(offer):
    at_once(lambda _: help_with(offer, settings.QUICK_QUEUE), [0])
    return helped()


def kill_a_helper_before_it_commits(worker, offer):
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other, other.cursor() as cursor:
        # It may claim a chunk and store scores, but not write the chunk's result.
        cursor.execute("BEGIN; LOCK annotation_chunk IN SHARE MODE")
        spreading.call_for_help(offer, settings.MODEL_QUEUE)
        waiting = "SELECT 1 FROM pg_locks WHERE relation = 'annotation_chunk'::regclass AND NOT granted"
        wait_for(lambda: cursor.execute(waiting).fetchone(), what="a helper")
        for child in subprocess.check_output(["pgrep", "-P", str(worker.pid)]).split():
            os.kill(int(child), signal.SIGKILL)


def test_a_worker_helps_to_grade_an_import_and_to_regrade(worker):
    progress = OnceOffered(lambda _: wait_for(helped, what="a helper"), nth=2)
    import_pool(progress)
    assert (progress.left, outcomes(), Chunk.objects.count()) == (0, OUTCOMES, 0)

    progress.left = 2
    changed = change_grader(**P, grader=GraderName.FILE, progress=progress).outcomes
    assert (progress.left, changed, set(outcomes()), Chunk.objects.count()) == (0, 30, {"unknown"}, 0)


def test_a_worker_helps_to_score_and_a_killed_helpers_chunk_is_taken_over(worker):
    import_lines(labelled_pool(12))
    with transaction.atomic():
        train_and_score(**P, name="m", recipe=Recipe())
    model = RewardModel.objects.get()
    scores = model.scores.order_by("solution").values_list("solution", "classes")
    alone = list(scores.all())
    for progress in (
        OnceOffered(lambda _: wait_for(helped, what="a helper"), nth=2),
        OnceOffered(lambda offer: kill_a_helper_before_it_commits(worker, offer)),
    ):
        model.scores.all().delete()
        assert score_missing(model, progress) == 24
        assert (progress.left, list(scores.all()), Chunk.objects.count()) == (0, alone, 0)


def test_the_work_is_done_without_redis(monkeypatch, tmp_path):
    monkeypatch.setattr(
        current_app._get_current_object(),
        "connection_for_write",
        lambda: Connection(f"redis+socket://{tmp_path}/none", transport_options={"max_retries": 0}),
    )
    progress = OnceOffered(lambda _: None, nth=2)
    import_pool(progress)
    assert (progress.left, outcomes()) == (0, OUTCOMES)


def test_calls_for_help_do_not_pile_up(broker, monkeypatch):
    monkeypatch.setattr(spreading, "_SECONDS_BETWEEN_CALLS", 0)
    broker.flushall()
    import_pool(silent)
    assert broker.llen(settings.QUICK_QUEUE) == 1


def test_short_work_offers_nothing(broker, monkeypatch):
    monkeypatch.setattr(spreading, "_SECONDS_WORTH_HELP", 3600)
    broker.flushall()
    import_pool(OnceOffered(pytest.fail))
    assert (outcomes(), broker.llen(settings.QUICK_QUEUE)) == (OUTCOMES, 0)


def test_a_back_end_is_spread_only_if_it_allows_that(plug_in):
    import_lines(POOL)
    assert score_missing(add_model(**P, name="m", backend="brevity"), OnceOffered(pytest.fail)) == 30


def test_a_helper_gives_way_to_a_job_in_its_queue():
    project = make_project()
    Job.objects.create(project=project, kind="train", arguments={}, created_by=make_member())
    job = Job.objects.create(project=project, kind="regrade", arguments={}, created_by=make_member("bob"))
    counts = []

    def help_twice(offer):
        counts.append(help_from_a_thread(offer))
        at_once(lambda _: job.delete(), [0])
        counts.append(help_from_a_thread(offer))

    import_pool(OnceOffered(help_twice))
    assert (counts, outcomes()) == ([0, 4], OUTCOMES)


def test_stopped_work_leaves_nothing_for_helpers():
    def cancel(offer):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_pool(OnceOffered(cancel))
    assert (Chunk.objects.count(), outcomes()) == (0, [])


def test_a_dead_owners_chunks_get_no_help_and_are_swept_away_unlike_a_living_ones():
    Chunk.objects.create(offer="dead", work="grade", setting="math", items=b'[["1", "2", null]]')
    assert help_from_a_thread("dead") == 0
    left = []

    def sweep_once_offered(share, stage):
        if not left and Chunk.objects.count() > 1:
            at_once(lambda _: sweep(), [0])
            left.extend(Chunk.objects.values_list("offer", flat=True))

    import_pool(sweep_once_offered)
    assert (len(left), "dead" in left, outcomes()) == (4, False, OUTCOMES)
