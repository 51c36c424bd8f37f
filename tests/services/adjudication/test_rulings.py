import pytest

from annotation.core.drafts import WriteId
from annotation.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from annotation.core.labels import Label, own_ratings, plain_labels
from annotation.core.vocabulary import FinishReason, ModelKind, SourceFilter
from annotation.models import AuditEvent, Membership, Review, RoundItem, Solution
from annotation.services.access import CONSOLE
from annotation.services.adjudication.cases import get_case, get_queue, list_rulings
from annotation.services.adjudication.rulings import accept_review, rule, send_back, withdraw_ruling
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import save_draft, submit_review
from annotation.services.projects.members import update_member
from annotation.services.reward_models.queries import training_examples
from tests.cases import Dispute, by, reviewed
from tests.concurrency import at_once
from tests.factories import (
    export_bytes,
    export_lines,
    import_bytes,
    import_lines,
    label_next,
    line,
    make_member,
    make_round,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def dispute():
    return Dispute()


def exported(**options):
    return [row["labels"] for row in export_lines("trl", **options)]


def trained_on(project):
    examples = training_examples(project, ModelKind.PRM, SourceFilter.HUMAN)
    return [list(target.ratings) for example in examples for target in example.targets]


def waiting(dispute):
    return len(get_queue(actor=dispute.rita, slug="p").causes)


def logged(prefix):
    return list(AuditEvent.objects.filter(action__startswith=prefix).order_by("pk").values_list("actor", "action"))


def imported_case(*reviews, **fields):
    import_lines([reviewed(1, *reviews, **fields)])
    return {"actor": make_member("rita", role="reviewer"), "slug": "p", "solution": Solution.objects.get().digest}


def test_training_and_its_exports_follow_the_tie_the_majority_and_the_ruling(dispute):
    assert (exported(), trained_on(dispute.project)) == ([], [])
    label_next(make_member("cy"), [1, -1])
    assert (exported(), trained_on(dispute.project), waiting(dispute)) == ([[True, False]], [[1, -1]], 1)
    accept_review(**dispute.target, review_id=dispute.anns)
    assert (exported(), trained_on(dispute.project), waiting(dispute)) == ([[False]], [[-1]], 0)
    assert exported(round=1) == [[False]]
    raw = [(review["annotator"], review["ratings"]) for review in export_lines()[0]["reviews"]]
    assert raw == [("ann", [-1]), ("bob", [1, -1]), ("cy", [1, -1]), ("rita", [-1])]
    assert len(export_lines("prm800k")) == 4


def test_a_ruling_still_rules_after_a_native_export_and_import(dispute):
    label_next(make_member("cy"), [1, -1])
    accept_review(**dispute.target, review_id=dispute.anns)
    import_bytes(export_bytes(), "copy")
    assert exported(slug="copy") == [[False]]


def test_the_same_ruling_twice_is_one(dispute):
    etag = get_case(**dispute.target).etag
    assert [rule(**dispute.target, labels=plain_labels([0, 0, -1]), etag=etag) for _ in "12"] == [True, False]
    assert (Review.objects.filter(adjudicated=True).count(), logged("ruling")) == (1, [("rita", "ruling.made")])


@pytest.mark.django_db(transaction=True)
def test_a_double_click_rules_once_and_sends_back_once(dispute):
    made = at_once(lambda _: accept_review(**dispute.target, review_id=dispute.bobs), range(4))
    at_once(lambda _: send_back(**dispute.target, review_id=dispute.anns, comment="Again."), range(4))
    assert (sum(made), len(logged("review"))) == (1, 1)


def test_a_later_ruling_replaces_an_earlier_and_withdrawing_brings_neither_back(dispute):
    accept_review(**dispute.target, review_id=dispute.anns)
    rule(**dispute.target, labels=plain_labels([1, 1, -1]))
    assert exported() == [[True, True, False]]
    assert [ruling.first_error for ruling in list_rulings(actor=dispute.rita, slug="p")] == [2]
    for _ in "12":
        withdraw_ruling(**dispute.target)
    assert (exported(), waiting(dispute)) == ([], 1)
    assert [action for _, action in logged("ruling")] == ["ruling.made", "ruling.made", "ruling.withdrawn"]
    assert [ruling.labels.count() for ruling in Review.objects.filter(adjudicated=True).order_by("pk")] == [1, 3]


def test_a_ruling_on_a_case_that_changed_meanwhile_is_refused(dispute):
    etag = get_case(**dispute.target).etag
    accept_review(**dispute.target | {"actor": make_member("sam", role="reviewer")}, review_id=dispute.anns)
    with pytest.raises(Conflict, match="changed while"):
        accept_review(**dispute.target, review_id=dispute.bobs, etag=etag)
    with pytest.raises(Conflict, match="changed while"):
        withdraw_ruling(**dispute.target, etag=etag)
    assert exported() == [[False]]


def test_a_ruling_calls_off_the_extra_review(dispute):
    accept_review(**dispute.target, review_id=dispute.anns)
    assert next_work(actor=make_member("cy"), slug="p") is None


def test_a_bad_problem_is_left_without_labels():
    target = imported_case(by("a", [1, 1, 1]))
    rule(**target, labels=[], finish_reason=FinishReason.BAD_PROBLEM)
    assert (exported(), get_case(**target).causes) == ([], [])


def test_accepting_keeps_explanations_and_drops_doubts_and_times():
    target = imported_case(by("a", [-1], details=[{"unsure": True, "critique": "Off by one.", "elapsed_ms": 9}]))
    accept_review(**target, review_id=Review.objects.get().pk)
    assert get_case(**target).ruling.review.labels == [Label(0, -1, critique="Off by one.")]


def test_a_ruling_that_accepts_a_model_says_so_and_takes_none_of_its_words():
    target = imported_case(by("m", [1, -1], source="model", binary=True, details=[{}, {"critique": "Beep."}]))
    accept_review(**target, review_id=Review.objects.get().pk)
    ruling = export_lines()[0]["reviews"][1]
    assert (ruling["annotator"], ruling["meta"], ruling["binary"]) == ("rita", {"accepted_source": "model"}, True)
    assert "details" not in ruling


@pytest.mark.parametrize("ratings", [[], [1], [-1, 1], [1, 1, 1, 1]])
def test_own_ratings_keep_to_the_protocol(dispute, ratings):
    with pytest.raises(InvalidInput):
        rule(**dispute.target, labels=plain_labels(ratings))


def test_annotators_and_excluded_reviewers_cannot_rule(dispute):
    Membership.objects.filter(user=dispute.rita).update(excluded=True)
    for actor in (dispute.ann, dispute.rita):
        with pytest.raises(Forbidden):
            accept_review(**dispute.target | {"actor": actor}, review_id=dispute.anns)


def test_a_review_of_another_solution_cannot_be_used():
    dispute = Dispute(2)
    other = dispute.target | {"solution": dispute.solutions[1], "review_id": dispute.anns}
    with pytest.raises(NotFound):
        accept_review(**other)
    with pytest.raises(NotFound):
        send_back(**other, comment="Again.")


def test_a_review_that_is_sent_back_is_its_annotators_next_work_and_returns():
    dispute = Dispute(2, break_ties=False)
    import_lines([line(9, score=0.5)])
    make_round(1)
    for _ in "12":
        send_back(**dispute.target, review_id=dispute.anns, comment="Step 1 is fine.")
    assert Review.objects.get(pk=dispute.anns).finish_reason == "found_error"
    assert logged("review") == [("rita", "review.sent_back")]
    assert (exported(), waiting(dispute), get_case(**dispute.target).awaited) == ([], 2, 1)
    assert next_work(actor=make_member("cy"), slug="p").solution not in dispute.solutions

    work = next_work(actor=dispute.ann, slug="p")
    assert (work.solution, work.sent_back, own_ratings(work.labels)) == (dispute.solutions[0], "Step 1 is fine.", [-1])
    submit_review(actor=dispute.ann, assignment_id=work.id, labels=plain_labels([1, -1]))
    case = get_case(**dispute.target)
    assert ([entry.ratings for entry in case.entries], case.causes, case.awaited) == ([[1, -1], [1, -1]], [], 0)


def test_a_tab_from_before_cannot_overwrite_a_review_that_was_sent_back(dispute):
    before = Review.objects.get(pk=dispute.anns)
    send_back(**dispute.target, review_id=dispute.anns, comment="Again.")
    write_id = WriteId("old tab", before.version, before.version + 1)
    with pytest.raises(Conflict):
        save_draft(actor=dispute.ann, assignment_id=before.assignment_id, labels=plain_labels([1]), write_id=write_id)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda: Membership.objects.filter(user__username="ann").delete(), "no member"),
        (lambda: Membership.objects.filter(user__username="ann").update(paused=True), "paused"),
        (lambda: Review.objects.update(excluded=True), "does not count"),
        (lambda: Review.objects.update(assignment=None), "not made here"),
    ],
)
def test_only_a_present_members_counted_review_can_be_sent_back(dispute, change, why):
    change()
    with pytest.raises(Conflict, match=why):
        send_back(**dispute.target, review_id=dispute.anns, comment="Again.")
    assert Review.objects.get(pk=dispute.anns).finish_reason == "found_error"


