import json
from datetime import UTC, datetime

import pytest
from xlsxwriter import Workbook

from courselight.adapters.activity_upload import LARGEST_FILE, SAME_COURSE, QuestionError
from courselight.adapters.saved import formats
from courselight.errors import InputError
from courselight.records.streams import Stream
from courselight.services.sources import connect_source
from courselight.services.sync.pages import receive
from courselight.store.tables.activity import ActivityDay
from tests.support.factories import make_course
from tests.support.moodle_logs import AUTUMN, HEADER, read, view, write_log

MORNING = datetime(2026, 10, 14, 7, 30, 5, tzinfo=UTC)


def home(course):
    return view(description=f"The user with id '5' viewed the course with id '{course}'.")


def write_workbook(path, *sheets):
    with Workbook(path, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    return path


def test_a_click_in_two_uploads_counts_once_and_two_clicks_in_a_minute_stay_two(site, tmp_path):
    course = make_course(site, **AUTUMN)
    source = connect_source(site, course.id, "bundle", {"folder": tmp_path, "course": "unread"})

    def clicks_after(*times):
        file = read(write_log(tmp_path / "logs.csv", map(view, times)))
        receive(site, source, Stream.EVENTS, [file.page])
        with site.database.read() as session:
            return sum(day.clicks for day in session.query(ActivityDay))

    assert clicks_after("14/10/26, 09:30:40", "14/10/26, 09:30:05") == 2
    assert clicks_after("14/10/2026 09:30", "14/10/2026 09:30") == 2
    assert clicks_after("15/10/26, 10:00:00", "14/10/26, 09:30:40") == 3


def test_a_workbook_may_have_date_cells_a_title_notes_and_a_second_sheet(tmp_path):
    row = view(datetime(2026, 10, 14, 9, 30, 5))  # noqa: DTZ001
    sheets = [["Notes"], ["none"]], [["Biology log"], [], HEADER, row, row], [HEADER, view()], []
    file = read(write_workbook(tmp_path / "logs.xlsx", *sheets))
    assert file.events.rows() == [("5", MORNING, "2", "page")] * 3


def test_a_message_names_the_row_as_the_spreadsheet_numbers_it(tmp_path):
    with pytest.raises(InputError, match='row 5: Time "soon"'):
        read(write_workbook(tmp_path / "logs.xlsx", [[], [], HEADER, view(), view("soon")]))


@pytest.mark.parametrize("wrapped", [True, False])
def test_json_is_read_with_or_without_moodle_s_outer_list(tmp_path, wrapped):
    rows = [dict(zip(HEADER, view(), strict=True))]
    (tmp_path / "logs").write_text(json.dumps([rows] if wrapped else rows))
    assert read(tmp_path / "logs").events.rows() == [("5", MORNING, "2", "page")]


def test_long_json_is_cut_between_rows_and_never_within_text(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_JSON_AT_ONCE", 10)
    rows = [dict(zip(HEADER, view(user=user, name="a\n},{b"), strict=True)) for user in (5, 6, 7)]
    (tmp_path / "logs").write_text(json.dumps([rows], indent=2))
    assert read(tmp_path / "logs").people == dict.fromkeys("567", "a\n},{b")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (b"[[]]", "no rows"),
        (b'[[{"time": "14/10', "not a whole JSON list"),
        (b'[[{"": "web", "ip": "192.0.2.1"}]]', "Download the log as CSV"),
        (b"%PDF-1.7", "not a CSV, xlsx, ods or JSON"),
        (b"PK\x03\x04 and no more", "damaged"),
        ("Zeit,Vollständiger Name".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "logs").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "logs")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "logs.csv").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    with pytest.raises(InputError, match="larger than 512 MB"):
        read(tmp_path / "logs.csv")


@pytest.mark.parametrize(
    ("row", "options", "sign"),
    [
        (home(3), {"lms_course_id": "2"}, "names course 3"),
        (view(), {"roster": {"8": "Sean O'Dowd"}}, "only 0 of its 1 people"),
        (view("14/10/2025, 09:30:05"), {}, "outside the course's dates"),
    ],
)
def test_a_file_from_another_course_is_read_only_once_confirmed(tmp_path, row, options, sign):
    path = write_log(tmp_path / "logs.csv", [row])
    with pytest.raises(QuestionError, match=sign):
        read(path, **options)
    assert read(path, **options, answers={SAME_COURSE: "yes"}).events.height == 1


def test_a_log_of_the_whole_site_is_refused(tmp_path):
    with pytest.raises(InputError, match="several courses"):
        read(write_log(tmp_path / "logs.csv", [home(2), home(3)]))
