from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import polars as pl
import pytest
from sqlalchemy import delete, func, select, update

from courselight.adapters.interface import Adapter, Page, Roster
from courselight.errors import InputError, LastingError, PassingError
from courselight.records.members import Member
from courselight.records.periods import BEGINNING, Period
from courselight.records.rollup import daily_activity
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.platforms import set_enabled
from courselight.services.sources import (
    SourceKind,
    connect_source,
    disconnect_source,
    known_kinds,
)
from courselight.services.sync import portions
from courselight.services.sync.course import sync_course
from courselight.services.sync.freshness import freshness
from courselight.services.sync.pages import receive
from courselight.store.frames import append
from courselight.store.records import load_events, load_records
from courselight.store.tables.activity import ActivityDay, EventWeek
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.jobs import Job
from courselight.store.tables.platforms import Platform
from tests.support.bundles import TABLES, write_bundle
from tests.support.factories import enrol, make_course, rows
from tests.support.warnings import connected_course, write_class

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)


@pytest.fixture
def course(site, clock):
    clock.now = NOON + timedelta(days=10)
    return make_course(site)


@pytest.fixture
def ada(site, course):
    return enrol(site, course, lms_id="ada")


@pytest.fixture
def connect(site, course, monkeypatch):
    """Connects a source that has the given adapter methods, or that only sends."""

    def connect(name, **methods):
        adapter = type(name, (Adapter,), {key: staticmethod(f) for key, f in methods.items()})
        kind = SourceKind(label=name, open=(lambda *_: adapter()) if methods else None)
        monkeypatch.setitem(known_kinds(), name, kind)
        return connect_source(site, course.id, name, {})

    return connect


def clicks(*seconds, learner="ada", item="p1", **columns):
    times = [NOON + timedelta(seconds=second) for second in seconds]
    return pl.DataFrame({"learner": learner, "time": times, "item": item, **columns})


def send(site, source, *frames, stream=Stream.EVENTS, **page):
    receive(site, source, stream, [Page(rows, **page) for rows in frames])


def records(site, course):
    with site.database.read() as session:
        return load_records(session, [course.id])


def days(site, course):
    return dict(records(site, course).activity.group_by("day").agg(pl.sum("count")).rows())


def total(site, course):
    return sum(days(site, course).values())


def fresh(site, course):
    with site.database.read() as session:
        return freshness(session, course)


def change(site, course, **columns):
    with site.database.write() as session:
        session.execute(update(Course).filter_by(id=course.id).values(**columns))


def test_two_clicks_in_a_minute_stay_two_however_often_they_are_uploaded(
    site, course, ada, connect
):
    upload = connect("upload")
    send(site, upload, clicks(5, 40))
    send(site, upload, clicks(0, 0))  # saved again by a spreadsheet, without seconds
    send(site, upload, clicks(5))
    assert total(site, course) == 2
    send(site, upload, clicks(5, 40, 50, 70))
    assert total(site, course) == 4


def test_clicks_with_ids_count_once_each_however_pages_are_cut(site, course, ada, connect):
    pages = clicks(5, id="a"), clicks(5, 5, id=["b", "b"]), clicks(5, 9, id=["a", "c"])
    send(site, connect("pushed"), *pages)
    assert total(site, course) == 3


def test_a_click_that_comes_by_two_routes_counts_once_and_keeps_its_item(
    site, course, ada, connect
):
    send(site, connect("log"), clicks(5, 400, 86400))
    send(site, connect("hourly"), clicks(0, 2 * 86400, item=None, count=[3, 1]))
    activity = records(site, course).activity.select(pl.col("day").dt.day(), "item", "count")
    assert set(activity.rows()) == {(4, "p1", 2), (4, None, 1), (5, "p1", 1), (6, None, 1)}

    disconnect_source(site, course.id, "hourly")
    assert days(site, course) == {date(2026, 3, 4): 2, date(2026, 3, 5): 1}


def test_pages_stored_at_the_same_time_lose_nothing(site, course, ada, connect):
    pushed = connect("pushed")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: send(site, pushed, clicks(n, id=str(n))), range(8)))
    assert total(site, course) == 8


