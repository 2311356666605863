from datetime import date, timedelta

import polars as pl
import pytest
from sqlalchemy import delete, select, update

from courselight.adapters.interface import Page
from courselight.analytics.warnings.model import load_base_model
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.sources import connect_source, disconnect_source
from courselight.services.sync.pages import receive
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.warnings import LISTED, Band
from tests.support.factories import enrol, make_course, make_deployment, stored
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.site import sqlite_only
from tests.support.warnings import (
    QUIET,
    START,
    analysed_course,
    connected_course,
    predictions,
    write_class,
)


@pytest.fixture(autouse=True)
def _in_the_sixth_week(clock):
    clock.now = START + timedelta(days=38)


@pytest.fixture
def folder(tmp_path):
    return write_class(tmp_path / "bundle")


def verdicts(site, course):
    return [(row.week, row.as_of, row.risk, row.reasons) for row in predictions(site, course)]


def refresh(site, course):
    queue_job(site, "sync_course", course_id=course.id)
    assert "analyse_course" in run_due_jobs(site)


def test_a_sync_leads_to_predictions_that_name_their_model_and_data_date(site, folder):
    course = analysed_course(site, folder)
    rows, (quiet,) = predictions(site, course), predictions(site, course, QUIET)
    assert len(rows) == 12
    assert {(row.model, row.as_of, row.week) for row in rows} == {
        (load_base_model().name, START + timedelta(days=37, hours=12), date(2026, 3, 9))
    }
    assert [row.person_id for row in rows if row.band in LISTED] == [quiet.person_id]
    assert {"inactive", "missing_work"} <= {reason["code"] for reason in quiet.reasons}


def test_running_again_on_data_gone_stale_changes_nothing(site, folder, clock):
    course = analysed_course(site, folder)
    before = verdicts(site, course)
    clock.advance(weeks=3)
    refresh(site, course)
    assert verdicts(site, course) == before


def test_each_week_keeps_its_last_prediction(site, folder, clock):
    course = analysed_course(site, folder)
    for days in (40, 45):
        clock.now = START + timedelta(days=days)
        write_class(folder, days=days)
        refresh(site, course)
    assert [(row.as_of - START).days for row in predictions(site, course, QUIET)] == [39, 44]


@sqlite_only
def test_predictions_stop_at_the_end_of_the_course(site, folder):
    course = analysed_course(site, folder, ends_at=START + timedelta(days=30))
    assert {row.as_of for row in predictions(site, course)} == {course.ends_at}


@sqlite_only
def test_work_is_not_missing_while_submissions_cannot_be_read(site, folder):
    (folder / "submissions.parquet").write_text("damaged")
    course = connected_course(site, folder)
    run_due_jobs(site, tolerate_failures=True)
    (quiet,) = predictions(site, course, QUIET)
    assert quiet.band is Band.HIGH
    assert "missing_work" not in {reason["code"] for reason in quiet.reasons}


@sqlite_only
def test_nothing_is_predicted_where_warnings_are_off(site, folder):
    assert not predictions(site, analysed_course(site, folder, features_off=["warnings"]))


def reanalysed(site, course):
    queue_job(site, "analyse_course", course_id=course.id)
    run_due_jobs(site)
    (quiet,) = predictions(site, course, QUIET)
    return {reason["code"]: reason["facts"] for reason in quiet.reasons}


def test_without_clicks_the_rosters_last_access_tells_who_stopped_coming(site, folder):
    (folder / "events.parquet").unlink()
    course = analysed_course(site, folder)
    with site.database.write() as session:
        quiet = Membership.person_id.in_(select(Person.id).filter_by(lms_id=QUIET))
        session.execute(update(Membership).values(last_access_at=site.now()))
        session.execute(
            update(Membership).where(quiet).values(last_access_at=START + timedelta(days=8))
        )

    assert reanalysed(site, course)["inactive"] == {"days": 30}


def test_an_earlier_run_that_was_not_passed_is_given_as_a_reason(site, folder):
    deployment, year = make_deployment(site), timedelta(days=365)
    course = analysed_course(site, folder, deployment=deployment, series="BIO")
    (quiet,) = predictions(site, course, QUIET)
    for series, expected in (("CHEM", False), ("BIO", True)):
        dates = {"starts_at": START - year, "ends_at": START - year / 2}
        earlier = make_course(site, deployment, series=series, **dates)
        key = {"course_id": earlier.id, "person_id": quiet.person_id}
        stored(site, Membership(**key, role=Role.STUDENT, outcome="fail"))

        assert ("repeating" in reanalysed(site, course)) is expected


def test_predictions_go_with_their_person_and_with_the_last_source(site, folder):
    course = analysed_course(site, folder)
    with site.database.write() as session:
        session.execute(delete(Person).filter_by(lms_id=QUIET))
    assert len(verdicts(site, course)) == 11
    disconnect_source(site, course.id, "bundle")
    run_due_jobs(site)
    assert not verdicts(site, course)


@sqlite_only
@pytest.mark.parametrize(("days_known", "reasons"), [(4, ["too_little_data"]), (12, ["inactive"])])
def test_time_before_the_first_known_click_is_not_read_as_absence(site, days_known, reasons):
    course, since = make_course(site), site.now() - timedelta(days=days_known)
    students = [enrol(site, course, lms_id=str(number)) for number in range(8)]
    clicks = [
        {"learner": str(number), "time": since + timedelta(days=day, hours=12)}
        for number in range(1, len(students))
        for day in range(days_known)
    ]
    page = Page(pl.DataFrame(clicks), covers=Period(since, site.now()))
    receive(site, connect_source(site, course.id, "moodle_logs", {}), Stream.EVENTS, [page])
    run_due_jobs(site)
    (unseen,) = predictions(site, course, "0")
    assert [reason["code"] for reason in unseen.reasons] == reasons
    assert unseen.reasons[0]["facts"].get("days", 0) <= days_known + 1
    assert (unseen.band in LISTED) == (reasons == ["inactive"])
