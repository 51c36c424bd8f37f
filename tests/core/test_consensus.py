from dataclasses import replace

from annotation.core.consensus import final_reviews, is_tied
from annotation.core.labels import Label, Review, own_ratings, plain_labels
from annotation.core.vocabulary import UNNAMED, FinishReason, Source


def review(name, ratings, source=Source.HUMAN, reason=None, **fields):
    reason = reason or (FinishReason.FOUND_ERROR if -1 in ratings else FinishReason.SOLUTION)
    return Review(name, source, plain_labels(ratings), reason, **fields)


def final(*reviews):
    return [own_ratings(chosen.labels) for chosen in final_reviews(reviews)]


def test_the_first_error_that_most_name_wins():
    assert final(review("a", [1, 1, 1]), review("b", [1, -1]), review("c", [1, -1])) == [[1, -1]]


def test_a_tie_is_unresolved():
    assert final(review("a", [1, 1]), review("b", [1, -1])) == []


def test_neutral_against_positive_is_voted_on_too():
    assert final(review("a", [1, 0, -1]), review("b", [0, 1, -1]), review("c", [0, 1, -1])) == [[0, 1, -1]]


def test_a_source_that_only_says_correct_has_no_vote_on_neutral():
    assert final(review("a", [1, -1], binary=True), review("b", [0, -1])) == [[0, -1]]


def test_a_person_counts_once():
    assert final(review("a", [-1]), review("a", [-1]), review("b", [1, 1])) == []


def test_people_outrank_models():
    assert final(review("m", [-1], Source.MODEL), review("n", [-1], Source.MODEL), review("a", [1, 1])) == [[1, 1]]


def test_a_review_that_was_given_up_counts_only_alone():
    given_up = review("a", [1], reason=FinishReason.GIVE_UP)
    assert final(given_up) == [[1]]
    assert final(given_up, review("b", [-1])) == [[-1]]


def test_late_gold_screening_and_bad_problem_reviews_do_not_count():
    reviews = [review(mark, [1], **{mark: True}) for mark in ("late", "quality_control", "screening")]
    assert final(*reviews, review("d", [1], reason=FinishReason.BAD_PROBLEM)) == []


def test_reviews_on_their_own_paths_all_stand():
    paths = [Review(n, Source.HUMAN, [Label(0, 1, text=n, chosen=True)], FinishReason.SOLUTION) for n in "ab"]
    assert final_reviews(paths) == paths


def test_the_last_ruling_outranks_any_majority():
    majority = [review(name, [1, 1]) for name in "abc"]
    rulings = [review("r", [-1], adjudicated=True), review("s", [1, -1], adjudicated=True)]
    assert final(*rulings, *majority) == [[1, -1]]


def test_a_ruling_that_the_problem_is_bad_leaves_no_labels_and_no_tie():
    reviews = [review("a", [1]), review("b", [-1]), review("r", [], reason=FinishReason.BAD_PROBLEM, adjudicated=True)]
    assert (final(*reviews), is_tied(reviews)) == ([], False)


def test_steps_after_the_first_error_are_voted_on_in_any_order():
    reviews = [review("a", [-1, -1, 1]), review("b", [-1, 1, -1]), review("c", [-1, 1, -1])]
    assert final(*reviews) == final(*reversed(reviews)) == [[-1, 1, -1]]
    assert not is_tied(reviews)


def test_labels_end_before_a_later_step_that_is_tied():
    reviews = [review("a", [1, -1, 1, -1, 1]), review("b", [1, -1, 1, 1, 1])]
    assert (final(*reviews), is_tied(reviews)) == ([[1, -1, 1]], True)


def test_a_review_that_stopped_at_the_error_does_not_cut_one_that_went_on():
    assert final(review("a", [1, -1]), review("b", [1, -1, 0])) == [[1, -1, 0]]


