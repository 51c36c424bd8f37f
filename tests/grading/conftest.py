import sys

import pytest

from annotation.core.vocabulary import GraderName
from annotation.grading import Grader


@pytest.fixture(scope="package", autouse=True)
def _cached_bytecode(tmp_path_factory):
    """Where Python may keep no bytecode, every symbolic process would spend seconds compiling SymPy."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
        yield


@pytest.fixture(scope="package")
def math_grader():
    # A generous limit, so that a busy machine changes no verdict.
    with Grader(GraderName.MATH, seconds=60) as grader:
        yield grader