def test_a_day_is_whole_though_its_clicks_came_in_separate_pages(site, course, ada, connect):
    change(site, course, timezone="Pacific/Auckland")  # its 5 March spans two stored weeks
    send(site, connect("log"), clicks(0), clicks(13 * 3600), clicks(3600))
    assert days(site, course) == {date(2026, 3, 5): 3}


def test_changing_the_zone_recuts_the_days(site, course, ada, connect):
    send(site, connect("log"), clicks(-3 * 3600, 0))
    assert days(site, course) == {date(2026, 3, 4): 2}
    change(site, course, timezone="Pacific/Auckland")
    sync_course(site, course.id)
    assert days(site, course) == {date(2026, 3, 4): 1, date(2026, 3, 5): 1}


def test_text_is_stored_as_it_came(site, course, ada, connect):
    names = ['a "b", c\\N', "", "line\nbreak", "\\.", "日本語'); --"]
    source = connect("log")
    send(site, source, clicks(*range(5), item=names))
    send(site, source, pl.DataFrame({"item": names, "title": "x\0y"}), stream=Stream.ITEMS)
    work = pl.DataFrame({"assessment": names, "learner": "ada", "submitted_at": NOON})
    send(site, source, work, stream=Stream.SUBMISSIONS)
    stored = records(site, course)
    assert set(stored.activity["item"]) == set(stored.items["item"]) == set(names)
    assert set(stored.submissions["assessment"]) == set(names)
    with site.database.read() as session:
        events = load_events(session, course.id, [ada.person_id])
    assert events["item"].to_list() == names
    assert events["time"][0] == NOON


def test_a_stranger_counts_only_once_a_roster_calls_them_a_student(site, course, connect):
    send(site, connect("log"), clicks(0, learner="bo"), clicks(0, learner="teacher"))
    assert total(site, course) == 0
    people = [
        Member(lms_id="bo", role=Role.STUDENT),
        Member(lms_id="teacher", role=Role.INSTRUCTOR),
    ]
    connect("lms", roster=lambda: Roster(people))
    sync_course(site, course.id)
    assert total(site, course) == 1


def test_removing_a_person_removes_their_activity(site, course, ada, connect):
    send(site, connect("log"), clicks(0))
    with site.database.write() as session:
        session.execute(delete(Person))
        for table in (EventWeek, ActivityDay):
            assert session.scalar(select(func.count()).select_from(table)) == 0


def test_a_page_replaces_the_attempts_that_it_names_and_no_others(site, course, ada, connect):
    def hand_in(assessment, *times, **columns):
        rows = {"assessment": assessment, "learner": "ada", "submitted_at": times, **columns}
        send(site, lms, pl.DataFrame(rows), stream=Stream.SUBMISSIONS)

    lms, later = connect("lms"), NOON + timedelta(days=1)
    hand_in("essay", NOON)
    hand_in("quiz", NOON)
    hand_in("draft", NOON)
    hand_in("essay", NOON, later, score=[40, 70])
    hand_in("draft", None)
    assert records(site, course).submissions.select(
        "assessment", "submitted_at", "score"
    ).rows() == [
        ("essay", NOON, 40),
        ("essay", later, 70),
        ("quiz", NOON, None),
    ]


def test_names_from_a_log_never_overwrite_the_list_of_contents(site, course, connect):
    log, lms = connect("log"), connect("lms")
    for source, title in ((log, "From the log"), (lms, "Cells"), (log, "From the log")):
        rows = pl.DataFrame({"item": ["p1"], "title": title})
        send(site, source, rows, stream=Stream.ITEMS, whole=source is lms)
    assert records(site, course).items["title"].to_list() == ["Cells"]


def test_the_cursor_moves_only_over_stored_pages(site, course, ada, connect, monkeypatch):
    asked = []

    def events(cursor, window):
        asked.append(cursor)
        yield Page(clicks(0), {"after": 1}, covers=Period(window.start, NOON))
        yield Page(clicks(86400, item="unlucky"), {"after": 2}, covers=window)

    def full_disk(session, table, rows):
        if "unlucky" in rows["packed"].str.join().item():
            raise OSError("disk full")
        append(session, table, rows)

    connect("lms", events=events)
    monkeypatch.setattr("courselight.store.activity.days.append", full_disk)
    for _attempt in range(2):
        with pytest.raises(PassingError, match="unexpected"):
            sync_course(site, course.id)
    assert asked == [None, {"after": 1}]
    assert fresh(site, course).activity_until == NOON
    with site.database.read() as session:
        assert load_events(session, course.id, [ada.person_id]).height == 1


