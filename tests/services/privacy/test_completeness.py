"""No table is forgotten by erasure, opting out or an export."""

from io import BytesIO
from pathlib import Path

import pytest
from sqlalchemy import func, select

from courselight.roles import Role
from courselight.services.history.bundle_import import import_bundle
from courselight.services.privacy import holdings
from courselight.services.privacy.disclosure import WHOLLY_HELD_BACK, Disclosure
from courselight.services.privacy.erasure import erase_course, erase_person
from courselight.services.privacy.exports import export_course, export_person
from courselight.services.privacy.holdings import MACHINERY, holdings_of_person, named_by_lms_id
from courselight.services.privacy.opting import opt_out
from courselight.services.privacy.withdrawal import ONLY_FOR_ANALYSIS
from courselight.services.recommendations import administration
from courselight.services.sources import start_over
from courselight.store.migrate import declared_schema
from courselight.store.ownership import of_course, of_people
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Person
from courselight.store.tables.history import Origin, PastCourse
from courselight.store.tables.insights import ClassReport
from courselight.store.tables.knowledge import PathFlag
from courselight.store.tables.warnings import Prediction
from courselight.web.app import create_app
from tests.support.clients import admin_client, client_of
from tests.support.factories import enrol, rows, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.privacy import ADMIN, files_of, pattern_of, tables_naming, tables_of
from tests.support.tour import simulated
from tests.support.tour.walking import walk

TABLES = declared_schema().tables
# A new table that no person owns goes here only once it is sure to name nobody, or is erased too.
NAME_NO_STUDENT = {
    *("platforms", "deployments", "tool_keys", "service_tokens", "used_nonces", "invitations"),
    *("admins", "admin_sessions", "sign_in_attempts", "disabled_features", "periodic_jobs"),
    *("moodle_tokens", "moodle_databases", "canvas_sites", "erasures", "erased_ids", "jobs"),
    *("courses", "course_syncs", "sources", "items", "assessments", "past_courses", "job_pauses"),
    *("past_listings", "ended_courses", "catalogues", "listings", "course_links", "grade_columns"),
    *("topics", "questions", "question_versions", "images", "quizzes", "exam_dates"),
    *("practice_options", "indexed_questions", "question_features", "checked_versions"),
    *("question_arrivals", "question_tallies", "memory_fits", "style_runs", "style_selections"),
    *("concept_edits", "link_edits", "run_profiles", "course_maps", "class_weeks", "audiences"),
    *("warning_models", "warning_model_files", "warning_model_choices"),
    *("retention_periods", "deletion_notices", "kept_courses"),
    *("secret_marks", "pulses", "request_counts"),
}
ERASED_BY_HAND = {"class_reports", "feeds", "uploads", "upload_chunks", "looks"}
# What an opted-out student needs in order to practise, sit quizzes and be graded, or said or chose.
KEPT_ON_OPTING_OUT = {
    *("people", "memberships", "opt_outs", "launch_sessions", "audience_members"),
    *("practice_sessions", "practice_steps", "answers", "question_flags", "memories"),
    *("learner_tallies", "topic_tallies", "knowledge_histories", "daily_times"),
    *("importance_ratings", "reminder_subscriptions", "competitors", "outgoing_messages"),
    *("quiz_attempts", "quiz_attempt_questions", "quiz_extensions", "scores", "follow_ups"),
    *("reactions", "stated_interests", "list_preferences", "canvas_tokens", "canvas_turns"),
}
OF_PEOPLE = {name for name, table in TABLES.items() if of_people(table, [1]) is not None}
BY_LMS_ID = set(named_by_lms_id(Person(deployment_id=1, lms_id="1")))


@pytest.fixture
def student(tour):
    return rows(tour.site, Person, id=tour.cast.members["student"].person_id)[0]


def counts(site, which):
    with site.database.read() as session:
        totals = {
            name: session.scalar(select(func.count()).select_from(table).where(condition))
            for name, table in TABLES.items()
            if (condition := which(table)) is not None
        }
    return {name: total for name, total in totals.items() if total}


def test_every_table_is_reached_by_erasure_or_known_to_name_no_student():
    assert set(TABLES) - OF_PEOPLE - BY_LMS_ID - ERASED_BY_HAND - NAME_NO_STUDENT == set()


@pytest.mark.parametrize("column", ["person_id", "course_id"])
def test_a_row_that_names_its_owner_goes_with_them(column):
    def cascades(table):
        keys = [key for key in table.c[column].foreign_keys if key.ondelete == "CASCADE"]
        return bool(keys) or (table.name, column) == ("question_features", "course_id")

    assert [name for name, one in TABLES.items() if column in one.c and not cascades(one)] == []


def test_opting_out_has_decided_on_every_table_of_a_person():
    assert {table.__tablename__ for table in ONLY_FOR_ANALYSIS} == OF_PEOPLE - KEPT_ON_OPTING_OUT


def test_a_students_own_view_has_decided_on_every_table_of_a_person(tour, student):
    viewer = viewer_of(tour.site, tour.cast.members["student"])
    with tour.site.database.read() as session:
        decided = set(Disclosure(tour.site, session, viewer).rules) | WHOLLY_HELD_BACK
    held = {one.table.name for one in holdings_of_person([student])}
    assert decided == held == (OF_PEOPLE | BY_LMS_ID) - MACHINERY


