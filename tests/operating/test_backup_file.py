"""The file alone. A refusal comes before any database is started."""

import json
import random
import stat
import tracemalloc
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest

from annotation.core.errors import InvalidInput
from labelapp.backup.archive import FORMAT, Manifest, Table, reading, writing
from labelapp.backup.restoring import check_release

ROWS = b"".join(b"%d\tstep\n" % n for n in range(200))


def write(path, *, file="models/a/weights.npz", rows=(ROWS,), **changes):
    with writing(path) as writer:
        fields = {
            "format": FORMAT,
            "release": "0.1.0",
            "created_at": datetime.now(UTC),
            "migrations": [("annotation", "0001_initial")],
            "tables": {"annotation_t": Table(["id", "text"], {"id": 200}, writer.add("tables/t.tsv", rows))},
            "files": {file: writer.add("files/one.npz", [b"weights"])},
        }
        writer.finish(Manifest(**fields | changes))
    return path


def contents(path):
    with reading(path) as backup:
        check_release(backup)
        entries = [*(table.entry for table in backup.manifest.tables.values()), *backup.manifest.files.values()]
        return backup.manifest, [backup.open(entry).read() for entry in entries]


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "site.zip")


def test_only_its_owner_can_read_it_even_in_the_place_of_an_open_one(path):
    path.chmod(0o644)
    assert stat.S_IMODE(write(path).stat().st_mode) == 0o600
    assert contents(path)[1] == [ROWS, b"weights"]


def test_a_failed_backup_leaves_the_earlier_one_and_no_draft(path):
    def full_disk():
        yield ROWS
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    with pytest.raises(InvalidInput, match=r"site\.zip: No space left"):
        write(path, rows=full_disk())
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize(
    ("name", "message"),
    [("pool.jsonl", "is not a labelapp backup"), (".", "not a plain file"), ("absent/site.zip", "No such file")],
)
def test_a_wrong_path_is_neither_written_nor_read(tmp_path, name, message):
    (tmp_path / "pool.jsonl").write_text("{}")
    for use in (write, contents):
        with pytest.raises(InvalidInput, match=message):
            use(tmp_path / name)
    assert (tmp_path / "pool.jsonl").read_text() == "{}"


def test_another_zip_is_foreign(path):
    with ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", "{}")
    with pytest.raises(InvalidInput, match="is not a labelapp backup"):
        contents(path)


def test_a_file_that_is_cut_off_anywhere_is_refused(path):
    whole = path.read_bytes()
    for size in (*range(50, len(whole), 37), len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(InvalidInput, match="it is cut off"):
            contents(path)


def test_a_changed_byte_is_refused_or_changes_nothing(path):
    whole, expected, refused, rng = path.read_bytes(), contents(path), 0, random.Random(1)
    for position in range(0, len(whole), 3):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ rng.randrange(1, 256)]) + whole[position + 1 :])
        try:
            with reading(path) as backup:
                assert backup.manifest == expected[0]
        except InvalidInput:
            refused += 1
    assert refused > len(whole) / 3 / 2


def test_an_entry_that_was_edited_and_zipped_again_is_refused(path):
    with ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, data in (entries | {"tables/t.tsv": ROWS.replace(b"step", b"stop")}).items():
            archive.writestr(name, data)
    with pytest.raises(InvalidInput, match=r"tables/t\.tsv' does not have its checksum"):
        contents(path)


@pytest.mark.parametrize(
    "change", [{"format": FORMAT + 1, "tables": "reshaped"}, {"migrations": [("annotation", "9999_later")]}]
)
def test_a_backup_from_a_newer_release_names_it(path, change):
    with pytest.raises(InvalidInput, match=r"newer labelapp, release '7\.0'\. Upgrade"):
        contents(write(path, release="7.0", **change))


@pytest.mark.parametrize("name", ["../secret-key", "/abs", "a/../../b", "a\\..\\b", "a\0", "", "a/", "./a"])
def test_a_path_that_leaves_the_storage_is_refused(path, name):
    with pytest.raises(InvalidInput, match="outside the file storage"):
        contents(write(path, file=name))


def test_writing_and_checking_take_flat_memory(path):
    tracemalloc.start()
    try:
        with reading(write(path, rows=(bytes(1024**2) for _ in range(48)))) as backup:
            assert backup.manifest.tables["annotation_t"].entry.size == 48 * 1024**2
        assert tracemalloc.get_traced_memory()[1] < 8 * 1024**2
    finally:
        tracemalloc.stop()


def test_the_commands_refuse_in_one_line_and_make_no_site(cli, path):
    assert json.loads(cli("restore", path, "--check", "--json").stdout)["restored"] is False
    path.write_bytes(path.read_bytes()[:-100])
    for command, message in (("restore", "it is cut off"), ("backup", "no site to back up")):
        done = cli(command, path, check=False)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert message in done.stderr
    assert not cli.home.exists()
