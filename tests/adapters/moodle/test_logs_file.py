from datetime import UTC, date, datetime

import pytest

from courselight.adapters.activity_names import SHARED_NAME, UNKNOWN_NAME
from courselight.adapters.activity_upload import DATE_ORDER, QuestionError
from courselight.adapters.moodle.log_rows import LOGGED_IN_AS
from courselight.errors import InputError
from courselight.records.periods import Period
from tests.support.moodle_logs import HEADER, read, view, write_log

MORNING = datetime(2026, 10, 14, 7, 30, 5, tzinfo=UTC)
CLASS = {str(user): f"Student {letter}" for user, letter in enumerate("ABCDEF", 5)}


@pytest.fixture
def log(tmp_path):
    return lambda *rows, **how: write_log(tmp_path / "logs.csv", rows, **how)


def days(file):
    return file.events["time"].dt.date().to_list()


@pytest.mark.parametrize(
    "dialect", [{}, {"delimiter": ";"}, {"delimiter": "\t"}, {"lineterminator": "\r"}]
)
def test_a_view_is_read_whatever_the_separator_and_line_end(log, dialect):
    file = read(log(view(), **dialect))
    assert file.events.rows() == [("5", MORNING, "2", "page")]
    assert file.covers == Period(MORNING, MORNING)
    assert (file.people, file.items.rows()) == ({"5": "Ada Quill"}, [("2", "Topic 2", "page")])


def test_a_title_a_footer_and_reordered_columns_change_nothing(log):
    path = log([], HEADER[::-1], view()[::-1], ["Checked on Monday"], header=["Biology log"])
    file = read(path)
    assert (file.rows, file.events.rows()) == (1, [("5", MORNING, "2", "page")])


@pytest.mark.parametrize(
    "time",
    [
        "10/14/26, 09:30:05",
        "26/10/14 09:30:05",
        "14. Oktober 2026, 09:30:05",
        "14 oct. 26, 09:30:05",
        "14/10/26\u060c 09:30:05",
        "14 October, 9:30 AM",
        "14/10 09:30",
        "14/10/2026 9:30",
        "46309.395891",
    ],
)
def test_each_spelling_of_a_time_gives_the_same_minute(log, time):
    assert read(log(view(time))).events["time"][0].replace(second=5) == MORNING


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["03/11/26, 12:00"], [date(2026, 11, 3)]),
        (["11/03/26, 12:00"], [date(2026, 11, 3)]),
        (
            ["01/12/26, 12:00", "02/10/26, 12:00", "01/08/26, 12:00"],
            [date(2026, 12, 1), date(2026, 10, 2), date(2026, 8, 1)],
        ),
        (["4 Jan, 12:00", "14 Oct, 12:00"], [date(2027, 1, 4), date(2026, 10, 14)]),
    ],
)
def test_the_course_s_dates_settle_day_month_and_year(log, times, expected):
    assert days(read(log(*map(view, times)))) == expected


def test_a_date_that_fits_the_course_both_ways_is_asked_about(log):
    path = log(view("10/11/26, 12:00:00"))
    with pytest.raises(QuestionError, match=r"logs\.csv, row 2") as asked:
        read(path)
    (choice,) = asked.value.question.choices
    assert choice.options == {"dmy": "10 November 2026", "mdy": "11 October 2026"}
    assert days(read(path, answers={choice.key: "mdy"})) == [date(2026, 10, 11)]


def test_the_day_is_the_part_that_moodle_does_not_pad(log):
    undated = {"starts_at": None, "ends_at": None}
    assert days(read(log(view("2/01/27, 12:00:00")), **undated)) == [date(2027, 1, 2)]
    assert days(read(log(view("01/2/27, 12:00:00")), **undated)) == [date(2027, 1, 2)]
    with pytest.raises(QuestionError) as asked:
        read(log(view("2/01/27 12:00")), **undated)  # a spreadsheet's own format
    assert asked.value.question.choices[0].key == DATE_ORDER


