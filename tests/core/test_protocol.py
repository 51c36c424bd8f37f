from dataclasses import replace

import pytest

from annotation.core.errors import InvalidInput
from annotation.core.labels import Label
from annotation.core.limits import MAX_STEP_BYTES
from annotation.core.protocol import Mode, Need, Protocol
from annotation.core.vocabulary import FinishReason

GOOD, BAD = Label(0, 1), Label(1, -1)
ALTERNATIVE = Label(1, 1, candidate=1, text="Another step.")
CORRECTION = Label(1, None, candidate=1, text="A better step.", written=True)
EXPLAINED = Label(1, -1, error_kind="Logic", critique="It does not follow.")


def ending(labels, **protocol):
    return Protocol(**protocol).finish_reason(labels, 3, None)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("correction", [GOOD, BAD, CORRECTION]),
        ("error_kind", [GOOD, Label(1, -1, error_kind="Logic")]),
        ("critique", [GOOD, Label(1, -1, critique="It does not follow.")]),
    ],
)
def test_what_follows_a_negative_is_off_optional_or_required(name, labels):
    assert ending(labels) == ending([GOOD, BAD]) == ending(labels, **{name: Need.REQUIRED}) == "found_error"
    with pytest.raises(InvalidInput, match="does not ask for"):
        ending(labels, **{name: Need.OFF})
    with pytest.raises(InvalidInput, match="Step 1 is negative, so this project asks for"):
        ending([GOOD, BAD], **{name: Need.REQUIRED})


def test_alternatives_are_off_optional_or_required():
    unrated = [GOOD, BAD, Label(1, None, candidate=1, text="Another step.")]
    assert ending(unrated) == ending([GOOD, BAD, ALTERNATIVE], alternatives=Need.REQUIRED) == "found_error"
    with pytest.raises(InvalidInput, match="Rate each one"):
        ending(unrated, alternatives=Need.REQUIRED)
    with pytest.raises(InvalidInput, match="does not ask for"):
        ending(unrated, alternatives=Need.OFF)


def test_nothing_is_required_of_a_carried_negative_or_of_someone_who_gives_up():
    strict = Protocol(correction=Need.REQUIRED, critique=Need.REQUIRED, alternatives=Need.REQUIRED)
    carried = [GOOD, Label(1, -1, carried=True)]
    assert (strict.finish_reason(carried, 3, None), strict.owes_alternatives(carried)) == ("found_error", [])
    assert strict.finish_reason([GOOD, BAD], 3, FinishReason.GIVE_UP) == "give_up"


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([GOOD, Label(1, 1), ALTERNATIVE], "is not negative"),
        ([Label(0, 1, critique="Fine.")], "is not negative"),
        ([GOOD, Label(1, -1, error_kind="Rudeness")], "unknown kind of error"),
        ([GOOD, ALTERNATIVE], "where 0 is due"),
        ([GOOD, GOOD], "where 1 is due"),
        ([Label(0, 1, text="Replaced.")], "own step"),
        ([Label(0, None)], "own step"),
        ([GOOD, BAD, Label(1, 1, candidate=1)], "no text"),
        ([GOOD, BAD, Label(1, 1, candidate=1, text="x", chosen=True)], "chosen"),
        ([GOOD, BAD, CORRECTION, Label(1, 1, candidate=2, text="x")], "last candidate"),
        ([GOOD, BAD, replace(CORRECTION, rating=1)], "unrated and not chosen"),
        ([GOOD, BAD, replace(CORRECTION, chosen=True)], "unrated and not chosen"),
        ([Label(0, None, written=True)], "no text for candidate 0"),
        ([GOOD, BAD, Label(1, None, candidate=1, text=" ", written=True)], "no text"),
        ([GOOD, BAD, Label(1, None, candidate=1, text="é" * 60_000, written=True)], "100 KB"),
    ],
)
def test_a_malformed_review_is_refused(labels, message):
    with pytest.raises(InvalidInput, match=message):
        ending(labels)


