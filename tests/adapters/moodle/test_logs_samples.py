"""Files that a real Moodle 5.0 wrote, against the log table they were made from."""

from datetime import UTC, datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from courselight.adapters.activity_files import ReadingOptions, read_activity_file
from courselight.adapters.interface import OWN_LINK
from courselight.adapters.moodle.log_rows import LOG_COLUMNS, LOGGED_IN_AS, clicks_of
from courselight.errors import InputError

BIOLOGY = {
    "starts_at": datetime(2026, 11, 16, tzinfo=UTC),
    "ends_at": datetime(2027, 2, 22, tzinfo=UTC),
    "timezone": "Europe/Madrid",
    "lms_course_id": "2",
}
ROWS = {
    "logs.en.csv": 318,
    "logs.en.xlsx": 319,
    "logs.en.json": 320,
    "logs.en.ods": 321,
    "logs.es.csv": 329,
    "logs.de.csv": 331,
    "logs.de.json": 332,
    "logs.ja.csv": 338,
    "logs.ca.csv": 340,
}


@pytest.fixture
def moodle(shared):
    return shared / "samples" / "moodle"


def read(path, **options):
    return read_activity_file(path, path.name, ReadingOptions(**BIOLOGY, **options))


def test_every_sample_is_checked(moodle):
    assert {path.name for path in (moodle / "exports").glob("logs.*")} == set(ROWS)


@pytest.mark.parametrize("name", ROWS)
def test_a_file_gives_the_very_clicks_of_the_log_table(moodle, name):
    table = pl.read_csv(moodle / "db" / "logstore_standard_log.course2.csv").sort("id")
    time = pl.from_epoch("timecreated").dt.replace_time_zone("UTC").dt.cast_time_unit("us")
    logged = clicks_of(table.head(ROWS[name]).with_columns(time=time).select(LOG_COLUMNS))
    file = read(moodle / "exports" / name)
    assert (file.kind, file.rows) == ("moodle_logs", ROWS[name])
    assert_frame_equal(file.events, logged.events, check_row_order=False)
    assert file.dropped == logged.dropped
    assert file.dropped[LOGGED_IN_AS] == 2
    assert file.people["9"] == file.people["10"]


@pytest.mark.parametrize("name", ["logs.de.csv", "logs.ja.csv"])
def test_translated_columns_are_found_in_any_order(moodle, tmp_path, name):
    rows = pl.read_csv(moodle / "exports" / name)
    rows.select(sorted(rows.columns, reverse=True)).write_csv(tmp_path / name, separator=";")
    original, reordered = read(moodle / "exports" / name), read(tmp_path / name)
    assert_frame_equal(reordered.events, original.events)
    assert_frame_equal(reordered.items, original.items)
    assert reordered.people == original.people


def test_activities_get_their_titles(moodle):
    items = read(moodle / "exports" / "logs.ja.csv").items.rows()
    assert {("2", "Reading: the cell", "page"), ("13", "Quiz 1: cells", "quiz")} <= set(items)


@pytest.mark.parametrize("link", ["15", "Review session"])
def test_visits_to_our_own_link_are_dropped(moodle, link):
    file = read(moodle / "exports" / "logs.en.csv", own_links=[link])
    assert file.dropped[OWN_LINK] > 0
    assert "lti" not in file.events["kind"]


def test_no_other_export_is_taken_for_a_log(moodle):
    others = [path for path in (moodle / "exports").iterdir() if path.name not in ROWS]
    assert others
    for path in others:
        with pytest.raises(InputError, match=path.name):
            read(path)
