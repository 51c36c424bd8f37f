import csv
import io
import zipfile

import pytest

from annotation.formats.schemas import spreadsheets
from tests.formats.helpers import ratings_of, read, reading, refusal, review, solution, write

FORMULAS = ["=1+1", "+1+1", "-x+1", "@SUM(A1)", " =1", "\t=1", "'=1", "{=1+1}", "<r><t>x</t></r>"]


def test_csv_defuses_formulas_and_leaves_numbers():
    data = write("csv", [solution([*FORMULAS[:7], "-3"], review([-1]))])
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["text"] for row in rows] == [*("'" + text for text in FORMULAS[:7]), "-3"]
    assert [row["rating"] for row in rows[:2]] == ["-1", ""]


def test_xlsx_holds_no_formula():
    data = write("xlsx", [solution(FORMULAS)])
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("name", ["csv", "xlsx"])
def test_formula_like_text_comes_back_as_it_was(name):
    assert read(write(name, [solution(FORMULAS)]))[0].steps == FORMULAS


def test_xlsx_goes_on_in_a_new_sheet(monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    data = write("xlsx", [solution(list("abcde"))])
    assert "xl/worksheets/sheet3.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert read(data)[0].steps == list("abcde")


def test_shortened_cell_is_not_taken_for_the_step():
    assert "shortened" in refusal(write("xlsx", [solution(["😀" * 17_000])]))


def test_ratings_typed_into_a_plain_table_become_a_review():
    data = "Problem,Step,Text,Rating\nP,1,a,1\nP,2,b,-1\nP,3,c,\nQ,1,a,\n"
    assert [ratings_of(record) for record in read(data)] == [[[1, -1]], []]


def test_rows_out_of_order_are_refused_together():
    assert 'from line 2: "step" runs [2,1]' in refusal("problem,step,text\nP,2,b\nP,1,a\n")


def test_cut_off_file_does_not_leave_half_a_solution():
    data = write("csv", [solution(["a", "b"], problem="First"), solution(["c", "d"], problem="Second")])
    first, reject = reading(data[: data.rindex(b"Second") + 3])
    assert first.steps == ["a", "b"]
    assert "cut off" in reject.message


def test_equal_solutions_side_by_side_stay_two():
    assert [record.steps for record in read(write("csv", [solution(["a", "b"])] * 2))] == [["a", "b"]] * 2


def test_finish_reason_follows_an_edited_rating():
    data = write("csv", [solution(["a", "b"], review([1, 1]))]).replace(b",b,1,", b",b,-1,")
    assert read(data)[0].reviews[0].finish_reason == "found_error"