def test_an_outvoted_negative_takes_its_critique_and_correction_with_it():
    labels = [Label(0, -1), Label(1, -1, critique="No."), Label(1, None, 1, "Better.", written=True)]
    outvoted = replace(review("a", [-1]), labels=labels)
    assert final_reviews([outvoted, review("b", [-1, 1]), review("c", [-1, 1])])[0].labels == plain_labels([-1, 1])


def test_a_split_on_the_first_error_is_a_tie():
    assert is_tied([review("a", [1, 1]), review("b", [1, -1])])


def test_models_vote_where_no_person_has():
    assert final(review("m", [1, -1], Source.MODEL), review("n", [1, -1], Source.MODEL)) == [[1, -1]]


def test_reviews_that_were_all_given_up_vote():
    assert final(*(review(name, [1], reason=FinishReason.GIVE_UP) for name in "ab")) == [[1]]


def test_a_review_without_labels_has_no_vote():
    assert final(review("a", []), review("b", [-1])) == [[-1]]


def test_each_unnamed_review_has_a_vote():
    assert final(review("", [-1]), review(UNNAMED, [-1]), review(UNNAMED, [-1]), review("", [1])) == [[-1]]
    assert final(review(UNNAMED, [-1]), review(UNNAMED, [1])) == []


def test_sources_that_only_say_correct_agree_on_positive():
    assert final(review("a", [1, -1], binary=True), review("b", [1, -1], binary=True)) == [[1, -1]]


def test_an_outvoted_negative_does_not_decide_between_positive_and_neutral():
    assert final(review("a", [-1, -1]), review("b", [-1, 0]), review("c", [-1, 1])) == [[-1, 0]]


def test_alternatives_have_no_vote_on_the_solutions_own_step():
    labels = [Label(0, -1), Label(0, 1, 1, "One."), Label(0, 1, 2, "Two.")]
    assert final(replace(review("a", [-1]), labels=labels), review("b", [-1])) == [[-1]]


def test_a_step_that_nobody_rated_is_kept_unrated():
    rated = {"a": [Label(0, None), Label(1, None), Label(2, -1)], "b": [Label(0, None), Label(1, 0), Label(2, -1)]}
    reviews = [Review(name, Source.HUMAN, labels, FinishReason.FOUND_ERROR) for name, labels in rated.items()]
    assert final_reviews(reviews)[0].labels == rated["b"]


def mixed(name, ratings):
    """A rating in a string is the panel's."""
    labels = [Label(at, int(r), source=Source.MODEL if isinstance(r, str) else None) for at, r in enumerate(ratings)]
    return replace(review(name, own_ratings(labels)), labels=labels)


def test_a_whole_review_outranks_mixed_ones_then_the_latest_panel_then_judges():
    judges = [review(name, [-1], Source.MODEL) for name in "jk"]
    panels = [review("panel", [1] * n + [-1], Source.MODEL, meta={"campaign": n}) for n in (1, 2)]
    partial = [mixed(name, ["1", 1, 1, -1]) for name in "ab"]
    assert final(*panels, *judges) == [[1, 1, -1]]
    assert final(*partial, *panels, *judges) == [[1, 1, 1, -1]]
    assert final(review("c", [0, 0, 0, 0]), *partial, *panels) == [[0, 0, 0, 0]]


def test_presets_never_outvote_a_person():
    others = [mixed(name, ["1", "1", 1, "1"]) for name in "ab"]
    [chosen] = final_reviews([*others, mixed("c", ["1", -1])])
    assert [(label.rating, label.source) for label in chosen.labels] == [(1, Source.MODEL), (-1, None)]
    assert chosen.finish_reason is FinishReason.FOUND_ERROR
    assert final(mixed("a", ["-1", 1, "1"]), mixed("b", ["-1", 1, "1"]), mixed("c", [0, 1, "1"])) == [[0, 1, 1]]


def test_people_who_split_on_an_asked_step_leave_it_unresolved_until_a_third_votes():
    split = [mixed("a", ["1", -1]), mixed("b", ["1", 1, "1"])]
    assert (final(*split), is_tied(split)) == ([], True)
    assert final(*split, mixed("c", ["1", 1, "1"])) == [[1, 1, 1]]