def test_an_earlier_start_is_backfilled_and_a_future_one_skips_nothing(site, course, connect):
    asked = []

    def events(cursor, window):
        asked.append((cursor, window))
        yield Page(cursor={"seen": True})

    connect("lms", events=events)
    change(site, course, starts_at=site.now() + timedelta(weeks=10))
    sync_course(site, course.id)
    change(site, course, starts_at=NOON)
    sync_course(site, course.id)
    assert asked == [
        (None, Period(site.now(), site.now())),
        (None, Period(NOON - timedelta(weeks=4), site.now())),
    ]


def test_a_failing_source_or_stream_harms_no_other(site, course, ada, connect):
    def refused(*_):
        raise LastingError("The token was revoked.")

    connect("dead", details=refused)
    connect("half", roster=refused, events=lambda _, window: [Page(clicks(0), covers=window)])
    with pytest.raises(LastingError, match="revoked"):
        sync_course(site, course.id)

    dead, half = fresh(site, course).sources
    assert (dead.error, dead.gives, dead.partial) == ("The token was revoked.", [], False)
    assert (half.gives, half.partial, half.succeeded_at) == ([Stream.EVENTS], True, None)
    assert total(site, course) == 1
    with site.database.read() as session:
        assert session.scalar(select(Job.course_id).filter_by(kind="analyse_course")) == course.id


def test_a_roster_with_a_gap_is_partial_and_lets_nobody_go(site, course, ada, connect):
    connect("lms", roster=lambda: Roster([Member(lms_id="bo")], gap="Only one section is shown."))
    sync_course(site, course.id)
    assert records(site, course).enrolments["left_at"].to_list() == [None]
    assert fresh(site, course).sources[0].partial


def test_a_source_that_lists_only_students_lets_no_teacher_go(site, course, ada, connect):
    teacher = enrol(site, course, Role.INSTRUCTOR)
    connect("warehouse", roster=lambda: Roster([Member(lms_id="bo", role=Role.STUDENT)]))
    sync_course(site, course.id)
    with site.database.read() as session:
        left = dict(session.execute(select(Membership.person_id, Membership.left_at)).all())
    assert (left[teacher.person_id], left[ada.person_id]) == (None, site.now())


def test_a_large_page_is_stored_in_portions_and_vouched_for_last(
    site, course, ada, connect, monkeypatch
):
    monkeypatch.setattr(portions, "_ROWS_AT_ONCE", 3)
    for name in ("bo", "cy"):
        enrol(site, course, lms_id=name)
    rows = pl.concat(clicks(0, 1, learner=name) for name in ("ada", "bo", "cy", "ada"))
    pages = list(portions.in_portions(Page(rows, covers=Period(BEGINNING, NOON), whole=True)))
    assert [bool(page.covers) for page in pages] == [False, False, True]
    receive(site, connect("upload"), Stream.EVENTS, pages)
    assert (total(site, course), fresh(site, course).activity_until) == (8, NOON)


def test_activity_is_known_only_where_a_source_vouches_for_it(site, course, ada, connect):
    send(site, connect("posts"), clicks(0))
    assert fresh(site, course).activity_until is None
    upload, day = connect("upload"), timedelta(days=1)
    send(site, upload, clicks(0), covers=Period(BEGINNING, NOON))
    send(site, upload, clicks(), covers=Period(NOON + day, NOON + 99 * day))
    now = fresh(site, course)
    assert (now.activity_from, now.activity_until) == (NOON + day, site.now())


def test_a_source_removed_in_mid_sync_leaves_nothing_behind(site, course, ada, connect):
    def events(cursor, window):
        disconnect_source(site, course.id, "lms")
        yield Page(clicks(0))

    connect("lms", events=events)
    with pytest.raises(PassingError, match="changed"):
        sync_course(site, course.id)
    assert total(site, course) == 0


def test_a_kind_that_applies_connects_itself(site, course, monkeypatch):
    kind = SourceKind(label="Site", open=lambda *_: Adapter(), applies=lambda *_: True)
    monkeypatch.setitem(known_kinds(), "site", kind)
    sync_course(site, course.id)
    sync_course(site, course.id)
    assert [source.label for source in fresh(site, course).sources] == ["Site"]


