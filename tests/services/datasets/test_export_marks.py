"""What a team's work adds to exports and imports."""

import pytest

from annotation.core.labels import Label
from annotation.core.vocabulary import ReportKind
from annotation.models import AuditEvent, Review
from annotation.services.access import CONSOLE
from annotation.services.labelling.candidate_steps import list_candidates
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import submit_review
from annotation.services.projects.settings import acknowledge_guidelines, update_project
from tests.factories import (
    export_bytes,
    export_lines,
    import_bytes,
    import_lines,
    label_next,
    line,
    make_member,
    make_queue,
    make_round,
)

pytestmark = pytest.mark.django_db


def reviewed(steps, ratings, **review):
    return line(steps=list(steps), reviews=[{"annotator": "ann", "ratings": ratings, **review}])


@pytest.mark.parametrize("format", ["native", "prm800k", "csv", "xlsx"])
def test_marks_come_back_from_every_format_that_holds_reviews(format):
    make_queue(1)
    ann = make_member()
    labels = [Label(0, 1, unsure=True), Label(1, -1, error_kind="Logic", critique="=No reason.")]
    own = {"actor": ann, "assignment_id": next_work(actor=ann, slug="p").id}
    submit_review(**own, labels=labels, report=ReportKind.BAD_CUTS, comment="Two steps in one.")
    Review.objects.update(excluded=True, outdated=True, adjudicated=True, late=True, quality_control=True)
    Review.objects.get().labels.filter(position=0).update(carried=True)
    import_bytes(export_bytes(format, set_aside=True), "copy", name=f"export.{format}")

    marks = ("excluded", "outdated", "adjudicated", "late", "quality_control", "guidelines", "report", "comment")
    before, after = Review.objects.order_by("pk")
    assert [getattr(after, name) for name in marks] == [True] * 5 + [1, "bad_cuts", "Two steps in one."]
    columns = ("rating", "unsure", "carried", "error_kind", "critique")
    assert set(after.labels.values_list(*columns)) == set(before.labels.values_list(*columns))


@pytest.mark.parametrize("mark", ["late", "excluded", "outdated"])
def test_a_review_that_was_set_aside_is_only_in_native_unless_asked_for(mark):
    import_lines([reviewed("ab", [1, 1], **{mark: True})])
    assert (export_lines("prm800k"), export_lines("trl", set_aside=True)) == ([], [])
    assert export_lines()[0]["reviews"][0][mark] is export_lines("prm800k", set_aside=True)[0][mark] is True


def test_excluding_an_imported_review_does_not_make_it_a_new_one():
    import_lines([reviewed("ab", [1, 1])])
    Review.objects.update(excluded=True)
    assert import_bytes(export_bytes()).reviews == 0


def test_pseudonyms_are_stable_and_differ_between_people_and_projects():
    records = [reviewed("ab", [1, 1]), reviewed("ac", [1, 1]), reviewed("ad", [1, 1], annotator="bob")]
    names = {}
    for slug in "pq":
        import_lines(records, slug)
        names[slug] = [row["labeler"] for row in export_lines("prm800k", slug, pseudonyms=True)]
    assert names["p"][0] == names["p"][1] not in ("ann", names["p"][2], names["q"][0])
    assert export_lines(pseudonyms=True)[0]["reviews"][0]["annotator"] == names["p"][0]


def test_exports_filter_by_the_guidelines_in_force():
    make_queue(2)
    ann = make_member()
    label_next(ann, [-1])
    update_project(actor=CONSOLE, slug="p", guidelines="Be stricter.")
    acknowledge_guidelines(actor=ann, slug="p", version=2)
    label_next(ann, [1, -1])
    assert [row["labels"] for row in export_lines("trl", guidelines=2)] == [[True, False]]


def test_a_shared_prefix_can_be_counted_once():
    import_lines([reviewed("abc", [1, 1, -1]), reviewed("abcd", [1, 1, -1]), reviewed("abe", [1, 1, 1])])
    assert len(export_lines("trl")) == 3
    problem = line()["problem"]
    assert [(row["prompt"], row["completions"], row["labels"]) for row in export_lines("trl", prefix_once=True)] == [
        (problem, ["a", "b", "c"], [True, True, False]),
        (problem + "a\nb\n", ["e"], [True]),
    ]
    assert len(export_lines("rlhflow", prefix_once=True)) == 2


def test_each_export_is_on_record():
    import_lines([line()])
    export_bytes("trl", annotator="ann")
    event = AuditEvent.objects.get(action="export.made")
    assert (event.actor, event.detail["format"], event.detail["annotator"]) == ("(command line)", "trl", "ann")


def test_a_file_imported_without_its_labels_still_offers_its_candidates():
    positions = [[{"rating": 1}], [{"rating": -1}, {"rating": 1, "text": "x"}, {"text": "mine", "written": True}]]
    review = {"steps": [{"candidates": candidates} for candidates in positions], "finish_reason": "found_error"}
    import_lines([line(steps=["a", "b"], reviews=[review])], no_labels=True)
    make_round(1)
    ann = make_member()
    assert list_candidates(actor=ann, assignment_id=next_work(actor=ann, slug="p").id, path=["a"]) == ["b", "x"]


def test_an_imported_review_settles_what_is_waiting():
    make_queue(1)
    import_lines([reviewed([line()["steps"][0], "Another way."], [-1])])
    assert next_work(actor=make_member(), slug="p") is None
