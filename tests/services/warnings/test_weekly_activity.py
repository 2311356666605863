from datetime import UTC, date, datetime, timedelta

import polars as pl

from courselight.adapters.interface import Page
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.sources import connect_source
from courselight.services.sync.pages import receive
from courselight.services.warnings.weekly_activity import class_weeks, weekly_activity
from tests.support.factories import enrol, make_course

START = datetime(2026, 2, 3, 23, tzinfo=UTC)  # a Wednesday's first moment in Madrid
WEEK = timedelta(weeks=1)


def test_an_idle_week_is_zero_and_an_uncovered_one_is_unknown(site, clock, tmp_path):
    clock.now = START + 5 * WEEK
    course = make_course(site, starts_at=START, timezone="Europe/Madrid")
    first, *_ = (enrol(site, course, lms_id=name).person_id for name in "abcde")
    enrol(site, course, Role.INSTRUCTOR, lms_id="staff")
    enrol(site, course, lms_id="gone", left_at=START)
    enrol(site, course, lms_id="late", enrolled_at=START + 2 * WEEK)
    counts = {"a": 9, "b": 4, "c": 2, "staff": 50, "gone": 50}
    rows = pl.DataFrame(
        {"learner": list(counts), "count": list(counts.values()), "time": START + WEEK}
    )
    source = connect_source(site, course.id, "bundle", {"folder": tmp_path, "course": "unread"})
    receive(
        site, source, Stream.EVENTS, [Page(rows, covers=Period(START + WEEK, START + 2.5 * WEEK))]
    )

    with site.database.write() as session:
        session.add_all(class_weeks(session, course))
        chart = weekly_activity(session, course, [first], until=START + 4 * WEEK)
        assert len(weekly_activity(session, course, []).weeks) == 3
    assert chart.clicks == {first: [None, 9, 0, None]}
    assert chart.medians == [None, 2, 0, None]
    assert [week.complete for week in chart.weeks] == [False, True, False, False]
    assert chart.weeks[1].first_day == date(2026, 2, 11)
