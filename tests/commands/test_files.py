import json

import pytest
from django.core.management import CommandError, call_command

from annotation.core.errors import InvalidInput
from annotation.models import Project, Solution
from tests.factories import export_bytes, import_lines, jsonl, line

pytestmark = pytest.mark.django_db


def test_several_files_land_together_or_not_at_all(tmp_path):
    (tmp_path / "good.jsonl").write_bytes(jsonl([line(1)]))
    (tmp_path / "bad.jsonl").write_bytes(jsonl([line(2)]) + b"{oops}\n")
    with pytest.raises(InvalidInput, match=r"bad\.jsonl, line 2"):
        call_command("import", tmp_path / "good.jsonl", tmp_path / "bad.jsonl", "--project=p")
    assert not Project.objects.exists()


def test_skip_bad_writes_the_rejects(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pool.jsonl").write_bytes(jsonl([line(1)]) + b"{oops}\n" + jsonl([line(2)]))
    call_command("import", "pool.jsonl", "--project=p", "--skip-bad", "--json")
    out, err = capsys.readouterr()
    assert json.loads(out)["solutions"] == Solution.objects.count() == 2
    assert "pool.jsonl.rejects.txt" in err
    assert (tmp_path / "pool.jsonl.rejects.txt").read_text() == "{oops}\n"


@pytest.mark.parametrize("name", ["missing.jsonl", "."])
def test_what_is_no_file_is_named(tmp_path, name):
    with pytest.raises(InvalidInput, match="cannot be read"):
        call_command("import", tmp_path / name, "--project=p")


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    with pytest.raises(CommandError, match="search-and-learn"):
        call_command("import", tmp_path, "--project=p", "--format=pdf")


def test_export_to_a_file_leaves_only_that_file(tmp_path):
    import_lines([line()])
    call_command("export", "--project=p", "--format=native", f"--output={tmp_path / 'out.jsonl'}")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [export_bytes()]


def test_export_to_a_missing_folder_is_refused(tmp_path):
    import_lines([line()])
    with pytest.raises(InvalidInput, match="cannot be written"):
        call_command("export", "--project=p", "--format=native", f"--output={tmp_path / 'no' / 'out.jsonl'}")
