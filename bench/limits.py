"""Input past each limit of docs/limits.md, in each container, read as an upload in a process with capped memory.

    python -m bench.limits

It fails unless each file is refused with the right message. The files that unpack to over 2 GB need that much room in
the temporary folder.
"""

import bz2
import gzip
import io
import json
import lzma
import os
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import zstandard

from annotation.core.errors import InvalidInput
from annotation.core.limits import (
    MAX_COLUMNS,
    MAX_JSON_DEPTH,
    MAX_RECORD_BYTES,
    MAX_STEP_BYTES,
    MAX_STEPS,
    MAX_UPLOAD_BYTES,
)
from annotation.formats import Reading, ReadOptions, Reject

MEMORY_CAP = 1024**3
_MB = 1024**2
_RECORD = "limit of 64 MB"


class Case(NamedTuple):
    name: str
    make: Callable[[], bytes]
    refusal: str


def _pack(container: str, **fields: Any) -> bytes:
    from tests.fuzz.samples import CONTAINERS

    return bytes(CONTAINERS[container]([{"problem": "P?", "steps": ["4."], **fields}]))


def _nested(depth: int) -> Any:
    return json.loads('{"a":' * depth + "1" + "}" * depth)


def _sheet(rows: str, text: str = "x") -> bytes:
    """A workbook with a header, then these rows of XML, in which the shared text 2 is `text`."""
    from tests.fuzz.samples import unzipped, zipped

    parts = unzipped(_pack("xlsx"))
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace(b"P?", text.encode())
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(
        b"</sheetData>", f"{rows}</sheetData>".encode()
    )
    return bytes(zipped(parts))


def _sheet_with_step(step: str) -> bytes:
    return _sheet(f'<row r="3"><c r="A3"><v>1</v></c><c r="B3" t="inlineStr"><is><t>["{step}"]</t></is></c></row>')


def _repeated_in_parquet(text_bytes: int, *, in_a_row: int, rows: int) -> bytes:
    import pyarrow
    import pyarrow.parquet

    texts = pyarrow.DictionaryArray.from_arrays([0] * in_a_row * rows, ["x" * text_bytes])
    notes = pyarrow.ListArray.from_arrays(list(range(0, len(texts) + 1, in_a_row)), texts)
    file = io.BytesIO()
    table = pyarrow.table({"problem": ["P?"] * rows, "notes": notes})
    pyarrow.parquet.write_table(table, file, store_schema=False, dictionary_pagesize_limit=2**30, compression="zstd")
    return file.getvalue()