def test_rating_a_negative_anew_drops_what_followed_it():
    labels = [GOOD, EXPLAINED, CORRECTION]
    assert Protocol().with_label(labels, Label(1, 0)) == [GOOD, Label(1, 0)]
    assert Protocol().with_label(labels, BAD) == [GOOD, BAD, CORRECTION]


def test_rating_one_negative_anew_leaves_the_others_alone():
    labels = [GOOD, BAD, CORRECTION, Label(2, -1), replace(CORRECTION, position=2)]
    assert Protocol(mode=Mode.EVERY_STEP).with_label(labels, EXPLAINED) == [GOOD, EXPLAINED, *labels[2:]]


def test_a_text_may_be_as_long_as_the_limit():
    assert ending([GOOD, BAD, replace(CORRECTION, text="x" * MAX_STEP_BYTES)]) == "found_error"


def test_a_project_that_asks_for_no_explanation_takes_a_bare_negative():
    assert ending([GOOD, BAD], error_kind=Need.OFF, critique=Need.OFF) == "found_error"


def test_only_the_solutions_own_negative_has_to_be_explained():
    assert ending([GOOD, EXPLAINED, replace(ALTERNATIVE, rating=-1)], critique=Need.REQUIRED) == "found_error"


@pytest.mark.parametrize(
    ("protocol", "labels", "owed"),
    [
        (Protocol(alternatives=Need.REQUIRED), [GOOD, BAD, CORRECTION], [1]),
        (Protocol(alternatives=Need.REQUIRED), [GOOD, BAD, ALTERNATIVE], []),
        (Protocol(alternatives=Need.REQUIRED, mode=Mode.CANDIDATES), [GOOD, BAD], []),
        (Protocol(), [GOOD, BAD], []),
    ],
)
def test_alternatives_are_owed_only_where_required_and_unrated(protocol, labels, owed):
    assert protocol.owes_alternatives(labels) == owed


@pytest.mark.parametrize(("mode", "until"), [(Mode.FIRST_ERROR, "first negative or"), (Mode.EVERY_STEP, "last step")])
def test_an_unfinished_review_is_told_how_far_to_go(mode, until):
    with pytest.raises(InvalidInput, match=f"until the {until}"):
        ending([GOOD], mode=mode)


def at(position, *ratings, chosen=None, written=None):
    labels = [Label(position, r, index, f"Step {index}.", chosen=index == chosen) for index, r in enumerate(ratings)]
    return labels + ([Label(position, None, len(ratings), written, written=True)] if written else [])


def test_a_path_through_candidates():
    path = [*at(0, -1, 1, chosen=1), *at(1, -1, 0, written="Mine."), *at(2, written="More."), *at(3, 0, chosen=0)]
    assert ending(path, mode=Mode.CANDIDATES) == "solution"
    assert ending([*at(0, 1, chosen=0), *at(1, -1, -1)], mode=Mode.CANDIDATES) == "found_error"


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([], "is not rated"),
        (at(0, 1, 1), "exactly one way on"),
        (at(0, 1, None, chosen=0), "Rate each one"),
        (at(0, 1, -1, chosen=1), "from a negative candidate"),
        (at(0, -1, chosen=0), "from a negative candidate"),
        (at(0, 1, -1, written="Mine."), "although a candidate is positive"),
        ([*at(0, -1), *at(1, 1, chosen=0)], "Step 0 needs exactly one way on"),
        ([GOOD], "no text"),
    ],
)
def test_a_broken_path_is_refused(labels, message):
    with pytest.raises(InvalidInput, match=message):
        ending(labels, mode=Mode.CANDIDATES)


def test_each_negative_candidate_has_to_be_explained_but_none_corrected():
    assert ending(at(0, -1, -1), mode=Mode.CANDIDATES, correction=Need.REQUIRED) == "found_error"
    with pytest.raises(InvalidInput, match="asks for a critique"):
        ending(at(0, 1, -1, chosen=0), mode=Mode.CANDIDATES, critique=Need.REQUIRED)
