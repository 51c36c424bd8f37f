"""What each release wrote still loads. If a table of an unreleased version changed, run scripts/upgrade-fixtures."""

import json
from importlib.metadata import version

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader

from annotation.core.errors import Conflict
from annotation.models import GoldItem, Review, RewardModel, Snapshot, Upload
from annotation.services.datasets.snapshots import open_snapshot
from annotation.services.datasets.uploads import open_upload
from annotation.services.modelling.model_files import open_scorer
from annotation.services.team.accounts import operator_sign_in_path
from labelapp.backup.archive import reading
from labelapp.backup.restoring import restore_backup
from labelapp.schema import pending_migrations
from tests.factories import export_bytes, import_bytes, make_member, make_project
from tests.operating.releases import native_export, releases
from tests.operating.surface import breaks, surface

each_release = pytest.mark.parametrize("release", releases(), ids=lambda path: path.name)


def test_this_release_has_its_fixtures():
    assert version("labelapp") in [release.name for release in releases()], "Run scripts/upgrade-fixtures."


@each_release
def test_a_backup_restores_migrates_and_exports_unchanged(transactional_db, storage, release):
    operator_sign_in_path()  # A site that has only been started counts as empty, unless it has files.
    default_storage.save("uploads/someones", ContentFile(b"mine"))
    with reading(release / "backup.zip") as backup:
        with pytest.raises(Conflict, match="already holds data"):
            restore_backup(backup)
        default_storage.delete("uploads/someones")
        restore_backup(backup)
    assert pending_migrations() == []
    assert export_bytes(slug="demo") == native_export(release)
    assert Review.objects.get(finish_reason=None).labels.get().rating == 1
    assert GoldItem.objects.get().accepted == [0]
    with open_scorer(RewardModel.objects.get(name="starter")) as scorer:
        assert scorer is not None
    with open_snapshot(Snapshot.objects.get()) as snapshot, open_upload(Upload.objects.get()) as upload:
        assert b'"completions"' in snapshot.read()
        assert b'"problem"' in upload.read()
    assert make_member("newcomer", "demo").pk > Review.objects.get(finish_reason=None).assignment.annotator_id


@each_release
def test_a_native_export_imports_and_exports_unchanged(db, release):
    make_project()
    import_bytes(native_export(release))
    assert export_bytes() == native_export(release)


@each_release
def test_python_names_commands_and_flags_still_work(release):
    assert breaks(json.loads((release / "surface.json").read_text()), surface()) == []


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"positional": ["a", "b", "c"], "names": ["a", "b", "c", "x", "y"]}, False),
        ({"required": []}, False),
        ({"positional": ["b", "a"]}, True),
        ({"names": ["a", "b"]}, True),
        ({"required": ["a", "x"]}, True),
    ],
)
def test_only_additions_pass_as_compatible(change, broken):
    before = {"positional": ["a", "b"], "names": ["a", "b", "x"], "required": ["a"]}
    assert bool(breaks({"f": before}, {"f": before | change})) is broken
    assert breaks({"f": before}, {}) == ["f is gone"]


def test_the_migrations_make_the_tables_that_the_code_declares(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out


def test_every_migration_can_run_inside_a_restores_transaction():
    assert [name for name, migration in MigrationLoader(None).graph.nodes.items() if not migration.atomic] == []
