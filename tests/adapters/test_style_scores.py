import pytest
import xlsxwriter

from courselight.adapters.style_scores import read_scores
from courselight.errors import InputError

STUDENTS = {"17": {1}, "ana@example.org": {1}, "18": {2}, "sam lee": {2, 3}}
ANA = {(1, "active_reflective"): -5, (1, "visual_verbal"): 11}


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "file").write_text(text)
        return read_scores(tmp_path / "file", "ils.csv", STUDENTS)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "student,active_reflective,visual_verbal\n17,-5,11\n18,,N/A\n",
        "ILS\n\nName;Email;Active/Reflective;Visual - Verbal\nA;ANA@example.org;\u22125,0;+11\n",
        "student,active_reflective,visual_verbal\n17,\uff0d\uff15,1.1e+01\n",
        "learner,dimension,score\n17,active_reflective,-5\n17,Visual-Verbal,11\n",
    ],
)
def test_usual_layouts_give_the_same_scores(read, text):
    assert read(text) == ANA


def test_a_workbook_gives_the_same_scores(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "ils.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["student", "active_reflective", "visual_verbal"])
        sheet.write_row(1, 0, [17, -5, 11])
    assert read_scores(tmp_path / "ils.xlsx", "ils.xlsx", STUDENTS) == ANA


def test_each_faulty_row_gets_its_own_message(read):
    with pytest.raises(InputError) as refusal:
        read("student,visual_verbal\n17,1\n99,1\n18,12\n18,five\nSam Lee,1\n17,3\n,1\n")
    assert str(refusal.value).splitlines() == [
        'ils.csv, row 3: "99" is not one of your students.',
        'ils.csv, row 4: "12" is not a whole number from -11 to 11.',
        'ils.csv, row 5: "five" is not a whole number from -11 to 11.',
        'ils.csv, row 6: "Sam Lee" fits several students. Use their email.',
        'ils.csv, row 7: "17" has another score in an earlier row.',
        "ils.csv, row 8: the student is missing.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,grade\n17,1\n", "needs a column"),
        ("student,visual_verbal\n", "holds no scores"),
        ("student,visual_verbal,active_reflectve\n17,1,1\n", '"active_reflectve" is not one of'),
    ],
)
def test_a_file_whose_scores_cannot_be_told_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
