import bz2
import gzip
import lzma
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.core.errors import InvalidInput
from annotation.core.progress import silent
from annotation.models import Solution
from annotation.services import uploads
from annotation.services.access import CONSOLE
from annotation.services.datasets import imports, previews
from annotation.services.datasets.importing import ImportOptions
from tests.factories import jsonl, line, make_project

pytestmark = pytest.mark.django_db
LIMIT = 100_000


def zipped(data):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("pool.jsonl", data)
    return file.getvalue()


def parquet(records):
    pq.write_table(pa.Table.from_pylist(records), file := BytesIO(), compression="zstd")
    return file.getvalue()


PACKERS = {
    "gzip": lambda records: gzip.compress(jsonl(records)),
    "zstd": lambda records: zstandard.compress(jsonl(records)),
    "bzip2": lambda records: bz2.compress(jsonl(records)),
    "xz": lambda records: lzma.compress(jsonl(records)),
    "zip": lambda records: zipped(jsonl(records)),
    "parquet": parquet,
}


@pytest.fixture(autouse=True)
def small_limit(monkeypatch, db):
    make_project()
    for module in (imports, previews, uploads):
        monkeypatch.setattr(module, "MAX_UPLOAD_BYTES", LIMIT)


def upload(data):
    stored = uploads.store_upload(actor=CONSOLE, slug="p", file=SimpleUploadedFile("pool", data))
    return {"actor": CONSOLE, "slug": "p", "upload_id": stored.pk, "options": ImportOptions()}


@pytest.mark.parametrize("packing", PACKERS)
def test_the_limit_holds_after_decompression(packing):
    records = [line(1, generator="g" * 1000)] * 200
    large = upload(PACKERS[packing](records))
    with pytest.raises(InvalidInput, match="limit"):
        imports.import_upload(**large, progress=silent)
    assert "limit" in previews.preview_upload(**large).faults[0]
    assert not Solution.objects.exists()
    assert imports.import_upload(**upload(PACKERS[packing](records[:50])), progress=silent).occurrences == 50


def test_a_file_over_the_limit_is_not_stored():
    with pytest.raises(InvalidInput, match="limit for an upload"):
        upload(b" " * (LIMIT + 1))
