from datetime import datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from courselight.adapters.saved import workbook, zips
from courselight.adapters.saved.formats import read_saved_table
from courselight.errors import InputError
from tests.support.question_files import zipped
from tests.support.workbooks import ods, ods_cell, ods_of, ods_row

HEADER = ods_row([ods_cell("name")])


def xlsx(rows, **stray):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell, value in stray.items():
        book.active[cell] = value
    book.save(written := BytesIO())
    return written.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, largest=1 << 20):
        (tmp_path / "upload").write_bytes(content)
        return read_saved_table(tmp_path / "upload", "book", largest).rows

    return read


@pytest.mark.parametrize("saved", [xlsx, ods])
def test_numbers_keep_their_digits(read, saved):
    values = [6.626e-34, 1.23456789012345e-5, 0.1 + 0.2, 5.0, 123456789012345, " 007 "]
    cells = read(saved([["value"], *([value] for value in values)]))["value"].to_list()
    assert cells == ["6.626e-34", "1.23456789012345e-05", "0.3", "5", "123456789012345", "007"]


def test_a_date_reads_alike_in_both_formats(read):
    cell = '<table:table-cell office:date-value="2026-03-31T14:05:00"><text:p>31.03.</text:p>'
    in_ods = ods_of(HEADER + ods_row([cell, "</table:table-cell>"]))
    in_xlsx = xlsx([["name"], [datetime(2026, 3, 31, 14, 5)]])  # noqa: DTZ001
    assert read(in_ods).rows() == read(in_xlsx).rows() == [(2, "2026-03-31 14:05:00")]


def test_ods_text_has_its_lines_and_blanks_and_no_comments(read):
    cell = (
        "<table:table-cell><office:annotation><text:p>Check</text:p></office:annotation>"
        '<text:p>a<text:s text:c="2"/><text:span>b</text:span></text:p><text:p>c</text:p>'
        "</table:table-cell>"
    )
    assert read(ods_of(HEADER + ods_row([cell])))["name"].to_list() == ["a  b\nc"]


def test_ods_repeats_filled_rows_and_counts_empty_ones(read):
    blank = ods_row([ods_cell(None, 16384)], 1_000_000)
    content = ods_of(HEADER + blank + ods_row([ods_cell("x", 2), ods_cell(None, 16382)], 2))
    assert read(content).rows() == [(1_000_002, "x", "x"), (1_000_003, "x", "x")]


def test_rows_may_widen_after_the_first_batch(read, monkeypatch):
    monkeypatch.setattr(workbook, "_ROWS_AT_ONCE", 2)
    rows = read(xlsx([["name"], *[["a1"]] * 60], AB70="x"))
    assert (rows.shape, rows.row(-1)) == ((61, 29), (70, *[None] * 27, "x"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xlsx([["name"]], XFD3="x"), "row 3: there are cells beyond column 1,000"),
        (ods_of(ods_row([ods_cell("x", 9000)])), "row 1: there are cells beyond column 1,000"),
        (zipped({"content.xml": " " * (2 << 20)}), "unpacks to more than 1 MB"),
        (ods_of(HEADER + ods_row([ods_cell("x", 900)], 1_000_000)), "unpacks to more than 1 MB"),
        (xlsx([["name"], *[["x" * 30_000]] * 40]), "unpacks to more than 1 MB"),
        (xlsx([["name"], *[["a1"]] * 100], ALL9="1"), "unpacks to more than 1 MB"),
        (ods_of(HEADER + ods_row([ods_cell("x")], 10_001)), "row 2 is repeated 10,001 times"),
        (ods_of(HEADER + ods_row([ods_cell("x", -1)])), "damaged"),
        (zipped({"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
    ],
    ids=lambda value: value[-12:] if isinstance(value, str) else "",
)
def test_a_workbook_that_would_take_too_much_or_is_damaged_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("limit", ["MOST_PACKED_FILES", "_LONGEST_LISTING"])
def test_a_zip_of_too_many_files_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(zips, limit, 100)
    with pytest.raises(InputError, match=r"holds more than .* files"):
        read(zipped(dict.fromkeys(map(str, range(101)), "")))


@pytest.mark.parametrize("header", ["*", "^.*$", "#row", "#beyond", "#1"])
@pytest.mark.parametrize("saved", [ods, lambda rows: "\n".join(map(",".join, rows)).encode()])
def test_a_header_that_has_a_meaning_to_us_names_its_column_by_place(read, saved, header):
    rows = read(saved([["name", "mark", header], ["a1", "2", "3"]]))
    assert rows.rows(named=True) == [{"#row": 2, "name": "a1", "mark": "2", "#3": "3"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,mark\n1,2,3,4,5,6\n", "row 2: there are more cells than headers"),
        ("a," * 1001, "beyond column 1,000"),
        ("name" + "," * 999 + "\n" * 20_000, "mostly empty"),
    ],
    ids=["overlong", "wide", "empty"],
)
def test_a_csv_of_the_wrong_shape_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text.encode())


def test_a_row_past_the_last_of_the_format_is_damage(read):
    with ZipFile(BytesIO(xlsx([["name"], ["Ada"]]))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace('<row r="2"', '<row r="2147483648"')
    with pytest.raises(InputError, match="damaged"):
        read(zipped(parts), largest=512 << 20)
