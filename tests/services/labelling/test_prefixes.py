import pytest

from annotation.core.labels import Label, own_ratings, plain_labels
from annotation.core.prefixes import SeenPrefixes
from annotation.models import GoldItem, Project, Solution
from annotation.models.rounds import RoundState
from annotation.services.access import CONSOLE
from annotation.services.dashboard.overview import get_progress
from annotation.services.labelling.queue import next_work, skip_work
from annotation.services.labelling.reviews import revise_review, save_label, submit_review
from annotation.services.projects.settings import update_project
from annotation.services.rounds.chosen import choose_round
from annotation.services.rounds.control import update_round
from tests.factories import (
    export_lines,
    import_lines,
    label_next,
    line,
    make_member,
    make_project,
    make_round,
    status_of,
)

pytestmark = pytest.mark.django_db
P = {"actor": CONSOLE, "slug": "p"}


def solution(letters, score, problem=1, **fields):
    """Each letter is a step; the final answer is wrong."""
    steps = [*(f"Step {letter}." for letter in letters), "The answer is $\\boxed{0}$."]
    return line(problem, steps=steps, step_scores=[score] + [1] * len(letters), **fields)


def queue(*records, settings=None, **plan):
    make_project(**settings or {})
    import_lines(records)
    make_round(len(records), **{"per_problem": 10, **plan})
    return make_member()


def take(user):
    return next_work(actor=user, slug="p")


def letters(work):
    return "".join(step[5] for step in work.steps[:-1])


def test_the_problem_just_read_comes_next():
    ann = queue(solution("ab", 0.9), solution("xy", 0.8, problem=2), solution("cd", 0.7))
    assert [letters(label_next(ann, [-1])) for _ in range(3)] == ["ab", "cd", "xy"]


def test_siblings_are_left_to_whoever_reads_the_problem_while_there_is_other_work():
    ann = queue(solution("ab", 0.9), solution("cd", 0.8), solution("xy", 0.7, problem=2))
    assert [letters(take(user)) for user in (ann, make_member("bob"), make_member("cyd"))] == ["ab", "xy", "cd"]


@pytest.mark.parametrize("how", [{"overlap": 2}, {"settings": {"reuse_prefixes": False}}])
def test_nothing_is_left_to_another_reader_with_an_overlap_or_without_reuse(how):
    ann = queue(solution("ab", 0.9), solution("cd", 0.8), solution("xy", 0.7, problem=2), **how)
    take(ann)
    assert letters(take(make_member("bob"))) != "xy"


def test_a_sibling_in_a_paused_round_is_not_served():
    ann = queue(solution("ab", 0.9), solution("cd", 0.8))
    label_next(ann, [-1])
    update_round(**P, number=1, state=RoundState.PAUSED)
    assert take(ann) is None


def test_own_ratings_are_carried_over_the_same_opening_steps():
    ann = queue(solution("abc", 0.9), solution("abd", 0.8))
    label_next(ann, [1, 0, -1])
    work = take(ann)
    assert work.labels == take(ann).labels == [Label(0, 1, carried=True), Label(1, 0, carried=True)]
    save_label(actor=ann, assignment_id=work.id, label=Label(1, 1))
    save_label(actor=ann, assignment_id=work.id, label=Label(2, -1, carried=True))
    submitted = submit_review(actor=ann, assignment_id=work.id, labels=None)
    assert [(label.rating, label.carried) for label in submitted.labels] == [(1, True), (1, False), (-1, False)]
    assert "carried" in str(export_lines()[1]["reviews"])
    assert get_progress(**P).saved.carried_ratings == 1


def test_nothing_is_carried_from_someone_else_another_problem_or_an_unsure_rating():
    ann = queue(solution("abc", 0.9), solution("abd", 0.8), solution("abe", 0.7), solution("abc", 0.6, problem=2))
    labels = [Label(0, 1), Label(1, 1, unsure=True), Label(2, -1)]
    submit_review(actor=ann, assignment_id=take(ann).id, labels=labels)
    assert take(make_member("bob")).labels == []
    assert own_ratings(label_next(ann, [1, 1, -1]).labels) == [1]
    assert take(ann).labels == []


def test_a_solution_whose_first_error_is_known_is_not_served_until_that_is_reversed():
    ann = queue(solution("abc", 0.9), solution("abd", 0.8), solution("ax", 0.7))
    first = label_next(ann, [1, -1])
    assert letters(label_next(ann, [1, -1])) == "ax"
    assert take(ann) is None
    saved, round_ = get_progress(**P).saved, status_of()
    assert (saved.solutions, saved.settled_ratings, round_.done, round_.wanted) == (1, 2, 2, 2)

    revise_review(actor=ann, assignment_id=first.id, labels=plain_labels([1, 1, -1]))
    assert letters(take(ann)) == "abd"


