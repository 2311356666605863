from datetime import UTC, datetime, timedelta

import pytest

from courselight.adapters.bundle.tables import read_table
from courselight.demo.catalogue import Character, bundle_catalogue, simulated_catalogue
from courselight.errors import InputError

NOW = datetime(2026, 11, 11, 15, tzinfo=UTC)


def offerings(folder, courses, enrolments="a,1,\n"):
    (folder / "courses.csv").write_text(f"course,start,end,timezone\n{courses}")
    (folder / "enrolments.csv").write_text(f"course,learner,left_at\n{enrolments}")
    return bundle_catalogue(folder, NOW).offerings


@pytest.mark.parametrize(
    ("dates", "weeks"),
    [
        ("2026-01-05,2026-03-18", 10),
        ("2026-10-19,2027-03-01", 3),
        ("2020-01-06,", 52),
        ("2027-01-04,2027-06-01", 0),
        (",", 0),
    ],
)
def test_only_whole_weeks_that_have_passed_can_be_replayed(tmp_path, dates, weeks):
    assert list(offerings(tmp_path, f"a,{dates},UTC\n")["a"].weeks) == list(range(1, weeks + 1))


def test_a_week_ends_at_the_courses_own_midnight_after_the_clocks_change(tmp_path):
    offering = offerings(tmp_path, "a,2026-03-23,2026-06-01,Europe/Madrid\n")["a"]
    assert offering.end_of_week(1) == datetime(2026, 3, 29, 22, tzinfo=UTC)


def test_the_student_to_play_never_leaves(tmp_path):
    offering = offerings(tmp_path, "a,,,\n", "a,1,2026-02-01\na,2,\na,3,2026-03-01\n")["a"]
    assert offering.student == Character("2", None)


def test_a_bundle_with_nobody_in_it_is_refused(tmp_path):
    with pytest.raises(InputError, match="nothing to show"):
        offerings(tmp_path, "a,,,\n", "")


def test_a_later_start_carries_the_same_simulated_courses_on(tmp_path):
    first = simulated_catalogue(tmp_path, NOW).offerings["biology"]
    later = simulated_catalogue(tmp_path, NOW + timedelta(days=20)).offerings["biology"]
    assert later.start == first.start
    assert read_table(tmp_path, "events")["time"].max() > NOW + timedelta(days=19)
