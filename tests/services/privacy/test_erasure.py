import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest
from sqlalchemy import text

from courselight.records.members import Member
from courselight.roles import Role
from courselight.services.canvas import settings
from courselight.services.courses.locking import lock_course
from courselight.services.courses.roster import apply_roster
from courselight.services.history import catalogue
from courselight.services.privacy import course_deletion
from courselight.services.privacy.bars import Bars, hold_arrivals
from courselight.services.privacy.erasure import (
    erase_course,
    erase_person,
    lift_erasure,
    order_course_erasure,
)
from courselight.services.privacy.exports import export_person
from courselight.services.privacy.finding import find
from courselight.services.privacy.opting import opt_in, opt_out
from courselight.services.recommendations import administration, ranking
from courselight.services.uploads.activity import upload_activity
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.canvas import CanvasEvent
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.history import EndedCourse
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.privacy import ErasedId, OptOut
from courselight.store.tables.recommendations import (
    ListedEnrolment,
    Listing,
    Ranking,
    StatedInterest,
)
from tests.support import moodle
from tests.support.canvas import UUID, canvas, sync  # noqa: F401
from tests.support.clients import client_of, text_of
from tests.support.factories import enrol, make_course, member, rows, stored, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.lms import student, teacher
from tests.support.moodle_logs import view, write_log
from tests.support.privacy import ADMIN, tables_naming
from tests.support.recommendations import work, zipped
from tests.support.site import sqlite_only


def person(site, lms_id):
    return rows(site, Person, lms_id=lms_id)[0]


def test_no_roster_brings_them_back_but_their_own_launch_starts_afresh(site, lms, client, tool_url):
    lms.members = [{"user_id": "t1", "roles": ["Instructor"]}]
    lms.members += [{"user_id": "s1", "roles": ["Learner"], "name": "Ada Quill"}]
    lms.launch(client, teacher() | lms.services())
    run_due_jobs(site, only=["read_roster"])

    def read_roster():
        queue_job(site, "read_roster", course_id=rows(site, Course)[0].id)
        run_due_jobs(site, only=["read_roster"])

    erase_person(site, member(site, "s1").person_id, ADMIN)
    read_roster()
    assert tables_naming(site, "Ada Quill") == set()
    assert not rows(site, Person, subject="s1")

    assert lms.launch(client, student()).status_code == 200
    read_roster()
    again = member(site, "s1")
    assert (again.left_at, again.role) == (None, Role.STUDENT)
    assert rows(site, OptOut, person_id=again.person_id)
    opt_in(site, viewer_of(site, again))
    assert rows(site, OptOut) == rows(site, ErasedId) == []


def test_an_erased_course_refuses_launches_until_an_admin_lifts_that(site, lms, client):
    lms.launch(client, teacher())
    number = erase_course(site, rows(site, Course)[0].id, ADMIN)

    refused = lms.launch(client, teacher())
    assert refused.status_code == 403
    assert f"erasure {number}" in text_of(refused)
    assert rows(site, Course) == rows(site, Person) == []

    lift_erasure(site, number)
    assert lms.launch(client, teacher()).status_code == 200


def test_a_course_that_waits_to_be_deleted_is_shut_and_silent(app, site, lms, client, monkeypatch):
    monkeypatch.setattr(course_deletion, "_PORTION", 2)
    lms.launch(client, teacher())
    [course] = rows(site, Course)
    ada, *_others = (client_of(app, enrol(site, course)) for _ in range(3))
    stored(site, GradeColumn(course_id=course.id, target="practice", label="P", url="https://x/1"))
    assert ada.get(f"/courses/{course.id}/my-data").status_code == 200

    number = order_course_erasure(site, course.id, ADMIN)
    assert ada.get(f"/courses/{course.id}/my-data").status_code == 401
    assert lms.launch(client, teacher()).status_code == 403
    assert rows(site, GradeColumn) == []

    lift_erasure(site, number)
    assert lms.launch(client, teacher()).status_code == 200
    run_due_jobs(site, only=["delete_closed_course"])
    [(fresh,), (returned,), (_teacher,)] = (rows(site, one) for one in (Course, Membership, Person))
    assert returned.course_id == fresh.id != course.id


def test_a_record_that_a_search_gave_goes_unless_the_log_names_it(site):
    student = enrol(site, course := make_course(site), lms_id="ana")
    administration.upload_bundle(site, course.deployment_id, "catalogue.zip", zipped())
    run_due_jobs(site, only=["read_uploaded_catalogue"])
    [(_found, _)], [(exported, _)] = (find(site, f"other-{n}", ADMIN).people for n in (1, 2))
    list(export_person(site, exported.id, ADMIN))
    queue_job(site, "apply_retention")
    run_due_jobs(site, only=["apply_retention"])
    assert {one.id for one in rows(site, Person)} == {student.person_id, exported.id}


@sqlite_only
def test_canvas_brings_back_neither_by_sync_live_event_nor_past_term(app, site, canvas, clock):  # noqa: F811
    canvas.install(admin_token=True)
    settings.set_live_events(site, canvas.platform_id, UUID, f"{canvas.url}/jwks")

    def click(*users):
        for user in users:
            event = canvas.signed(canvas.event(user, clock.now))
            app.test_client().post(f"/canvas/events/{canvas.platform_id}", data=event)
        return {event.user_id for event in rows(site, CanvasEvent)}

    sync(canvas)
    assert click("11", "12", "13") == {"11", "12", "13"}
    erase_person(site, person(site, "11").id, ADMIN)
    opt_out(site, viewer_of(site, rows(site, Membership, person_id=person(site, "12").id)[0]))
    assert click("11", "12") == {"13"}
    sync(canvas)
    assert not rows(site, Person, lms_id="11")
    assert not rows(site, ActivityDay, person_id=person(site, "12").id)

    canvas.term["end_at"] = canvas.ago(days=1)
    catalogue.list_ended_courses(site, canvas.deployment.id)
    assert rows(site, EndedCourse)
    erase_course(site, canvas.ours.id, ADMIN)
    catalogue.list_ended_courses(site, canvas.deployment.id)
    assert rows(site, EndedCourse) == []


