import subprocess
import sys

import pytest

from annotation.core.errors import InvalidInput
from annotation.ml.backends import get_backend


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InvalidInput, match=r'"bultin".*builtin'):
        get_backend("bultin")


def test_listing_the_back_ends_loads_no_numerical_library():
    code = "import sys, annotation.ml.backends; print(sorted({'numpy', 'scipy', 'sklearn'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