def test_sending_back_needs_a_comment(dispute):
    with pytest.raises(InvalidInput, match="comment is empty"):
        send_back(**dispute.target, review_id=dispute.anns, comment=" \n")


def test_each_decision_settles_or_frees_a_sibling_with_the_same_opening():
    import_lines([line(1, steps=["Same start.", f"So $\\boxed{{{n}}}$."], step_scores=[1 / n, 1]) for n in (3, 4)])
    make_round(2)
    work = label_next(make_member("ann"), [-1])
    target = {"actor": make_member("rita", role="reviewer"), "slug": "p", "solution": work.solution}
    settled = RoundItem.objects.filter(settled_by__isnull=False)
    assert settled.exists()
    rule(**target, labels=plain_labels([1, -1]))
    assert not settled.exists()
    withdraw_ruling(**target)
    assert settled.exists()
    send_back(**target, review_id=Review.objects.get(annotator="ann").pk, comment="Again.")
    assert not settled.exists()


def test_pausing_someone_frees_the_place_of_what_was_sent_back_to_them():
    dispute = Dispute(break_ties=False)
    send_back(**dispute.target, review_id=dispute.anns, comment="Again.")
    update_member(actor=CONSOLE, slug="p", name="ann", paused=True)
    assert next_work(actor=make_member("cy"), slug="p").solution == dispute.solutions[0]