def test_a_source_with_wrong_settings_is_refused(site, course, tmp_path):
    with pytest.raises(InputError, match="folder"):
        connect_source(site, course.id, "bundle", {"folder": str(tmp_path / "no"), "course": "A"})


@pytest.fixture
def biology(site, clock, tmp_path):
    clock.now = datetime(2026, 9, 1, tzinfo=UTC)
    course = make_course(site, starts_at=None, ends_at=None, set_up_at=None)
    settings = {"folder": str(write_bundle(tmp_path / "bundle")), "course": "BIO"}
    connect_source(site, course.id, "bundle", settings)
    return course


def test_a_bundle_fills_in_the_course_and_a_corrected_one_replaces_it(site, biology, tmp_path):
    change(site, biology, holiday_weeks=["2026-03-30"])
    sync_course(site, biology.id)
    stored = records(site, biology).courses.row(0, named=True)
    assert (stored["timezone"], stored["series"]) == ("Europe/Madrid", "B")
    assert stored["holidays"] == [date(2026, 3, 30) + timedelta(days=day) for day in range(7)]
    assert days(site, biology)[date(2026, 2, 2)] == 3
    assert fresh(site, biology).sources[0].feeds[Stream.EVENTS].dropped == {"not enrolled": 1}

    write_bundle(tmp_path / "bundle", events="\n".join(TABLES["events"].splitlines()[:2]))
    sync_course(site, biology.id)
    assert days(site, biology) == {date(2026, 2, 2): 2}


@pytest.mark.parametrize("seen_to_the_end", [False, True])
def test_a_replayed_term_holds_nothing_from_later(site, biology, seen_to_the_end):
    if seen_to_the_end:
        sync_course(site, biology.id)
    change(site, biology, replayed_at=NOON)
    sync_course(site, biology.id)
    then = records(site, biology)
    assert then.enrolments.select("left_at", "outcome").rows() == [(None, None)] * 2
    assert then.activity["day"].max() == date(2026, 2, 17)
    assert then.submissions["score"].to_list() == [None, 40]
    assert then.submissions["released_at"].null_count() == 1
    assert then.assessments.height == 2
    assert fresh(site, biology).activity_until == NOON

    change(site, biology, replayed_at=None)
    sync_course(site, biology.id)
    assert records(site, biology).enrolments["outcome"].to_list() == ["pass", "withdrawn", "fail"]
    assert total(site, biology) == 11


def test_starting_a_replay_keeps_what_an_upload_gave_before_that_moment(site, course, ada, connect):
    send(site, connect("upload"), clicks(-9 * 86400, -60, 60), covers=Period(BEGINNING, site.now()))
    change(site, course, replayed_at=NOON)
    sync_course(site, course.id)
    assert (total(site, course), fresh(site, course).activity_until) == (2, NOON)


def test_a_large_class_is_rolled_up_as_its_bundle_would_be(site, course, connect):
    numbers = pl.int_range(3000, eager=True)
    events = pl.select(
        learner=(numbers % 251).cast(pl.String),
        time=NOON + pl.duration(seconds=numbers * 7919 % 900_000),
        item=(numbers % 3).cast(pl.String),
        kind=pl.lit("page"),
        count=numbers % 4 + 1,
    )
    members = [Member(lms_id=str(number), role=Role.STUDENT) for number in range(251)]
    pages = [Page(events.head(2000)), Page(events.tail(2000))]
    connect("lms", roster=lambda: Roster(members), events=lambda *_: pages)
    change(site, course, timezone="America/Denver")
    sync_course(site, course.id)
    stored = records(site, course)
    direct = daily_activity(events.with_columns(course=pl.lit(str(course.id))), stored.courses)
    assert sorted(stored.activity.drop("learner").rows()) == sorted(direct.drop("learner").rows())


def test_a_sync_that_was_queued_reads_nothing_once_its_platform_is_off(site, tmp_path):
    course = connected_course(site, write_class(tmp_path / "class"))
    set_enabled(site, rows(site, Platform)[0].id, enabled=False)
    sync_course(site, course.id)
    assert not rows(site, Membership, course_id=course.id)
