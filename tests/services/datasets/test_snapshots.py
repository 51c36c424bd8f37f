import hashlib
import json
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotation.core.errors import Conflict, InvalidInput
from annotation.models import Snapshot
from annotation.services.access import CONSOLE
from annotation.services.datasets import snapshots
from annotation.services.datasets.exports import ExportOptions
from tests.factories import export_bytes, import_lines, labelled_pool

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def pool(db):
    import_lines(labelled_pool(2))


def freeze(name="v1", key=None):
    return snapshots.freeze_snapshot(actor=CONSOLE, slug="p", name=name, format="trl", options=ExportOptions(), key=key)


def frozen_bytes():
    with snapshots.open_snapshot(snapshots.get_snapshot(actor=CONSOLE, slug="p", name="v1")) as file:
        return file.read()


def test_a_snapshot_keeps_its_bytes_while_the_project_grows():
    before, facts = export_bytes("trl"), freeze()
    import_lines(labelled_pool(3))
    assert frozen_bytes() == before != export_bytes("trl")
    assert (facts.sha256, facts.size) == (hashlib.sha256(before).hexdigest(), len(before))
    assert facts.filters == {"split": "train", "source": "human", "neutral": "positive"}


def test_a_name_is_used_once_but_a_job_may_run_twice():
    key = uuid4()
    assert freeze(key=key) == freeze(key=key)
    with pytest.raises(Conflict, match="never changes"):
        freeze(key=uuid4())
    assert Snapshot.objects.count() == 1


@pytest.mark.parametrize("name", ["", "..", "a/b", "v1\n", "a b", "x" * 101])
def test_a_name_must_suit_an_address_and_a_file(name):
    with pytest.raises(InvalidInput, match="cannot name a snapshot"):
        freeze(name)


def test_a_damaged_or_lost_file_is_never_handed_out():
    freeze()
    path = Path(default_storage.path(Snapshot.objects.get().path))
    path.write_bytes(path.read_bytes().replace(b"false", b"true "))
    with pytest.raises(Conflict, match="checksum"):
        frozen_bytes()
    path.unlink()
    with pytest.raises(Conflict, match="missing"):
        frozen_bytes()


def test_the_command_creates_lists_and_gets(tmp_path, capsys):
    call_command("snapshot", "create", "v1.0", "--project=p", "--format=native", "--since=2020-01-01", "--json")
    made = json.loads(capsys.readouterr().out)
    call_command("snapshot", "list", "--project=p", "--json")
    assert json.loads(capsys.readouterr().out) == {"snapshots": [made]}
    call_command("snapshot", "get", "v1.0", "--project=p", f"--output={tmp_path / 'v1'}")
    assert hashlib.sha256((tmp_path / "v1").read_bytes()).hexdigest() == made["sha256"]
    assert made["filters"]["since"] == "2020-01-01"
    with pytest.raises(InvalidInput, match="fixed when it is created"):
        call_command("snapshot", "get", "v1.0", "--project=p", "--format=trl")
