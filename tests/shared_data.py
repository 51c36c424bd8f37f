"""Public sample files. They lie beside the checkout and are not part of it."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared_file(name):
    path = DATA / name
    if not path.exists():
        pytest.skip(f"the public sample {name} is not beside this checkout")
    return path