@sqlite_only
def test_an_unread_file_is_deleted_and_a_later_one_leaves_them_out(site, tmp_path):
    course = make_course(site, starts_at=None, ends_at=None)
    uploader = viewer_of(site, enrol(site, course, Role.INSTRUCTOR))
    ada, other = (enrol(site, course, lms_id=lms_id) for lms_id in ("5", "6"))
    clicks = [view("2024-10-14 09:30:05"), view("2024-10-14 09:29:05", 6, "Bo Reed")]
    log = write_log(tmp_path / "log.csv", clicks).read_bytes()
    upload_activity(site, uploader, "log.csv", BytesIO(log), "UTC")
    assert tables_naming(site, "Ada Quill") == {"upload_chunks"}

    erase_person(site, ada.person_id, ADMIN)
    assert tables_naming(site, "Ada Quill") == set()

    upload_activity(site, uploader, "log.csv", BytesIO(log), "UTC")
    run_due_jobs(site, only=["read_activity_upload"])
    assert {day.person_id for day in rows(site, ActivityDay)} == {other.person_id}
    assert tables_naming(site, "Ada Quill") == set()


@sqlite_only
def test_the_lms_catalogue_brings_back_neither(site, serve, clock):
    course = moodle.connected_course(site, moodle.served(serve))

    def read_catalogue():
        clock.advance(days=1)
        administration.use_lms(site, course.deployment_id)
        work(site)
        return {one.learner for one in rows(site, ListedEnrolment)}

    everyone = read_catalogue()
    [(unmet, _platform)] = find(site, "5", "root").people
    erase_person(site, unmet.id, ADMIN)
    assert read_catalogue() == everyone - {"5"}
    erase_course(site, course.id, ADMIN)
    assert (read_catalogue(), rows(site, Listing)) == (set(), [])


@sqlite_only
def test_a_ranking_already_being_made_leaves_them_out(site, monkeypatch):
    course = make_course(site)
    ana, train = enrol(site, course, lms_id="ana"), ranking.train

    def erasing_meanwhile(*arguments):
        erase_person(site, ana.person_id, ADMIN)
        return train(*arguments)

    monkeypatch.setattr(ranking, "train", erasing_meanwhile)
    administration.upload_bundle(site, course.deployment_id, "catalogue.zip", zipped())
    run_due_jobs(site, only=["read_uploaded_catalogue"])
    ranking.rank_courses(site, course.deployment_id)
    assert {one.learner for one in rows(site, Ranking)} == {f"other-{n}" for n in range(6)}


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_an_erasure_waits_for_a_roster_being_stored_in_another_course(site):
    first = make_course(site)
    second = make_course(site, rows(site, Deployment)[0])
    ada = enrol(site, first, lms_id="5")
    with ThreadPoolExecutor() as pool:
        with site.database.write() as session:
            Bars(site, session, second.deployment_id)  # as a roster does before it finds anyone
            erasing = pool.submit(erase_person, site, ada.person_id, ADMIN)
            assert wait([erasing], timeout=0.3).not_done
            apply_roster(site, session, second, [Member(lms_id="5")], complete=True, now=site.now())
        erasing.result()
    assert rows(site, Person) == rows(site, Membership) == []


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_first_launch_waits_for_an_opt_out_in_its_course(site, lms, client, clock):
    lms.launch(client, student())
    [course] = rows(site, Course)
    clock.advance(hours=2)  # so that the next launch changes the course
    with ThreadPoolExecutor() as pool:
        with site.database.write() as session:
            lock_course(session, course.id)  # as an opt-out begins
            launching = pool.submit(lms.launch, client, student("s2"))
            waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted")
            while not (session.scalar(waiting) or launching.done()):
                wait([launching], timeout=0.02)
            hold_arrivals(session, lms.platform.id)
        assert launching.result().status_code == 200


@sqlite_only
def test_someone_who_opted_out_keeps_only_their_ids_when_their_last_course_goes(site):
    ada = enrol(site, make_course(site), name="Ada Quill")
    stored(site, StatedInterest(person_id=ada.person_id, category="Astronomy"))
    opt_out(site, viewer_of(site, ada))
    erase_course(site, ada.course_id, ADMIN)
    assert tables_naming(site, "Ada Quill", "Astronomy") == set()
    assert rows(site, OptOut, person_id=ada.person_id)


@sqlite_only
def test_a_log_that_a_long_reader_holds_is_emptied_by_a_job(site):
    ada = enrol(site, make_course(site), name="Ada Quill")
    file = Path(site.database.engine.url.database)

    def on_disk():
        return any(b"Ada Quill" in one.read_bytes() for one in file.parent.glob(f"{file.name}*"))

    with closing(sqlite3.connect(file, isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM people").fetchall()
        erase_person(site, ada.person_id, ADMIN)
    assert run_due_jobs(site, only=["finish_erasure"])
    assert not on_disk()
