from datetime import UTC, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
import pytest
from sqlalchemy import select

from courselight.adapters.bundle import archive
from courselight.adapters.bundle.tables import read_records
from courselight.errors import InputError
from courselight.services.history.bundle_import import import_archive, import_bundle
from courselight.services.history.finished import finished_course_ids
from courselight.services.history.removal import remove_from_history
from courselight.services.sources import SourceKind, known_kinds
from courselight.services.sync.course import sync_course
from courselight.services.sync.schedule import queue_due_syncs
from courselight.store.audit_groups import load_audit_groups
from courselight.store.records import load_records
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course, Person
from tests.support.bundles import TABLES, write_bundle
from tests.support.factories import enrol, make_course, make_deployment
from tests.support.jobs import run_due_jobs, stored_jobs
from tests.support.site import sqlite_only

GROUPS = "course,learner,attribute,value\nBIO,007,age,under 25\nBIO,9,age,25 or over\n"


@pytest.fixture
def deployment(site, clock):
    clock.now = datetime(2026, 6, 5, tzinfo=UTC)
    return make_deployment(site)


@pytest.fixture
def load(site, deployment, tmp_path):
    def load(**tables):
        folder = write_bundle(tmp_path / "bundle", **tables)
        return import_bundle(site, deployment.platform_id, folder, print)

    return load


@pytest.fixture
def load_zip(site, deployment, tmp_path):
    def load_zip(files):
        with ZipFile(tmp_path / "upload", "w", ZIP_DEFLATED) as zipped:
            for name, text in files.items():
                zipped.writestr(name, text)
        return import_archive(site, deployment.platform_id, tmp_path / "upload", "a.zip", print)

    return load_zip


def history(site, deployment):
    with site.database.read() as session:
        return load_records(session, finished_course_ids(session, deployment.platform_id))


def every(site, column):
    with site.database.read() as session:
        return sorted(session.scalars(select(column)))


def clicks(records):
    return sorted(records.activity.select("day", "item", "count").fill_null("").rows())


def test_history_holds_what_the_bundle_does_however_often_it_is_imported(
    site, deployment, load, tmp_path
):
    load(groups=GROUPS)
    imported = load(groups=GROUPS)
    stored, given = history(site, deployment), read_records(tmp_path / "bundle")
    assert (imported.courses, imported.enrolments, stored.courses.height) == (2, 4, 2)
    assert clicks(stored) == clicks(given)
    for table, columns in [("enrolments", ["outcome", "left_at"]), ("submissions", ["score"])]:
        ours, theirs = (
            getattr(one, table).select(columns).sort(columns) for one in (stored, given)
        )
        assert ours.equals(theirs)
    with site.database.read() as session:
        groups = load_audit_groups(session, every(site, Course.id))
    outcomes = groups.join(stored.enrolments, ["course", "learner"]).select("value", "outcome")
    assert dict(outcomes.rows()) == {"under 25": "pass", "25 or over": "fail"}


def test_a_corrected_bundle_replaces_its_courses_and_another_term_adds_some(site, deployment, load):
    load()
    first = every(site, Course.id)
    load(enrolments=TABLES["enrolments"].replace("BIO,9,Cy Reed,2026-03-14 08:00,,fail\n", ""))
    assert every(site, Course.id) == first
    assert "fail" not in history(site, deployment).enrolments["outcome"]
    load(**{name: text.replace("2026", "2025") for name, text in TABLES.items()})
    assert history(site, deployment).courses.height == 4


def test_its_ids_never_meet_those_of_the_lms(site, deployment, load):
    live = make_course(site, deployment, context_id="BIO", lms_id="BIO", title="Live")
    enrol(site, live, lms_id="8", name="Real student")
    load()
    assert every(site, Course.title) == ["Art", "Biology", "Live"]
    for course_id in history(site, deployment).courses["course"]:
        remove_from_history(site, int(course_id))
    run_due_jobs(site, only=["delete_closed_course"])
    assert (every(site, Course.title), every(site, Person.name)) == (["Live"], ["Real student"])


@sqlite_only
def test_it_is_never_refreshed_analysed_or_asked_of_the_lms(site, load, monkeypatch):
    monkeypatch.setitem(known_kinds(), "lms", SourceKind(label="LMS", applies=lambda *_: True))
    load()
    queue_due_syncs(site)
    sync_course(site, every(site, Course.id)[0])
    assert not {"sync_course", "analyse_course"} & {job.kind for job in stored_jobs(site)}
    assert set(every(site, Source.kind)) == {"imported_bundle"}


@sqlite_only
def test_a_fault_in_the_last_table_changes_nothing(site, deployment, load):
    load()
    before = clicks(history(site, deployment))
    with pytest.raises(InputError, match=r"groups\.csv, row 4"):
        load(events="course,learner,time\n", groups=GROUPS + "BIO,8,age,\n")
    assert clicks(history(site, deployment)) == before


@sqlite_only
def test_courses_that_are_not_finished_are_left_out_with_the_reason(load, clock):
    no_outcome = TABLES["enrolments"].replace("10:30,,pass", "10:30,,")
    assert load(enrolments=no_outcome).skipped == {"nobody has the outcome pass or fail": 1}
    clock.advance(weeks=-4)
    with pytest.raises(InputError, match=r"no finished course.*not over yet: 2"):
        load()


@sqlite_only
def test_missing_dates_are_taken_from_what_students_did(site, deployment, load):
    assert load(courses="course\nBIO\nART\n").skipped == {"no dates": 1}
    assert history(site, deployment).courses.select(pl.col("start", "end").dt.month()).row(0) == (
        2,
        5,
    )


@sqlite_only
def test_a_zip_may_hold_a_folder_and_other_files(load_zip):
    files = {f"Spring\\{name.title()}.csv": text for name, text in TABLES.items()}
    assert load_zip(files | {"__MACOSX/._courses.csv": "\0", "notes.txt": ""}).courses == 2


@sqlite_only
@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"old/courses.csv": ""}, "a.zip holds courses.csv twice"),
        ({"groups.csv": " " * (2 << 20)}, "a.zip unpacks to more than 1 MB"),
        ({"groups.csv": "course\nBIO\n"}, '^a.zip/groups.csv has no column "learner"'),
        ({"groups.parquet": "text"}, "Cannot read a.zip/groups.parquet"),
    ],
    ids=["twice", "too large", "bad table", "not Parquet"],
)
def test_a_bad_zip_is_refused_with_the_cause(site, load_zip, monkeypatch, more, message):
    monkeypatch.setattr(archive, "LARGEST_UNPACKED", 1 << 20)
    with pytest.raises(InputError, match=message):
        load_zip({f"{name}.csv": text for name, text in TABLES.items()} | more)
    assert every(site, Course.id) == []
    assert list((site.settings.data_dir / "being-read").iterdir()) == []
