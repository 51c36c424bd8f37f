import bz2
import codecs
import csv
import gzip
import io
import json
import lzma
import tracemalloc
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
import zstandard

from annotation.core.errors import InvalidInput
from annotation.formats import Reject
from annotation.formats.files import json_text
from labelapp import formats
from tests.formats.helpers import jsonl, notes, read, reading, refusal
from tests.fuzz import samples

ROWS = [
    {"question": "Café, or “tea”; which?", "response": 'Say "one".\n\nThen two.', "answer": "2", "score": 0.5},
    {"question": "Second", "response": "Only.", "answer": "3", "score": -1.25},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
CELLS = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def parquet(rows):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return file.getvalue()


CSV = delimited(CELLS)
SAME = {
    "byte-order mark": codecs.BOM_UTF8 + LINES.encode(),
    "joined files with marks": "".join("\ufeff" + line for line in LINES.splitlines(keepends=True)),
    "utf-16": LINES.encode("utf-16"),
    "utf-32": LINES.encode("utf-32"),
    "windows line ends": CSV.replace("\n", "\r\n"),
    "old mac line ends": LINES.replace("\n", "\r"),
    "blank lines": "\n \n" + LINES.replace("\n", "\n\n"),
    "no last line end": LINES.rstrip(),
    "code fence": f"```json\n{LINES}```\n",
    "array": json.dumps(ROWS),
    "indented array": json.dumps(ROWS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped array": json.dumps({"name": "x", "data": ROWS}, indent=2),
    "capitals": jsonl(*({key.upper(): value for key, value in row.items()} for row in ROWS)),
    "csv": CSV,
    "tsv": delimited(CELLS, delimiter="\t"),
    "semicolons and decimal commas": delimited(CELLS, delimiter=";").replace("0.5", "0,5").replace("1.25", "1,25"),
    "declared separator": "sep=;\n" + delimited(CELLS, delimiter=";"),
    "title rows": "Pool of May\nModel,mine\n\n" + CSV,
    "title in brackets": "[Draft] Pool, of May\n" + delimited(CELLS, delimiter=";"),
    "remark in the header": delimited([[*CELLS[0][:3], "score (0,1)"], *CELLS[1:]], delimiter="\t"),
    "quoted cells": delimited(CELLS, delimiter="|", quoting=csv.QUOTE_ALL),
    "array with comment and last comma": "// Pool of May\n" + json.dumps(ROWS, indent=2)[:-2] + ",\n]",
    "pzstd": b"\x50\x2a\x4d\x18\x04\0\0\0size" + zstandard.compress(LINES.encode()),
    "empty rows and columns": delimited([[*row, ""] for row in CELLS]) + ",,,,\n",
    "xlsx": workbook(CELLS),
    "xlsx with title and cover": workbook([["Read me"]], [["Pool of May"], [], *(["", *row] for row in CELLS)]),
    "xlsx over two sheets": workbook(CELLS[:2], CELLS[::2]),
    "parquet": parquet(ROWS),
    "gzip": gzip.compress(LINES.encode()),
    "gzip of parquet": gzip.compress(parquet(ROWS)),
    "zstd in two frames": b"".join(zstandard.compress(line.encode()) for line in LINES.splitlines(keepends=True)),
    "bzip2": bz2.compress(CSV.encode("utf-16")),
    "xz": lzma.compress(CSV.encode()),
    "zip": zipped(README_md="# Hello", a_jsonl=jsonl(ROWS[0]), b_parquet=parquet(ROWS[1:])),
}


@pytest.mark.parametrize("name", SAME)
def test_file_gives_the_clean_files_records(name):
    records = read(SAME[name])
    assert records == read(LINES)
    assert (records[0].problem.text, records[0].steps) == (ROWS[0]["question"], ['Say "one".', "Then two."])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "no records"),
        (b"[]", "no records"),
        (b"question,response\n", "no records"),
        (b"[1, 2]", "must be a JSON object"),
        (bytes(range(256)), "not a text file"),
        (b"%PDF-1.7", "a PDF"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("question,response\n六かける七はいくつですか,四十二です\n".encode("shift-jis"), "encoding"),
        (LINES.encode("utf-16")[:-1], "cut off"),
        (gzip.compress(LINES.encode())[:-12], "compressed data is cut off"),
        (zstandard.compress(LINES.encode())[:-5], "compressed data is cut off"),
        (parquet(ROWS)[:-20], "Parquet file is cut off"),
        (workbook(CELLS)[:-40], "xlsx file is cut off"),
        (b'[\n{"question": "a"},\n{"question" "b"},\n{"question": "c"}]', "line 3: the JSON is not valid"),
        (b"[" * 100_000, "nested more than 64"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_fault_of_the_whole_file_is_named(data, words):
    with pytest.raises(InvalidInput, match=words):
        list(reading(data))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (LINES[:-10], "line 2: the last line is cut off"),
        (LINES + '{"question": "a", "score": 1', "line 3: the last line is cut off"),
        (LINES.encode() + '{"question": "é'.encode()[:-1], "line 3: the last line is cut off"),
        (json.dumps(ROWS, indent=1)[:-20], "line 8 (record 2): the last record is cut off"),
        (json.dumps(ROWS)[:-1], 'no closing "]"'),
        (CSV + 'Third,"Cut', "line 6: a quote opens here and never closes"),
        (CSV + "Third,Cut", "line 6: the last line has 2 of 4 cells"),
        (CSV + "Third,one, two,3,1\n", "line 6: the row has 5 cells"),
        ('{"question": oops}\n' + LINES, "line 1: the JSON is not valid"),
        ("oops\n" + LINES, "line 1: the JSON is not valid"),
        ('{"question": "\\sqrt 2"}\n' + LINES, "Double each backslash"),
        (LINES + '{"question": "a", "x": ' + "[" * 64 + "]" * 64 + "}", "line 3: the record is nested more than 64"),
        (workbook([*CELLS, ["Third", "a", 1, "high"]]), 'sheet "Sheet1", row 4: "score" is "high"'),
        (parquet([*ROWS, {"response": "a"}]), 'row 3: "question" is empty'),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_bad_record_is_placed_and_the_rest_is_read(data, words):
    assert words in refusal(data)
    assert next(item for item in reading(data) if not isinstance(item, Reject)) == read(LINES)[0]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", ["", "Mai 2024\n\n"])
def test_separator_is_found_under_unknown_names(separator, title):
    table = delimited([["Frage", "Weg"], *[["Is 1, 2; 3 sorted?", "It's 'a', or 'b'."]] * 3], delimiter=separator)
    records = read(title + table, mapping={"problem": "Frage", "solution": "Weg"})
    assert [record.problem.text for record in records] == ["Is 1, 2; 3 sorted?"] * 3


@pytest.mark.parametrize("pack", [bytes, bz2.compress])
def test_name_of_a_file_says_nothing_about_its_compression(pack, tmp_path):
    (path := tmp_path / "pool.gz").write_bytes(pack(LINES.encode()))
    assert list(formats.read(path)) == read(LINES)


def test_reject_holds_its_record_on_one_line():
    bad = {"question": "Third\nline", "score": "high", "response": "a"}
    for data in (jsonl(*ROWS, bad), json.dumps([*ROWS, bad], indent=2)):
        reject = list(reading(data))[-1]
        assert "\n" not in reject.raw
        assert json.loads(reject.raw) == bad


def test_what_postgres_refuses_is_cleaned_with_a_note():
    row = {"problem": "a\0b", "steps": ["c\ud800"], "k\0": [float("nan"), {"deep": "\0"}], "tex": "\\u0000"}
    [record] = read(row)
    assert (record.problem.text, record.steps) == ("ab", ["c\ufffd"])
    assert record.occurrences[0].meta == {"k": [None, {"deep": ""}], "tex": "\\u0000"}
    assert all(word in notes(row) for word in ("NUL", "surrogates", "NaN"))
    assert read("question,response\na\0b,c\n")[0].problem.text == "ab"
    assert read(parquet([ROWS[0] | {"x": float("inf")}]))[0].occurrences[0].meta == {"x": None}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstandard.compress, lambda data: zipped(a_jsonl=data)])
def test_upload_limit_counts_bytes_after_decompression(pack):
    data = pack(LINES.encode() * 100)
    assert len(read(data, max_bytes=len(LINES.encode()) * 100)) == 200
    with pytest.raises(InvalidInput, match="upload limit of 5,000 bytes"):
        reading(data, max_bytes=5000)


def test_record_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(json_text, "MAX_RECORD_BYTES", 200)
    assert "line 3: the record is larger than the limit" in refusal(jsonl(*ROWS, {"question": "x" * 200}))


def test_large_array_is_read_in_flat_memory():
    row = json.dumps({"problem": "é" * 10_000, "answer": "1"}, ensure_ascii=False).encode()
    data = b"[" + b",\r\n".join([row] * 1500) + b"]"
    tracemalloc.start()
    try:
        file = reading(data)
        shares = [file.share_read for record in file if record.problem.text == "é" * 10_000]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(shares) == 1500
    assert shares == sorted(shares)
    assert shares[0] < 0.2 < file.share_read == 1
    assert peak < len(data) / 3


def test_damaged_lzma_inside_a_zip_is_named():
    data = samples.CONTAINERS["zip with LZMA"](ROWS)
    with pytest.raises(InvalidInput, match="damaged"):
        reading(data[:46] + b"\xff" * 20 + data[66:])