def test_a_verdict_without_ratings_cannot_be_accepted_over_peoples_labels():
    verdict = by("teacher", [], source="model", finish_reason="found_error", meta={"supervision": "verdict"})
    import_lines([reviewed(1, by("ann", [1, -1]), verdict)])
    target = {"actor": make_member("rita", role="reviewer"), "slug": "p", "solution": Solution.objects.get().digest}
    with pytest.raises(InvalidInput, match="rates no step"):
        accept_review(**target, review_id=Review.objects.get(source="model").pk)
    assert exported() == [[True, False]]


def test_a_submit_that_is_sent_again_does_not_undo_a_send_back(dispute):
    before = Review.objects.get(pk=dispute.anns)
    send_back(**dispute.target, review_id=dispute.anns, comment="Again.")
    same = {"actor": dispute.ann, "assignment_id": before.assignment_id, "labels": plain_labels([-1])}
    with pytest.raises(InvalidInput, match="was sent back"):
        submit_review(**same, write_id=WriteId("closed tab", 0, before.version))
    seen = next_work(actor=dispute.ann, slug="p").version
    assert submit_review(**same, write_id=WriteId("new tab", seen, seen + 1)).created


def test_a_tab_that_saved_after_the_send_back_may_submit_without_reloading(dispute):
    send_back(**dispute.target, review_id=dispute.anns, comment="Again.")
    work = next_work(actor=dispute.ann, slug="p")
    own = {"actor": dispute.ann, "assignment_id": work.id, "labels": plain_labels([1, -1])}
    save_draft(**own, write_id=WriteId("tab", work.version, work.version + 1))
    assert submit_review(**own, write_id=WriteId("tab", work.version, work.version + 2)).created
