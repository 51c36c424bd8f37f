"""What an import does differently when it, or its project, is large. The sizes at which it does are turned down."""

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from annotation.db.bulk import copy_rows
from annotation.models import Occurrence, Review, Solution
from annotation.services.datasets.importing import merge, run, staging
from tests.concurrency import at_once
from tests.factories import export_bytes, import_bytes, import_lines, jsonl, label_next, line, make_member, make_queue

pytestmark = pytest.mark.django_db

PLAIN = {"annotator": "a", "ratings": [1, 0, -1]}
DETAILED = {"annotator": "b", "ratings": [1, -1], "details": [{}, {"critique": "No."}]}
RECORDS = [
    line(1, answer=None, score=0.5, reviews=[PLAIN]),
    {"problem": "Alone?"},
    *(line(n, score=0.25, reviews=[PLAIN, DETAILED]) for n in (2, 3, 2, 4)),
    line(1, score=0.75, final_answer="2"),
]


def make_everything_large(monkeypatch):
    monkeypatch.setattr(merge, "_ROWS_TO_TRUST", 0)
    monkeypatch.setattr(run, "_RECORDS_BETWEEN_REPORTS", 2)
    monkeypatch.setattr(staging, "_BATCH_ROWS", 6)


@pytest.mark.parametrize("privileged", [True, False])
def test_a_large_import_stores_what_a_small_one_does_and_leaves_the_foreign_keys_on(monkeypatch, privileged):
    data = jsonl(RECORDS[:4]) + b"{broken\n" + jsonl(RECORDS[4:])
    import_bytes(data, "small", skip_bad=True)
    make_everything_large(monkeypatch)
    if not privileged:
        connection.cursor().execute(
            "DISCARD TEMP; CREATE ROLE plain; GRANT ALL ON ALL TABLES IN SCHEMA public TO plain; "
            "GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO plain; SET LOCAL ROLE plain"
        )
    result = import_bytes(data, "large", skip_bad=True)
    assert (result.solutions, result.occurrences, result.labels, result.rejected) == (4, 6, 23, 1)
    assert export_bytes(slug="large") == export_bytes(slug="small")
    again = import_bytes(data, "large", skip_bad=True)
    assert (again.occurrences, again.reviews, again.scores) == (0, 0, 0)
    Occurrence.objects.create(solution_id=-1, import_key="x")
    with pytest.raises(IntegrityError), transaction.atomic():
        connection.check_constraints()
    Occurrence.objects.filter(solution_id=-1).delete()


def test_statistics_are_gathered_only_after_an_import_that_adds_much(monkeypatch):
    monkeypatch.setattr(merge, "_ROWS_TO_ANALYSE", 1)

    def analysed(records):
        with CaptureQueriesContext(connection) as queries:
            import_lines(records)
        return [query["sql"].split()[2] for query in queries if "SKIP_LOCKED" in str(query["sql"])]

    assert analysed(map(line, range(40))) == ["annotation_problem", "annotation_solution", "annotation_occurrence"]
    assert analysed([line(40), line(41)]) == []


@pytest.mark.django_db(transaction=True)
def test_labelling_does_not_wait_for_an_import_of_the_same_solutions():
    make_queue(2)
    ann = make_member()

    def label(_):
        connection.cursor().execute("SET lock_timeout = '2s'")
        label_next(ann, [1, -1])

    with transaction.atomic():
        known = [line(n, score=0.5, problem_meta={"level": 1}, reviews=[PLAIN]) for n in (1, 2)]
        import_lines([*known, line(1, says=7)], scores_as="other")
        at_once(label, [0])
    assert (Solution.objects.count(), Review.objects.filter(user=ann, counts=True).count()) == (3, 1)


def test_the_result_tells_the_time_spent_on_grading():
    assert import_lines(map(line, range(20))).grading_seconds > 0


def test_arrays_are_copied_as_they_are():
    columns = {"texts": "text[]", "numbers": "float8[]", "grid": "float8[]", "ratings": "int2[]"}
    rows = [(["", 'é "😀", {\\}', "NULL"], [0.1, 1, 5e-324], [[0.5, 0.25], [1.0, 0.0]], [1, 0, -1]), ([], [], None, [])]
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE arrays ({', '.join(map(' '.join, columns.items()))})")
        copy_rows("arrays", columns, rows)
        cursor.execute("SELECT * FROM arrays")
        assert cursor.fetchall() == rows