def test_a_missing_year_is_never_guessed(log):
    with pytest.raises(InputError, match=r"row 2.*has no year"):
        read(log(view("14 October, 09:30")), starts_at=None, ends_at=None)


def test_a_row_without_ids_goes_by_its_name_and_only_a_shared_name_is_refused(log):
    file = read(
        log(
            view(),
            view(user=9, name="Sam Rivers"),
            view(name="Ada Quill", description=""),
            view(name="Tanaka Mei", description="Somebody viewed it."),
            view(name="Sam Rivers", description=""),
            view(name="No Body", description=""),
        ),
        roster={"5": "Ada Quill", "7": "Mei Tanaka", "9": "Sam Rivers", "10": "Sam Rivers"},
    )
    assert file.events.drop("time").rows() == [(user, "2", "page") for user in "5957"]
    assert file.dropped == {SHARED_NAME: 1, UNKNOWN_NAME: 1}
    assert "Sam Rivers" in file.gap


def test_without_descriptions_the_event_names_and_the_roster_do(log):
    graded = [cell.replace("Course module viewed", "User graded") for cell in view(description="")]
    file = read(log(view(description=""), graded), roster={"5": "Ada Quill"})
    assert file.events.rows() == [("5", MORNING, None, None)]


def test_without_descriptions_or_english_event_names_nothing_is_counted_blindly(log):
    row = [cell.replace("Course module viewed", "Gesehen") for cell in view(description="")]
    with pytest.raises(InputError, match="no descriptions"):
        read(log(row), roster={"5": "Ada Quill"})


@pytest.mark.parametrize(
    ("name", "others", "roster"),
    [
        ("Tessa Marlow as Ada Quill", [], {}),
        ("Tessa Marlow jakožto Ada Quill", [view()], {}),
        ("Ada QuillとしてTessa Marlow", [], {"5": "Ada Quill", "3": "Tessa Marlow"}),
    ],
)
def test_logging_in_as_a_student_is_noticed_in_any_language(log, name, others, roster):
    file = read(log(view(name=name), *others), roster=roster)
    assert (file.events.height, file.dropped) == (len(others), {LOGGED_IN_AS: 1})


def test_a_long_name_is_not_taken_for_two_people(log):
    path = log(view(name="Ana García López Ruiz"), view(user=6, name="Ana García"))
    assert read(path, roster={"5": "Ana García", "6": "Ana García"}).events.height == 2


def test_a_roster_without_names_costs_no_clicks(log):
    assert read(log(view()), roster={"5": ""}).events.height == 1


def test_a_log_of_one_person_or_activity_does_not_make_the_others_look_idle(log):
    whole = read(log(view(), view(user=6, name="B", item=3)), roster=CLASS)
    assert whole.covers
    for rows in ([view(), view(item=3)], [view(), view(user=6, name="B")]):
        file = read(log(*rows), roster=CLASS)
        assert (file.events.height, file.covers) == (2, None)
        assert "only" in file.gap


def test_a_log_of_changes_only_does_not_make_readers_look_idle(log):
    said = "The user with id '%d' has submitted the submission with id '1' for the assignment."
    rows = (view(user=user, name=f"N{user}", item=user, description=said % user) for user in (5, 6))
    file = read(log(*rows), roster=CLASS)
    assert (file.events.height, file.covers) == (2, None)
    assert "all actions" in file.gap


def test_moodles_padding_settles_a_date_with_an_arabic_comma_too(log):
    assert days(read(log(view("2/11/26\u060c 09:30:05")), starts_at=None, ends_at=None)) == [
        date(2026, 11, 2)
    ]


def test_a_log_without_its_header_is_refused(log):
    with pytest.raises(InputError, match="no header row"):
        read(log(view(item=3), header=view()))


@pytest.mark.parametrize("time", ["", "-", "N/A"])
def test_a_row_without_a_time_is_named(log, time):
    with pytest.raises(InputError, match=r"row 3: Time.* has no value"):
        read(log(view(), view(time)))
