from datetime import date
from io import BytesIO

import pytest
from openpyxl import Workbook

from courselight.adapters.questions.sheet_template import template_csv, template_xlsx
from courselight.practice.questions.content import TYPE_NAMES
from tests.support.question_files import marks, only, reason
from tests.support.workbooks import ods


def workbook(*row, percent=None):
    book = Workbook()
    for cells in (["My questions"], ["Type", "Question", "Answer", "Tolerance"], row):
        book.active.append(cells)
    if percent:
        book.active[percent].number_format = "0%"
    book.save(written := BytesIO())
    return written.getvalue()


def test_both_templates_give_the_same_example_of_each_type(read):
    csv, xlsx = read(template_csv()), read(template_xlsx())
    assert (csv.questions, csv.skipped, xlsx.skipped) == (xlsx.questions, [], [])
    by_type = {question.content.type: question.content for question in csv.questions}
    assert by_type.keys() == TYPE_NAMES.keys() - {"image_areas"}
    assert by_type["single_choice"].mark({"option": 1}) == 1
    assert by_type["multiple_choice"].mark({"options": [0, 1, 2]}) == 0.5
    assert by_type["gaps"].mark({"gaps": [{"text": "Sun"}, {"text": "world"}]}) == 0.5
    assert marks(by_type["numeric"], "9,85", "9.9") == [1, 0]


def test_a_workbook_keeps_tiny_numbers_and_percentages(read):
    content = only(read(workbook("number", "Planck?", 6.626e-34, 0.01, percent="D3")))
    assert marks(content, "6.6e-34", "6.5e-34", "0") == [1, 0, 0]


def test_an_ods_workbook_is_read_too(read):
    rows = [["Type", "Question", "Answer", "Tolerance"], ["number", "Planck?", 6.626e-34, "1%"]]
    assert marks(only(read(ods(rows))), "6.6e-34", "6.5e-34", "0") == [1, 0, 0]


def test_full_width_digits_are_a_number(read):
    assert marks(only(read(workbook("\uff4eumber", "Far?", "\uff12\uff0e\uff15"))), "2.5") == [1]


def test_an_answer_that_became_a_date_is_named(read):
    assert "Format it as text" in reason(read(workbook("short answer", "Half?", date(2026, 1, 2))))


def test_semicolons_a_title_and_a_decimal_comma_are_read(read):
    file = read("Week 1\r\n\r\nTYPE;question ;Correct answer\r\nNumber;How long?;2,5\r\n")
    assert marks(only(file), "2.5") == [1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("number;Many?;1.500;;", "thousands"),
        ("number;Many?;1,500;;", "thousands"),
        ("single choice;Which?;C;x;y", "not the letter"),
        ("single choice;Which?;A, B;x;y", "several right"),
        ("sequence;Order?;B, A;x;y", "leave the answer empty"),
        ("essay;Why?;;;", "type “essay”"),
    ],
)
def test_a_doubtful_row_is_skipped_with_the_cause(read, row, cause):
    file = read(f"Type;Question;Answer;Option A;Option B\n{row}")
    assert cause in reason(file)
    assert file.skipped[0].place == "row 2"
