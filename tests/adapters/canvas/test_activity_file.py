from datetime import UTC, datetime

import pytest

from courselight.adapters.activity_names import SHARED_NAME
from courselight.adapters.activity_upload import QuestionError
from courselight.adapters.canvas.activity_file import NO_CLICKS, REPEATED
from courselight.adapters.interface import OWN_LINK
from courselight.errors import InputError
from tests.support.moodle_logs import read

DIRECT = (
    "globalStudentId,globalCourseId,studentName,contentType,contentName,pageviewCount,"
    "participationCount,startDate,lastAccessTime,firstAccessTime"
)
ORDINARY = (
    "Student ID,Course ID,Student Name,Content Type,Content Name,Times Viewed,"
    "Times Participated,Start Date,Last Viewed,First Viewed"
)
ROW = (
    "21070000000000144,21070000000000031,Ada Quill,course.pages.page,Cells,3,1,2026-10-14,"
    "2026-10-14T18:00:00Z,2026-10-14T09:05:00Z"
)
EVENT = ("144", datetime(2026, 10, 14, 9, 5, tzinfo=UTC), "page:Cells", "page", 3)


@pytest.fixture
def report(tmp_path):
    def write(*lines):
        path = tmp_path / "activity.csv"
        path.write_text("\n".join(lines))
        return path

    return write


@pytest.mark.parametrize("header", [DIRECT, ORDINARY])
def test_both_sets_of_headers_give_local_ids_and_counts(report, header):
    file = read(report(header, ROW), lms_course_id="31")
    assert (file.kind, file.events.rows()) == ("canvas_activity", [EVENT])
    assert file.people == {"144": "Ada Quill"}
    assert file.covers.end == datetime(2026, 10, 14, 18, tzinfo=UTC)


def test_an_item_that_the_api_has_named_keeps_that_name(report):
    file = read(report(DIRECT, ROW), items={"Cells": "pages/cells"})
    assert (file.events["item"].to_list(), file.items.height) == (["pages/cells"], 0)


def test_the_direct_headers_are_the_published_ones(shared, report):
    header = (shared / "samples/public/events/new_analytics_header.csv").read_text().strip()
    assert read(report(header, ROW)).events.rows() == [EVENT]


def test_unknown_headers_are_asked_about_and_read_with_the_answers(report):
    path = report("Wer,contentName,Wann,Aufrufe", "144,Cells,2026-10-14 11:05,3")
    with pytest.raises(QuestionError) as asked:
        read(path)
    choices = {choice.key: choice for choice in asked.value.question.choices}
    assert choices["column.title"].suggested == "contentName"
    assert list(choices["column.time"].options) == ["Wer", "contentName", "Wann", "Aufrufe"]
    answers = {"column.learner": "Wer", "column.time": "Wann", "column.views": "Aufrufe"}
    events = read(path, answers=answers).events
    assert events.select("learner", "time", "count").rows() == [("144", EVENT[1], 3)]
    with pytest.raises(InputError, match='no column called "Zeit"'):
        read(path, answers=answers | {"column.time": "Zeit"})


@pytest.mark.parametrize("rounded", ["2.107E+16", "21070000000000100"])
def test_ids_that_a_spreadsheet_rounded_give_way_to_names(report, rounded):
    row = ROW.replace("21070000000000144", rounded)
    roster = {"144": "Ada Quill", "145": "Sam Rivers", "146": "Sam Rivers"}
    file = read(report(DIRECT, row, row.replace("Ada Quill", "Sam Rivers")), roster=roster)
    assert (file.events.rows(), file.dropped) == ([EVENT], {SHARED_NAME: 1})


def test_repeats_empty_rows_and_our_own_link_are_dropped(report):
    ours = ROW.replace("course.pages.page,Cells", "external_tool,Courselight")
    path = report(DIRECT, ROW, ROW, ROW.replace(",3,1,", ",0,0,"), ours)
    file = read(path, own_links=["Courselight"])
    assert (file.rows, file.events.rows()) == (4, [EVENT])
    assert file.dropped == {NO_CLICKS: 1, REPEATED: 1, OWN_LINK: 1}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2026-10-14T18", "2026-11-20T18", "a row for each day"),
        (",3,1,", ",,0,", "gives no number"),
        (",3,1,", ",-3,1,", "not a whole number"),
        ("21070000000000144", "s144", "not a Canvas id"),
    ],
)
def test_a_row_that_cannot_be_counted_is_named(report, old, new, cause):
    with pytest.raises(InputError, match=f"row 2.*{cause}"):
        read(report(DIRECT, ROW.replace(old, new)))
