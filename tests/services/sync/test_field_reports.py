"""Faults that users of other learning analytics tools have reported."""

from datetime import UTC, date, datetime, timedelta

import polars as pl
import pytest

from courselight.adapters.interface import Adapter, Page
from courselight.errors import LastingError
from courselight.roles import Role
from courselight.services.sources import SourceKind, known_kinds
from courselight.services.sync.freshness import freshness
from courselight.services.sync.schedule import queue_due_syncs
from courselight.services.warnings.weekly_activity import class_weeks
from courselight.store.records import load_records
from tests.support.factories import enrol, make_course
from tests.support.jobs import run_due_jobs
from tests.support.site import sqlite_only

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
DAY, HOUR = timedelta(days=1), timedelta(hours=1)


class Log(Adapter):
    """Gives what happened since shortly before its cursor, as the LMS adapters do."""

    def __init__(self):
        self.clicks, self.refusal = [], None

    def events(self, cursor, window):
        if self.refusal:
            raise LastingError(self.refusal)
        since = datetime.fromisoformat(cursor["until"]) - HOUR if cursor else window.start
        rows = [row for row in self.clicks if since <= row[1] <= window.end]
        page = pl.DataFrame(rows, ["learner", "time"], orient="row") if rows else pl.DataFrame()
        yield Page(page, {"until": window.end.isoformat()}, covers=window)


@pytest.fixture
def running(site, clock, monkeypatch):
    """Makes a course with the student `ada`, and gives it with its log."""
    clock.now, logs = MONDAY + 10 * DAY, {}
    kind = SourceKind(label="Log", open=lambda _, c, s: logs[c.id], applies=lambda *_: True)
    monkeypatch.setitem(known_kinds(), "log", kind)

    def running(**columns):
        course = make_course(site, **{"starts_at": MONDAY} | columns)
        enrol(site, course, lms_id="ada")
        return course, logs.setdefault(course.id, Log())

    return running


def refresh(site):
    queue_due_syncs(site)
    run_due_jobs(site, only=["sync_course"], tolerate_failures=True)


def by_day(site, course):
    with site.database.read() as session:
        activity = load_records(session, [course.id]).activity
    return dict(activity.group_by("day").agg(pl.sum("count")).rows())


@sqlite_only
def test_a_course_that_starts_later_makes_no_course_skip_a_day(site, clock, running):
    (later, its_log), (course, log) = running(starts_at=site.now() + 20 * DAY), running()
    for _day in range(3):
        log.clicks.append(("ada", site.now() - 2 * HOUR))
        its_log.clicks.append(("ada", site.now() - 2 * HOUR))
        refresh(site)
        clock.advance(days=1)
    every_day = {date(2026, 3, day): 1 for day in (11, 12, 13)}
    assert by_day(site, course) == by_day(site, later) == every_day


@sqlite_only
def test_a_new_course_is_backfilled_and_overlaps_count_once(site, clock, running):
    course, log = running()
    log.clicks = [("ada", MONDAY + HOUR), ("ada", site.now() - HOUR / 2)]
    refresh(site)
    log.clicks.append(("ada", site.now() - HOUR / 4))  # logged while that sync was running
    clock.advance(days=1)
    refresh(site)
    assert by_day(site, course) == {date(2026, 3, 2): 1, date(2026, 3, 11): 2}


@sqlite_only
def test_a_bad_course_keeps_its_data_and_stops_no_other(site, clock, running):
    (bad, bad_log), (good, good_log) = running(), running()
    bad_log.clicks.append(("ada", MONDAY))
    refresh(site)
    last_good = site.now()
    clock.advance(days=1)
    bad_log.refusal = "The course is hidden."
    good_log.clicks.append(("ada", site.now()))
    refresh(site)
    assert by_day(site, good) == {date(2026, 3, 13): 1}
    assert by_day(site, bad) == {date(2026, 3, 2): 1}
    with site.database.read() as session:
        fresh = freshness(session, bad)
    assert [source.error for source in fresh.sources] == ["The course is hidden."]
    assert fresh.activity_until == last_good


@sqlite_only
@pytest.mark.parametrize(("zone", "day"), [("America/Detroit", 3), ("Pacific/Auckland", 4)])
def test_days_are_cut_in_the_zone_of_the_course(site, running, zone, day):
    course, log = running(timezone=zone)
    log.clicks = [("ada", MONDAY + DAY + hours * HOUR) for hours in (12, 26)]
    refresh(site)
    assert by_day(site, course) == {date(2026, 3, day): 2}


@sqlite_only
def test_those_who_left_staff_and_test_users_shape_no_statistic(site, running):
    course, log = running()
    students = ["ada", *(enrol(site, course).person.lms_id for _ in range(4))]
    log.clicks = [(name, MONDAY + n * HOUR) for k, name in enumerate(students) for n in range(k)]
    for others in ({"left_at": MONDAY + DAY}, {"role": Role.INSTRUCTOR}, {"test_user": True}):
        for _ in range(2):
            name = enrol(site, course, **others).person.lms_id
            log.clicks += [(name, MONDAY + n * HOUR) for n in range(20)]
    refresh(site)
    with site.database.read() as session:
        assert class_weeks(session, course)[0].median_clicks == 2
