import gzip
import os

import pytest

SCRIPT = b"export const answer = 42;\n" * 50


@pytest.fixture
def script(settings, tmp_path):
    (tmp_path / "static" / "js").mkdir(parents=True)
    (tmp_path / "private.txt").write_text("not for browsers")
    settings.STATICFILES_DIRS = [tmp_path / "static"]
    path = tmp_path / "static" / "js" / "page.js"
    path.write_bytes(SCRIPT)
    return path


def test_files_are_compressed_for_clients_that_ask(client, script):
    assert client.get("/static/js/page.js").getvalue() == SCRIPT
    reply = client.get("/static/js/page.js", headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(reply.getvalue()) == SCRIPT
    assert (reply["Content-Encoding"], reply["Content-Type"]) == ("gzip", 'text/javascript; charset="utf-8"')


def test_a_part_of_a_file_and_its_length_are_of_the_plain_bytes(client, script):
    part = client.get("/static/js/page.js", headers={"Accept-Encoding": "gzip", "Range": "bytes=0-299"})
    assert (part.status_code, part.getvalue()) == (206, SCRIPT[:300])
    assert client.head("/static/js/page.js", headers={"Accept-Encoding": "gzip"})["Content-Length"] == str(len(SCRIPT))


def test_browsers_keep_a_file_until_its_content_changes(client, script):
    first = client.get("/static/js/page.js", headers={"Accept-Encoding": "gzip"})
    first.getvalue()
    assert first["Cache-Control"] == "no-cache"
    again = {"If-None-Match": first["ETag"]}
    os.utime(script, (1, 1))
    assert client.get("/static/js/page.js", headers=again).status_code == 304
    script.write_bytes(SCRIPT.replace(b"42", b"43"))
    assert b"43" in client.get("/static/js/page.js", headers=again).getvalue()


@pytest.mark.parametrize("name", ["", "js", "js/none.js", "../private.txt", "js/%00", "/private.txt", "x" * 5000])
def test_anything_but_a_static_file_is_not_found(client, script, name):
    assert client.get(f"/static/{name}").status_code == 404


@pytest.mark.parametrize("name", ["vendor/katex/katex.min.js", "admin/css/base.css", "django_htmx/django-htmx.js"])
def test_libraries_are_served_with_no_collectstatic(client, name):
    assert client.get(f"/static/{name}").status_code == 200