def _zip_of_blanks(size: int) -> bytes:
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.jsonl", "w", force_zip64=True) as member,
    ):
        member.writelines([b" " * _MB] * (size // _MB + 1))
    return file.getvalue()


def _zip_with_bzip2() -> bytes:
    from tests.fuzz.samples import zipped

    return bytes(zipped({"a.jsonl": b" " * _MB}, zipfile.ZIP_BZIP2))


def cases(upload_bytes: int) -> Iterator[Case]:
    """A lower `upload_bytes` makes the files that pass it quicker to make and to refuse."""
    for container in ("JSON Lines", "JSON array", "CSV", "xlsx", "Parquet", "gzip", "zstd", "zip"):
        pack = partial(_pack, container)
        yield Case(f"steps, {container}", partial(pack, steps=["a"] * (MAX_STEPS + 1)), "limit of 2,000")
        if container == "xlsx":
            # Writers keep to Excel's 32,767 characters a cell.
            yield Case("record, xlsx", lambda: _sheet("", "x" * (MAX_RECORD_BYTES + 1)), _RECORD)
            yield Case("step, xlsx", partial(_sheet_with_step, "a" * (MAX_STEP_BYTES + 1)), "limit of 100 KB")
            continue
        yield Case(f"step, {container}", partial(pack, steps=["a" * (MAX_STEP_BYTES + 1)]), "limit of 100 KB")
        yield Case(f"record, {container}", lambda pack=pack: pack(note="x" * MAX_RECORD_BYTES), _RECORD)
        # A cell's text is not looked into unless a format reads it.
        if container != "CSV":
            yield Case(f"nesting, {container}", partial(pack, note=_nested(MAX_JSON_DEPTH)), "more than 64 levels")
    yield Case("nesting, a million deep", lambda: b'{"problem": ' + b"[" * _MB, "more than 64 levels")
    yield Case("lines, ten million", lambda: _pack("JSON Lines", steps=None, solution="a\n" * 10**7), "of 200,000")
    yield Case("columns, CSV", lambda: b"problem" + b"," * MAX_COLUMNS + b"\nP?\n", "limit of 16,384")
    yield Case("record, CSV row of many lines", lambda: b"problem\n" + (b'"' + b"x" * _MB + b'\n",') * 70, _RECORD)
    step_row = json.dumps({"item": 1, "problem": "P?", "step": 1, "text": "x" * _MB, "rating": 1}).encode() + b"\n"
    yield Case("record, one step a row", lambda: step_row * 70, _RECORD)
    yield Case("record, Parquet list of one text", partial(_repeated_in_parquet, _MB, in_a_row=4096, rows=1), _RECORD)
    corner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    yield Case("xlsx with a cell in the far corner", partial(_sheet, corner), "stray cells")
    repeats = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>2</v></c></row>' for n in range(3, 5000))
    far = '<row r="1048576"><c r="BZ1048576"><v>1</v></c></row>'
    yield Case("xlsx with 80 million empty cells", partial(_sheet, far), "stray cells")
    yield Case("xlsx with one text in many cells", partial(_sheet, repeats, "x" * _MB), "too much memory")
    yield Case("zip packed with bzip2", _zip_with_bzip2, "Deflate")

    too_large, blanks, times = "upload limit", b" " * (4 * _MB), upload_bytes // (4 * _MB) + 1
    packers = {"gzip": gzip.compress, "zstd": zstandard.compress, "bzip2": bz2.compress, "xz": lzma.compress}
    for name, compress in packers.items():
        yield Case(f"upload, {name}", partial(lambda compress: compress(blanks) * times, compress), too_large)
    yield Case("upload, zip", partial(_zip_of_blanks, upload_bytes), too_large)
    rows = upload_bytes // _MB + 1
    yield Case("upload, Parquet rows of one text", partial(_repeated_in_parquet, _MB, in_a_row=1, rows=rows), too_large)


def _read(path: Path, upload_bytes: int) -> tuple[str, float, int]:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    began = time.monotonic()
    try:
        with path.open("rb") as file:
            reading = Reading(file, "file", ReadOptions(max_bytes=upload_bytes))
            refusal = next((item.message for item in reading if isinstance(item, Reject)), "taken")
    except InvalidInput as error:
        refusal = str(error)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return refusal, time.monotonic() - began, peak // (_MB if sys.platform == "darwin" else 1024)


def outcomes(chosen: list[Case], upload_bytes: int) -> Iterator[tuple[Case, str, float, int]]:
    """Each with its refusal, its seconds, and the peak MB of the fresh process that read it."""
    context = get_context("forkserver")
    context.set_forkserver_preload(["__main__", "bench.limits"])
    with tempfile.TemporaryDirectory() as folder, context.Pool(1, maxtasksperchild=1) as pool:
        path = Path(folder, "file")
        for case in chosen:
            path.write_bytes(case.make())
            yield case, *pool.apply_async(_read, (path, upload_bytes)).get(timeout=300)


def main() -> None:
    print(f"Under a cap of {MEMORY_CAP // _MB:,} MB, on {os.cpu_count()} cores.\n")
    print("| input | refused as | seconds | peak MB |\n|---|---|---|---|")
    wrong = []
    for case, refusal, seconds, peak in outcomes(list(cases(MAX_UPLOAD_BYTES)), MAX_UPLOAD_BYTES):
        print(f"| {case.name} | {case.refusal if case.refusal in refusal else 'WRONG'} | {seconds:.1f} | {peak} |")
        wrong += [f"{case.name}: {refusal}"] * (case.refusal not in refusal)
    sys.exit("\n".join(wrong) or None)


if __name__ == "__main__":
    main()
