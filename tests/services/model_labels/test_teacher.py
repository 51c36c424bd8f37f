import pytest

from annotation.core.errors import Forbidden, InvalidInput, NotFound
from annotation.core.model_labels import Supervision, Teaching
from annotation.core.training import Recipe
from annotation.core.vocabulary import ModelKind, SourceFilter
from annotation.models import Label, Review, RewardModel
from annotation.services.access import CONSOLE
from annotation.services.model_labels.teacher import label_with_model, list_teachers, remove_labels, send_for_check
from annotation.services.reward_models.training import train_model
from tests.concurrency import at_once
from tests.factories import export_bytes, export_lines, import_bytes, import_lines, labelled_pool, line, make_member
from tests.loop import label_queue

pytestmark = pytest.mark.django_db


def teach(teacher="imported", actor=CONSOLE, **settings):
    return label_with_model(actor=actor, slug="p", teaching=Teaching(teacher=teacher, **settings))


def import_scored(*step_scores, **fields):
    import_lines([line(n, step_scores=scores, **fields) for n, scores in enumerate(step_scores)])


def model_reviews():
    return [[r for r in record["reviews"] if r["source"] == "model"] for record in export_lines()]


def test_labels_stop_at_the_first_step_over_the_threshold_and_bear_the_teachers_name():
    import_scored([0.9, 0.79, 0.1], [0.8, 0.9, 1.0])
    assert teach() == {"teacher": "imported", "reviews": 2, "labels": 5, "with_error": 1, "replaced": 0, "unscored": 0}
    shown = [(r["annotator"], r["ratings"], r["finish_reason"], r["binary"]) for (r,) in model_reviews()]
    assert shown == [("imported", [1, -1], "found_error", True), ("imported", [1, 1, 1], "solution", True)]
    assert export_bytes("trl") == b""
    assert len(export_lines("trl", source=SourceFilter.MODEL)) == 2


def test_outcome_labels_name_no_step():
    import_scored([0.9, 0.5, 0.9], [0.9, 0.9, 0.9])
    teach(supervision=Supervision.VERDICT)
    assert [(r["ratings"], r["finish_reason"]) for (r,) in model_reviews()] == [([], "found_error"), ([], "solution")]
    assert not Review.objects.filter(first_error__isnull=False).exists()


@pytest.mark.parametrize("supervision", Supervision)
def test_they_survive_export_and_import_and_are_not_added_twice(supervision):
    import_scored([0.9, 0.5, 0.9], [0.9, 0.9, 0.9])
    teach(supervision=supervision)
    exported = export_bytes()
    assert import_bytes(exported).reviews == 0
    import_bytes(exported, "q")
    assert export_bytes(slug="q") == exported
    assert list_teachers(actor=CONSOLE, slug="q") == list_teachers(actor=CONSOLE, slug="p")


def test_a_second_run_adds_only_what_is_new_and_other_settings_replace():
    import_scored([0.7, 1, 1])
    teach()
    import_scored([0.7, 1, 1], [0.6, 1, 1])
    assert (teach()["reviews"], teach()["reviews"]) == (1, 0)
    assert teach(negative_above=0.3)["replaced"] == 2
    assert [r["ratings"] for (r,) in model_reviews()] == [[1, 1, 1], [-1]]


@pytest.mark.django_db(transaction=True)
def test_runs_at_once_label_each_solution_once():
    import_scored(*[[0.9, 0.5, 0.9]] * 30)
    assert sum(taught["reviews"] for taught in at_once(lambda _: teach(), range(4))) == 30
    assert (Review.objects.count(), Label.objects.count()) == (30, 60)


def test_test_problems_get_no_labels_and_unscored_solutions_are_counted():
    import_lines([line(1, score=0.1, split="test"), line(2, score=0.1), line(3)])
    assert (teach()["unscored"], [len(reviews) for reviews in model_reviews()]) == (1, [0, 1, 0])


def test_a_trained_teacher_scores_first_and_a_student_learns_from_it():
    import_lines(labelled_pool())
    train_model(actor=CONSOLE, slug="p", name="large")
    assert teach("large", negative_above=0.5)["with_error"] == 20
    figures = train_model(actor=CONSOLE, slug="p", name="small", recipe=Recipe(source=SourceFilter.MODEL))["figures"]
    assert (figures["solutions"], figures["negative"]) == (40, 20)


@pytest.mark.parametrize("supervision", Supervision)
def test_an_orm_learns_from_the_teachers_verdicts_and_not_from_final_answers(supervision):
    # Every final answer is wrong, and the teacher has not scored the last.
    import_lines([*(line(n, score=0.1 if n < 4 else 0.9) for n in range(10)), line(10)])
    teach(supervision=supervision)
    recipe = Recipe(kind=ModelKind.ORM, source=SourceFilter.MODEL)
    figures = train_model(actor=CONSOLE, slug="p", name="small", recipe=recipe)["figures"]
    assert (figures["correct"], figures["wrong"]) == (6, 4)


def test_people_check_a_sample_and_their_agreement_is_counted():
    import_scored([0.1, 1, 1], [0.1, 1, 1], [0.1, 1, 1], [1, 1, 1], [1, 1, 1])
    import_lines([line(9, score=0.1, reviews=[{"annotator": "x", "ratings": [-1]}])])
    teach()
    picked = send_for_check(actor=CONSOLE, slug="p", teacher="imported", size=50)
    people = dict(zip((record["id"] for record in export_lines()), [0, 1, None, None, 2], strict=False))
    assert {item["solution"] for item in picked["items"]} == people.keys()
    label_queue(make_member(), people)

    (entry,) = list_teachers(actor=CONSOLE, slug="p")
    checks = entry.in_checks
    assert (entry.reviews, entry.with_error, entry.rounds) == (6, 4, [1])
    assert (checks.verdict.count, checks.first_error.count, checks.verdict.total) == (3, 2, 5)
    assert (checks.missed_errors, checks.false_alarms) == (1, 1)
    assert (entry.overall.first_error.count, entry.overall.first_error.total) == (3, 6)
    with pytest.raises(InvalidInput, match="in a round or has a person's review"):
        send_for_check(actor=CONSOLE, slug="p", teacher="imported", size=1)


def test_removing_a_teachers_labels_leaves_everyone_elses():
    others = [{"annotator": "imported", "source": source, "ratings": [-1]} for source in ("human", "model")]
    import_scored([0.9, 0.9, 0.9], reviews=others)
    before = export_bytes()
    teach()
    assert remove_labels(actor=CONSOLE, slug="p", teacher="imported") == 1
    assert export_bytes() == before
    with pytest.raises(NotFound, match="has made no labels"):
        remove_labels(actor=CONSOLE, slug="p", teacher="imported")


def test_only_an_admin_teaches_and_only_with_step_scores():
    import_lines([line(1, score=0.5, split="test"), line(2)])
    with pytest.raises(Forbidden):
        teach(actor=make_member(role="reviewer"))
    with pytest.raises(InvalidInput, match="no step scores for the train split"):
        teach()
    RewardModel.objects.update(kind="orm")
    with pytest.raises(InvalidInput, match="is an ORM"):
        teach()
