import subprocess
import sys

import pytest

from annotation.core.errors import InvalidInput
from annotation.ml.backends import get_backend, working_backends
from tests import plug_ins

plug_in = plug_ins.plug_in


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InvalidInput, match=r'"bultin".*builtin'):
        get_backend("bultin")


def test_listing_the_back_ends_loads_no_numerical_library():
    code = "import sys, annotation.ml.backends as b; b.working_backends(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_an_installed_package_adds_back_ends_but_replaces_none(plug_in):
    found = working_backends()
    assert list(found) == ["builtin", "transformers", "pooling", "judge", "brevity", "memory"]
    assert [isinstance(found[name], plug_in.Brevity) for name in ("builtin", "brevity")] == [False, True]


@pytest.mark.parametrize(("name", "fault"), [("broken", "tiny_models:Missing.*failed"), ("alien", "subclass")])
def test_a_broken_plug_in_says_what_is_wrong(plug_in, name, fault):
    with pytest.raises(InvalidInput, match=fault):
        get_backend(name)
