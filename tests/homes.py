"""Homes whose database is migrated already. Making and migrating one takes ten times as long as copying it."""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path

from labelapp.home import Home
from labelapp.processes.locks import locked
from tests.processes import ROOT, Cli

_CACHE = ROOT / ".pytest_cache" / "migrated"
# All that decides what a new database holds.
_SOURCES = ("annotation/migrations/*.py", "annotation/models/*.py", "labelapp/embedded/*.py", "requirements/run.txt")


def add_migrated_database(home):
    """Not for a test of the first start, which must make its own."""
    sources = sorted(path for pattern in _SOURCES for path in ROOT.glob(pattern))
    original = _CACHE / hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in sources)).hexdigest()
    _CACHE.mkdir(parents=True, exist_ok=True)
    with locked(_CACHE / "lock"):
        if not original.exists():
            _migrate_into(original)
        shutil.copytree(original, Home(Path(home)).folder("postgres") / "data")


def _migrate_into(original):
    for outdated in _CACHE.glob("*/"):
        shutil.rmtree(outdated)
    with tempfile.TemporaryDirectory(prefix="labelapp-test-") as home:
        Cli(home, program=sys.executable, DATABASE_URL="")(ROOT / "manage.py", "migrate", "--skip-checks", timeout=280)
        # Renamed when complete, in case the run is interrupted.
        shutil.copytree(Path(home, "postgres", "data"), _CACHE / "draft").rename(original)
