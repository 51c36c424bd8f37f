import errno
import json
from unittest.mock import patch

import pytest

from annotation.formats.writing import HELD_OUT_NOTE
from annotation.services.access import CONSOLE
from annotation.services.datasets.exports import ExportOptions
from annotation.services.datasets.snapshots import freeze_snapshot
from tests.factories import export_bytes, import_lines, labelled_pool, line, make_member

PAGE, REST = "/p/p/export/?format=trl", "/api/v1/projects/p/exports/trl/?"


@pytest.fixture(autouse=True)
def _signed_in(db, client):
    import_lines([*labelled_pool(2), line(9, split="test")])
    client.force_login(make_member(role="admin"))


@pytest.mark.parametrize("address", [PAGE, REST])
def test_an_export_comes_with_its_length_and_its_notes(client, address):
    reply = client.get(address)
    data = b"".join(reply.streaming_content)
    assert (data, int(reply["Content-Length"])) == (export_bytes("trl"), len(data))
    assert json.loads(reply["Labelapp-Notes"]) == [HELD_OUT_NOTE]


@pytest.mark.parametrize("address", [PAGE, REST])
def test_an_export_that_fails_half_way_is_an_error(client, address):
    def half(*_):
        yield b"{}\n"
        yield b"{}\n"
        raise OSError(errno.ENOSPC, "No space left on device")

    with patch("annotation.services.datasets.exports.write_records", half):
        assert client.get(address).status_code == 507


@pytest.mark.parametrize("format", ["trl", "huggingface", "csv"])
def test_the_page_explains_an_empty_result_and_sends_no_file(client, format):
    reply = client.get(f"/p/p/export/?format={format}&annotator=nobody")
    assert "Nothing was downloaded. The result is empty" in reply.text
    assert 'value="nobody"' in reply.text


def test_a_script_gets_an_empty_result_with_a_note(client):
    reply = client.get(REST + "annotator=nobody")
    assert (reply.status_code, reply["Content-Length"]) == (200, "0")
    assert "The result is empty" in json.loads(reply["Labelapp-Notes"])[-1]


@pytest.mark.parametrize(
    ("query", "fault"), [("round=two", "Enter a whole number"), ("since=2025-03-02&until=2025-03-01", "Swap the two")]
)
def test_a_bad_filter_shows_on_the_form(client, query, fault):
    page = client.get(f"{PAGE}&{query}").text
    assert fault in page
    assert "<details open>" in page


def test_a_snapshot_is_listed_with_its_notes(client):
    freeze_snapshot(actor=CONSOLE, slug="p", name="v1", format="trl", options=ExportOptions())
    assert "Held-out problems are left out" in client.get("/p/p/export/").text
