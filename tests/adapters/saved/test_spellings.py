from datetime import UTC, date, datetime

import polars as pl
import pytest

from courselight.adapters.saved.table import ROW, SavedTable
from courselight.adapters.saved.times import read_times
from courselight.adapters.saved.values import read_ids, read_numbers
from courselight.errors import InputError

WINTER_TERM = (date(2026, 10, 1), date(2027, 1, 31))


def column(*cells, separator=","):
    return SavedTable("t.csv", pl.DataFrame({"x": cells}).with_row_index(ROW, 2), separator)


def times(*cells, span=None):
    return read_times(column(*cells), ["x"], "Europe/Madrid", span)[0].to_list()


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-02 14:30",
        "2027-01-02T13:30:00.000Z",
        "2027-01-02 08:30:00-05",
        "2027-01-02T19:00+05:30",
        "20270102T14:30",
        "Saturday, January 2nd, 2027 2:30 PM",
        "02-Jan-27 14:30",
        "2. Januar 2027, 14:30:00",
        "2 janv. 27, 14:30:00",
        "2 de enero de 2027, 14:30",
        "2027年1月2日 14:30",
        "46389.6041666667",
        "1798896600",
        "1798896600000",
    ],
)
def test_a_time_reads_the_same_in_any_plain_spelling(text):
    assert times(text) == [datetime(2027, 1, 2, 13, 30, tzinfo=UTC)]


@pytest.mark.parametrize("text", ["2/01/27, 14:30", "1/2/27 14:30", "27/01/2 14:30", "2 Jan 14:30"])
def test_the_course_dates_settle_day_month_and_year(text):
    assert times(text, span=WINTER_TERM) == [datetime(2027, 1, 2, 13, 30, tzinfo=UTC)]


def test_one_telling_date_settles_its_column():
    assert [time.month for time in times("03/04/2026 12:00", "25/04/2026 12:00")] == [4, 4]
    assert [time.month for time in times("03/04/2026 12:00", "04/25/2026 12:00")] == [3, 4]


def test_times_at_the_clock_changes_are_read():
    assert times("2026-03-29 02:30", "2026-10-25 02:30") == [
        datetime(2026, 3, 29, 1, 30, tzinfo=UTC),
        datetime(2026, 10, 25, 0, 30, tzinfo=UTC),
    ]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["03/04/2026"], 'row 2: x "03/04/2026" does not show which is the day'),
        (["2026-04-25", "03/04/2026"], "row 3.*does not show which is the day"),
        (["25/04/2026", "26/04/2026", "04/27/2026"], "row 4.*another order"),
        (["2026-02-30"], "not a date"),
        (["2026-02-03 25:00"], "not a date"),
        (["2026-02-03 10:00 EST"], "not a date"),
        (["2 Jan 14:30"], "has no year"),
        (["14:30"], "not a date"),
        (["12"], "not a date"),
        (["0026-02-03"], "not a likely date"),
    ],
)
def test_a_doubtful_time_is_refused_and_never_guessed(cells, message):
    with pytest.raises(InputError, match=message):
        times(*cells)


@pytest.mark.parametrize(
    ("cells", "limits", "numbers"),
    [
        (["78,5", "40", "N/A"], {}, [78.5, 40, None]),
        (["78.5 %"], {}, [78.5]),
        (["1.234,5", "2.000"], {}, [1234.5, 2000]),
        (["1,234", "1 500"], {"whole": True}, [1234, 1500]),
        (["33,333"], {"most": 100}, [33.333]),
        (["33.333"], {"most": 100}, [33.333]),
    ],
)
def test_the_column_shows_which_mark_is_the_decimal_one(cells, limits, numbers):
    assert read_numbers(column(*cells, separator=";"), "x", **limits).to_list() == numbers


@pytest.mark.parametrize("cell", ["1,234", "1.234"])
def test_a_number_that_could_be_two_is_refused(cell):
    with pytest.raises(InputError, match="thousands or a fraction"):
        read_numbers(column(cell, separator=";"), "x")


def test_ids_stay_text_and_rounded_ones_are_refused():
    assert read_ids(column("007", "1.0", "NA"), "x").to_list() == ["007", "1.0", "NA"]
    assert read_ids(column("12.0", None), "x").to_list() == ["12", None]
    assert read_ids(column(12.0, separator=None), "x").to_list() == ["12"]
    with pytest.raises(InputError, match="rounded"):
        read_ids(column("2.107E+16"), "x")
