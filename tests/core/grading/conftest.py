import pytest

from annotation.core.grading import Grader
from annotation.core.words import GraderName


@pytest.fixture(scope="package")
def math_grader():
    # A generous limit, so that a busy machine changes no verdict.
    with Grader(GraderName.MATH, seconds=60) as grader:
        yield grader