def test_an_erased_person_is_nowhere_and_nothing_brings_them_back(tour, full_site, student):
    site, course = full_site, tour.cast.course
    words = student.name, student.lms_id, student.email
    assert {"people", "rankings", "listed_enrolments"} <= tables_naming(site, *words)
    everyone = {person.id for person in rows(site, Person)}
    assert len(twins := rows(site, Person, lms_id=f"bundle:{student.lms_id}")) == 1

    erase_person(site, student.id, ADMIN)

    assert {person.id for person in rows(site, Person)} == everyone - {student.id, twins[0].id}
    assert counts(site, lambda table: of_people(table, [student.id, twins[0].id])) == {}
    assert tables_naming(site, *words) == set()
    files = Path(site.database.engine.url.database).parent.glob("courselight.db*")
    assert not any(pattern_of(*words).search(file.read_bytes()) for file in files)

    with site.database.write() as session:
        for source in session.scalars(select(Source).filter_by(course_id=course.id)).all():
            start_over(session, source)
    queue_job(site, "sync_course", course_id=course.id)
    catalogue = simulated.catalogue(site.now(), str, course.lms_id, [student.lms_id])
    administration.upload_bundle(site, course.deployment_id, "again.zip", catalogue)
    finished = tour.site.settings.data_dir / "finished"
    assert import_bundle(site, tour.cast.lms.platform.id, finished, lambda *_: None).courses
    assert run_due_jobs(site, only=["sync_course", "read_uploaded_catalogue"])
    assert tables_naming(site, *words) == set()


def test_an_erased_course_is_nowhere(tour, full_site):
    site, course = full_site, tour.cast.course
    words = "Student 1", "Instructor", "Topic 1", "Item 1", "Correction", "Listing 0", "Concept"
    assert {"people", "topics", "items", "listings"} <= tables_naming(site, *words)

    erase_course(site, course.id, ADMIN)

    assert counts(site, lambda table: of_course(table, course.id)) == {}
    assert tables_naming(site, *words) == {"items"}  # the past term has an "Item 1" of its own
    catalogue = simulated.catalogue(site.now(), str, course.lms_id, ["student-1"])
    administration.upload_bundle(site, course.deployment_id, "again.zip", catalogue)
    assert run_due_jobs(site, only=["read_uploaded_catalogue"])
    assert tables_naming(site, "Listing 0") == set()


def test_opting_out_leaves_only_what_practice_and_grades_need(tour, full_site, student):
    def theirs(table):
        return named_by_lms_id(student).get(table.name, of_people(table, [student.id]))

    before = counts(full_site, theirs)
    opt_out(full_site, viewer_of(full_site, tour.cast.members["student"]))
    run_due_jobs(full_site, only=["report_knowledge", "analyse_course", "rank_courses"])

    kept = {name: total for name, total in before.items() if name in KEPT_ON_OPTING_OUT}
    assert len(before) - len(kept) >= 7
    assert counts(full_site, theirs) == kept | {"opt_outs": 1}
    reports = rows(full_site, ClassReport)
    assert reports
    assert not any(student.id in report.person_ids for report in reports)


def test_pages_open_after_all_that_they_rest_on_has_gone_and_before_any_job(tour, full_site):
    site, members = full_site, tour.cast.members
    flagged = rows(site, Prediction, course_id=tour.cast.course.id)[-1].person_id
    flag = PathFlag(course_id=tour.cast.course.id, person_id=flagged, on_track=False)
    flag.intervals = [[0, 1], [0, 1]]
    with site.database.write() as session:
        session.merge(flag)
    administration.upload_bundle(site, tour.cast.course.deployment_id, "unread.zip", BytesIO(b"?"))
    opt_out(site, viewer_of(site, members["student"]))
    erase_person(site, members["instructor"].person_id, ADMIN)
    for past in rows(site, PastCourse, origin=Origin.BUNDLE):
        erase_course(site, past.course_id, ADMIN)
    assert rows(site, PathFlag) == []

    app = create_app(site)
    app.testing = True
    teacher, home = enrol(site, tour.cast.course, Role.INSTRUCTOR), [f"{tour.cast.home}/"]
    stops = [
        *walk(app, client_of(app, teacher), "instructor", home),
        *walk(app, client_of(app, members["student"]), "student", home),
        *walk(app, admin_client(app), "admin", ["/admin/"]),
    ]
    assert [stop for stop in stops if stop.status >= 400] == []


def test_exports_have_every_row_and_no_secret(tour, full_site, student, monkeypatch):
    monkeypatch.setattr(holdings, "_ROWS_AT_ONCE", 40)
    site, course = full_site, tour.cast.course
    packed = {"event_weeks", "activity_days", "rankings"}
    for which, chunks in (
        (lambda table: of_people(table, [student.id]), export_person(site, student.id, "root")),
        (lambda table: of_course(table, course.id), export_course(site, course.id, "root")),
    ):
        stored, exported = counts(site, which), tables_of(files_of(chunks))
        for name in stored.keys() - MACHINERY:
            found = len(exported[name])
            assert found >= stored[name] if name in packed else found == stored[name], name
        columns = {column for table in exported.values() for column in table[0]}
        assert not columns & {"sealed_text", "token_hash", "seed", "packed"}
