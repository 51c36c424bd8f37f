import json
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import SourceFilter
from annotation.formats import WRITERS
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import send_back
from annotation.services.datasets.exports import ExportOptions, export_project
from tests.concurrency import at_once
from tests.factories import (
    export_bytes,
    export_lines,
    import_lines,
    label_next,
    labelled_pool,
    line,
    make_member,
    make_queue,
    make_round,
)

pytestmark = pytest.mark.django_db


def reviewed(n, annotator, round, finished_at, source="human", **fields):
    review = {"annotator": annotator, "round": round, "finished_at": finished_at, "source": source, "ratings": [1, -1]}
    return line(n, reviews=[review], **fields)


@pytest.fixture
def pool(db):
    import_lines(
        [
            reviewed(1, "ann", 1, "2025-03-01T00:00:00Z"),
            reviewed(2, "bob", 1, "2025-03-02T23:59:59.5Z"),
            reviewed(3, "ann", 2, "2025-03-03T00:00:00Z"),
            reviewed(4, "judge", 2, "2025-03-04T00:00:00Z", "model"),
            reviewed(5, "ann", 3, "2025-03-05T00:00:00Z", split="test"),
            line(6),
        ]
    )


@pytest.mark.parametrize(
    ("format", "filters", "problems"),
    [
        ("trl", {}, "123"),
        ("trl", {"split": "test"}, "5"),
        ("trl", {"split": "all", "source": SourceFilter.ALL}, "12345"),
        ("trl", {"source": SourceFilter.MODEL}, "4"),
        ("trl", {"round": 1}, "12"),
        ("trl", {"round": 1, "annotator": "ann"}, "1"),
        ("trl", {"since": date(2025, 3, 2), "until": date(2025, 3, 2)}, "2"),
        ("outcomes", {}, "12346"),
        ("prm800k", {}, "1235"),
        ("prm800k", {"split": "train", "since": date(2025, 3, 3)}, "3"),
        ("native", {}, "123456"),
        ("native", {"annotator": "ann"}, "135"),
        ("native", {"round": 2}, "34"),
    ],
)
def test_filters_choose_what_is_written(pool, format, filters, problems):
    rows = export_lines(format, **filters)
    texts = [row.get("prompt") or row.get("question", row)["problem"] for row in rows]
    assert "".join(text[len("What is $")] for text in texts) == problems


def test_an_empty_export_says_why(pool):
    export = export_project(actor=CONSOLE, slug="p", format="trl", options=ExportOptions(annotator="nobody"))
    assert b"".join(export.chunks) == b""
    assert "no solution has a final review" in export.notes[-1]


def test_dates_in_the_wrong_order_are_refused():
    with pytest.raises(InvalidInput, match="Swap"):
        ExportOptions(since=date(2025, 3, 2), until=date(2025, 3, 1))


def test_no_format_needs_a_query_for_each_row():
    def queries(format, slug):
        with CaptureQueriesContext(connection) as captured:
            assert export_bytes(format, slug) or format == "preferences"
        return len(captured)

    import_lines(labelled_pool(1), "few")
    import_lines(labelled_pool(60), "many")
    assert {name: queries(name, "many") for name in WRITERS} == {name: queries(name, "few") for name in WRITERS}


@pytest.mark.django_db(transaction=True)
def test_an_export_does_not_see_what_is_labelled_while_it_streams():
    # The first chunk ends within the first batch, and the round's one solution is in the last.
    import_lines([line(n, score=n / 1000, meta={"padding": "x" * 1000}) for n in range(1, 601)])
    make_round(1)
    ann, before = make_member(), export_bytes()
    chunks = export_project(actor=CONSOLE, slug="p", format="native", options=ExportOptions()).chunks
    first = next(chunks)
    at_once(lambda user: label_next(user, [1, -1]), [ann])
    assert first.count(b"\n") < 500
    assert first + b"".join(chunks) == before
    assert export_lines()[-1]["reviews"][0]["ratings"] == [1, -1]


def review_by(annotator, ratings, **fields):
    return {"annotator": annotator, "ratings": ratings, "round": 2, "finished_at": "2025-04-01T00:00:00Z", **fields}


@pytest.mark.parametrize(
    "filters", [{"annotator": "ann"}, {"round": 1}, {"until": date(2025, 3, 1)}, {"guidelines": 2}], ids=str
)
def test_no_filter_makes_an_overruled_outvoted_or_disputed_label_final(filters):
    ann = review_by("ann", [-1], round=1, finished_at="2025-03-01T00:00:00Z", guidelines=2)
    bob, cy = review_by("bob", [1, -1]), review_by("cy", [1, -1])
    ruling = review_by("rev", [1, 1, -1], adjudicated=True)
    import_lines([line(n, reviews=r) for n, r in enumerate([[ann, ruling], [ann, bob, cy], [ann, bob], [bob]], 1)])
    export = export_project(actor=CONSOLE, slug="p", format="trl", options=ExportOptions(**filters))
    rows = map(json.loads, b"".join(export.chunks).splitlines())
    assert [row["labels"] for row in rows] == [[True, True, False], [True, False]]
    assert export.notes[0].startswith("Left out as disputed: 1 solution.")


def test_the_notes_count_solutions_whose_review_is_still_to_be_corrected():
    def notes():
        export = export_project(actor=CONSOLE, slug="p", format="trl", options=ExportOptions())
        assert b"".join(export.chunks).count(b"\n") == 1
        return export.notes

    make_queue(1)
    ann = make_member()
    work = label_next(ann, [-1])
    rita = make_member("rita", role="reviewer")
    send_back(actor=rita, slug="p", solution=work.solution, review_id=ann.reviews.get().pk, comment="Again.")
    (note,) = notes()
    assert "sent back and is not corrected yet: 1 solution." in note
    label_next(ann, [1, -1])
    assert notes() == []


def test_a_filter_chooses_among_paths_that_people_took_by_themselves():
    def path(annotator):
        steps = [{"candidates": [{"rating": 1, "text": f"By {annotator}.", "chosen": True}]}]
        return {"annotator": annotator, "steps": steps, "finish_reason": "solution"}

    import_lines([line(reviews=[path("ann"), path("bob"), review_by("cy", [-1])])])
    assert len(export_lines("trl")) == 3
    assert [row["completions"] for row in export_lines("trl", annotator="ann")] == [["By ann."]]