def test_a_skipped_solution_is_not_served_again_once_its_first_error_is_known():
    ann, bob = queue(solution("ab", 0.9), solution("ac", 0.8)), make_member("bob")
    work = take(ann)
    label_next(bob, [-1])
    skip_work(actor=ann, assignment_id=work.id)
    assert take(make_member("cy")) is None


@pytest.mark.parametrize(("settings", "carried"), [({}, [1]), ({"reuse_prefixes": False}, [])])
def test_ratings_are_carried_into_hidden_gold_as_into_real_work(settings, carried):
    ann = queue(solution("ab", 0.9), solution("xy", 0.8, problem=2), settings=settings)
    label_next(ann, [1, -1])
    import_lines([solution("ac", 0.7)])
    GoldItem.objects.create(project=Project.objects.get(), solution=Solution.objects.latest("pk"), accepted=[1])
    update_project(**P, gold_rate=1)
    work = take(ann)
    assert (letters(work), own_ratings(work.labels)) == ("ac", carried)


def test_ratings_past_an_error_are_carried_where_every_step_is_rated():
    ann = queue(solution("abc", 0.9), solution("abd", 0.8), settings={"mode": "every_step"})
    label_next(ann, [-1, 0, 1, 1])
    assert own_ratings(take(ann).labels) == [-1, 0]


def test_nothing_is_carried_where_candidates_are_rated():
    ann = queue(solution("ab", 0.9), solution("ac", 0.8))
    label_next(ann, [1, -1])
    update_project(**P, mode="candidates")
    assert take(ann).labels == []


def test_an_unsure_negative_settles_nothing():
    ann = queue(solution("ab", 0.9), solution("ac", 0.8))
    submit_review(actor=ann, assignment_id=take(ann).id, labels=[Label(0, -1, unsure=True)])
    assert letters(take(ann)) == "ac"


def test_a_negative_that_someone_else_disputes_settles_nothing():
    sound = [{"annotator": "x", "ratings": [1, 1, 1]}]
    ann = queue(solution("ab", 0.9), solution("ac", 0.8), solution("ad", 0.7, reviews=sound))
    label_next(ann, [-1])
    assert letters(take(ann)) == "ac"


@pytest.mark.parametrize("plan", [{"overlap": 2}, {"control": 1}])
def test_overlap_and_control_items_are_never_skipped(plan):
    ann = queue(solution("ab", 0.9), solution("ac", 0.8), **plan)
    label_next(ann, [-1])
    assert take(ann).labels == [Label(0, -1, carried=True)]


@pytest.mark.parametrize(("source", "scores"), [("human", [0.7]), ("model", [0.9, 0.8, 0.7])])
def test_a_round_leaves_out_what_a_person_settled(source, scores):
    reviews = [{"annotator": "x", "source": source, "ratings": [-1]}]
    import_lines([solution("ab", 0.9, reviews=reviews), solution("ac", 0.8), solution("xy", 0.7)])
    assert [item["score"] for item in make_round(5, per_problem=5)["items"]] == scores


def test_a_solution_that_an_admin_chose_is_never_skipped():
    import_lines([solution("ab", 0.9), solution("ac", 0.8)])
    choose_round(**P, solutions=[row["id"] for row in export_lines()])
    ann = make_member()
    label_next(ann, [-1])
    assert letters(take(ann)) == "ac"


def test_an_admin_can_turn_it_all_off_and_on():
    ann = queue(solution("ab", 0.9), solution("xy", 0.8, problem=2), solution("ac", 0.7), solution("ad", 0.6))
    label_next(ann, [-1])
    update_project(**P, reuse_prefixes=False)
    assert letters(label_next(ann, [-1])) == "xy"
    work = take(ann)
    assert (letters(work), work.labels, get_progress(**P).waiting) == ("ac", [], 1)
    update_project(**P, reuse_prefixes=True)
    assert get_progress(**P).waiting == 0


def test_a_shared_prefix_is_counted_once():
    seen = SeenPrefixes()
    paths = [("p", "abc", [1, 1, -1]), ("p", "abd", [1, 1, 1]), ("p", "ab", [1, -1]), ("q", "ab", [1, 1])]
    assert [seen.add(*path) for path in paths] == [0, 2, 1, 0]
