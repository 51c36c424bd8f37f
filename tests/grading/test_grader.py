import pytest

from annotation.core.vocabulary import GraderName, Outcome
from annotation.grading import Grader

CORRECT, WRONG, NO_ANSWER, UNKNOWN = Outcome.CORRECT, Outcome.WRONG, Outcome.NO_ANSWER, Outcome.UNKNOWN


@pytest.mark.parametrize(
    ("answer", "reference", "file_outcome", "outcome"),
    [
        ("4", "4.0", None, CORRECT),
        ("5", "4", None, WRONG),
        ("0", "0", None, CORRECT),
        ("4", "4", WRONG, CORRECT),
        ("5", "4", CORRECT, WRONG),
        ("4", None, WRONG, WRONG),
        ("4", " ", CORRECT, CORRECT),
        ("4", None, None, UNKNOWN),
        (None, None, WRONG, WRONG),
        (None, None, None, NO_ANSWER),
        (None, "4", None, NO_ANSWER),
        (" ", "4", WRONG, NO_ANSWER),
        (None, "4", CORRECT, CORRECT),
        ("see the table above", "4", None, UNKNOWN),
        ("see the table above", "4", WRONG, WRONG),
        ("1" * 5000, "4", None, UNKNOWN),
        ("(" * 900 + "5" + ")" * 900, "4", None, UNKNOWN),
    ],
    ids=lambda value: str(value)[:20],
)
def test_outcome_follows_from_answer_reference_and_file(math_grader, answer, reference, file_outcome, outcome):
    assert math_grader.grade(answer, reference, file_outcome) == outcome


def test_the_file_grader_takes_the_files_word():
    with Grader(GraderName.FILE) as grader:
        assert grader.grade("4", "4", WRONG) == WRONG
        assert grader.grade(None, None, CORRECT) == CORRECT
        assert grader.grade("4", "4") == UNKNOWN


@pytest.mark.parametrize(
    ("name", "answer", "reference", "verdict"),
    [
        (GraderName.EXACT, '"Not  Compliant."', "not compliant", True),
        (GraderName.EXACT, r"\text{STRASSE}", "Straße", True),
        (GraderName.EXACT, "not compliant", "compliant", False),
        (GraderName.EXACT, "unsafe", "safe", False),
        (GraderName.EXACT, "0.5", "1/2", False),
        (GraderName.EXACT, ") ]", ") )", False),
        (GraderName.EXACT, "safe, mostly", "safe", None),
        (GraderName.EXACT, "So the code has no flaw at all", "safe", None),
        (GraderName.EXACT, "A" * 3000, "a" * 3000, True),
        (GraderName.MATH, "1" * 3000, "1" * 3000, True),
        (GraderName.MATH, "1" * 2000, "4", False),
        (GraderName.CHOICE, "b", "(B)", True),
        (GraderName.CHOICE, r"\text{(B) the van}", "B", True),
        (GraderName.CHOICE, "Option B", "B. the van", True),
        (GraderName.CHOICE, "C and A", "A, C", True),
        (GraderName.CHOICE, "(C)", "(B)", False),
        (GraderName.CHOICE, "(A), (B), or (C)", "(B)", False),
        (GraderName.CHOICE, "the van", "(B)", None),
        (GraderName.CHOICE, "The van", "the van", True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_text_and_choice_graders_compare_their_own_way(name, answer, reference, verdict):
    with Grader(name) as grader:
        assert grader.equal(answer, reference) is verdict
