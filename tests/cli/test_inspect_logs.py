import json

import pytest
from click.testing import CliRunner

from courselight.adapters.moodle.log_rows import LOGGED_IN_AS
from courselight.cli import main
from tests.support.moodle_logs import view, write_log


@pytest.fixture
def inspect(tmp_path):
    rows = [
        view("05/11/26, 10:00:00", user=6, name="Mei Tanaka"),
        view("03/10/26, 09:30:05"),
        view("03/10/26, 09:00:00", name="Tessa Marlow as Ada Quill"),
    ]
    path = write_log(tmp_path / "logs.csv", rows)
    return lambda *options: CliRunner().invoke(main, ["inspect", "logs", str(path), *options])


def test_the_json_says_what_an_upload_would_keep(inspect):
    dates = ["--start", "2026-09-07", "--end", "2026-12-18"]
    assert json.loads(inspect(*dates, "--timezone", "Europe/Madrid", "--json").stdout) == {
        "kind": "moodle_logs",
        "rows": 3,
        "events": 2,
        "learners": 2,
        "first": "2026-10-03T09:30:05+02:00",
        "last": "2026-11-05T10:00:00+01:00",
        "dropped": {LOGGED_IN_AS: 1},
        "gap": None,
    }


def test_open_dates_fail_with_the_option_that_settles_them(inspect):
    result = inspect("--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "logs.csv, row 2" in result.stderr
    assert "dmy (5 November 2026)" in result.stderr
    assert "From 2026-10-03T09:30:05+00:00" in inspect("--date-order", "dmy").stdout


def test_an_unknown_zone_is_refused(inspect):
    assert "not a zone" in inspect("--timezone", "Mars/Olympus").stderr


@pytest.mark.parametrize("option", ["--start=9999-12-31", "--end=0001-01-01", "--start=0226-09-07"])
def test_an_unlikely_year_is_refused(inspect, option):
    assert "year looks wrong" in inspect(option).stderr


def test_dates_that_were_given_are_not_asked_for_again(inspect):
    message = inspect("--start=2026-01-01", "--end=2026-12-31").stderr
    assert "--date-order" in message
    assert "--start" not in message
