"""What people are told while the database or a disk fails. tests/startup/test_faults.py makes the real ones fail."""

import errno
import subprocess
import tempfile
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation.core.errors import InvalidInput
from annotation.models import RewardModel
from annotation.services.access import CONSOLE
from annotation.services.datasets.exports import ExportOptions
from annotation.services.datasets.importing import ImportOptions
from annotation.services.datasets.imports import start_import
from annotation.services.datasets.snapshots import start_snapshot
from annotation.services.reward_models.files import open_scorer
from annotation.services.uploads import store_upload
from annotation.tasks.runner import run_job
from labelapp.backup.files import stored_names
from tests.factories import api_client, jsonl, line, make_member, make_project, make_queue
from tests.outages import failing_writes

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("storage")]


@pytest.fixture
def full_tmp(monkeypatch):
    def full(*_, **__):
        return open("/dev/full", "w+b", buffering=0)

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    monkeypatch.setattr("django.core.files.temp.NamedTemporaryFile", full)


def test_api_and_pages_name_the_cause_and_a_time_to_try_again(client):
    make_queue()
    client.force_login(ann := make_member())
    for condition, status, cause in [
        ("disk_full", 507, "disk is full"),
        ("admin_shutdown", 503, "cannot be reached"),
        ("read_only_sql_transaction", 503, "takes no writes"),
        ("deadlock_detected", 503, "too busy"),
    ]:
        with failing_writes("annotation_assignment", condition):
            reply, page = api_client(ann).post("/api/v1/projects/p/next/"), client.get("/p/p/label/")
        assert (reply.status_code, reply.json()["status"], page.status_code) == (status,) * 3
        assert cause in reply.json()["detail"]
        assert cause in page.text
        assert int(reply["Retry-After"]) == int(page["Retry-After"]) > 0
    with failing_writes("annotation_assignment", "program_limit_exceeded"), pytest.raises(Exception, match="limit"):
        api_client(ann).post("/api/v1/projects/p/next/")


def test_a_form_whose_upload_finds_no_room_says_so(full_tmp, settings):
    make_project()
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    client.force_login(make_member(role="admin"))
    client.get(path := reverse("import", args=["p"]))
    page = client.post(path, {"file": SimpleUploadedFile("pool.jsonl", jsonl([line()]))})
    assert page.status_code == 507
    assert "temporary files is full" in page.text


def test_a_zip_that_finds_no_room_is_not_called_damaged(full_tmp):
    make_project()
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("pool.jsonl", jsonl([line()]))
    upload = store_upload(actor=CONSOLE, slug="p", file=SimpleUploadedFile("pool.zip", packed.getvalue()))
    job = start_import(actor=make_member(role="admin"), slug="p", upload_id=upload.pk, options=ImportOptions())
    run_job(job.pk)
    job.refresh_from_db()
    assert job.error.startswith("The disk for stored or temporary files is full.")


@pytest.mark.parametrize(
    ("condition", "state", "files"), [("disk_full", "failed", 0), ("admin_shutdown", "running", 1)]
)
def test_a_file_is_deleted_only_if_its_row_is_known_to_have_failed(condition, state, files):
    make_queue()
    job = start_snapshot(actor=make_member(role="admin"), slug="p", name="v", format="native", options=ExportOptions())
    with failing_writes("annotation_snapshot", condition):
        run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, len(list(stored_names()))) == (state, files)


def test_a_file_that_is_cut_off_is_not_kept():
    class CutOff(ContentFile):
        def chunks(self, chunk_size=None):
            yield b"half"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        default_storage.save("uploads/one", CutOff(b""))
    assert list(stored_names()) == []


def test_a_models_file_names_stay_in_its_folder(tmp_path):
    stored = default_storage.save("models/weights", ContentFile(b"weights"))
    for names in (["../escaped"], [str(tmp_path / "escaped")], [""], ["a\0"], ["a", "./a"], ["a", "a/b"], ["a/b", "a"]):
        model = RewardModel(name="m", kind="prm", backend="builtin", files=dict.fromkeys(names, stored))
        with pytest.raises(InvalidInput, match="cannot be the name of a file"), open_scorer(model):
            pass
    assert not (tmp_path / "escaped").is_symlink()


def test_a_command_whose_output_finds_no_room_says_so(cli, tmp_path):
    (tmp_path / "pool.jsonl").write_bytes(jsonl([line()]))
    with open("/dev/full", "w") as full:
        streams = {"capture_output": False, "stdout": full, "stderr": subprocess.PIPE}
        done = cli("convert", tmp_path / "pool.jsonl", "--to", "native", check=False, **streams)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: A write failed for lack of space")
    assert done.stderr.count("\n") == 1
