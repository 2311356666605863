"""Storing a bundle's finished courses as history. Loads Polars, so pages keep away from it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import polars as pl
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.adapters.interface import Page, Roster
from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.records.members import Member
from courselight.records.periods import BEGINNING, Period
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.history.bundle_terms import BundleCourse, finished_courses
from courselight.services.history.removal import remove_members
from courselight.services.jobs.attempts import report_progress
from courselight.services.privacy.bars import Bars, Ids
from courselight.services.site import Site
from courselight.services.sources import ensure_source
from courselight.services.sync.pages import by_person, receive, store_roster
from courselight.services.sync.portions import in_portions
from courselight.services.uploads.bundles import unpacked_bundle
from courselight.services.uploads.reading import read_upload
from courselight.store.frames import append
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course
from courselight.store.tables.history import BUNDLE_PREFIX, AuditGroup, Origin, PastCourse
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.uploads import Upload

Progress = Callable[[float, str], object]


@dataclass(frozen=True)
class Imported:
    courses: int
    enrolments: int
    skipped: dict[str, int]  # courses, by reason


def import_uploaded_bundle(site: Site, upload_id: int) -> None:
    def read(upload: Upload, path: Path) -> dict[str, Any]:
        assert upload.platform_id is not None
        return asdict(import_archive(site, upload.platform_id, path, upload.name, report_progress))

    read_upload(site, upload_id, read)


def import_archive(
    site: Site, platform_id: int, archive: Path, name: str, progress: Progress
) -> Imported:
    """Messages call the zip file `name`."""
    with unpacked_bundle(site, archive, name) as folder:
        return import_bundle(site, platform_id, folder, progress)


def import_bundle(site: Site, platform_id: int, folder: Path, progress: Progress) -> Imported:
    """Bad input stores nothing. A course that was imported before is replaced."""
    deployment_id = _deployment_id(site, platform_id)
    progress(0.05, _("Checking the bundle"))
    courses, skipped = finished_courses(folder, site.now())
    stored = []
    for done, course in enumerate(courses):
        progress(0.2 + 0.8 * done / len(courses), _("Storing %s") % course.title)
        if erasure := _store(site, deployment_id, course):
            reason = _("erased, under number %d") % erasure
            skipped[reason] = skipped.get(reason, 0) + 1
        else:
            stored.append(course)
    enrolments = sum(course.tables["enrolments"].height for course in stored)
    return Imported(len(stored), enrolments, skipped)


def _deployment_id(site: Site, platform_id: int) -> int:
    """The one that has earlier imports, so that they are found again."""
    imports = select(Course.id).join(PastCourse).filter_by(origin=Origin.BUNDLE)
    has_imports = imports.where(Course.deployment_id == Deployment.id).exists()
    deployments = select(Deployment.id).filter_by(platform_id=platform_id)
    with site.database.read() as session:
        found = session.scalar(
            deployments.order_by(has_imports.desc(), Deployment.approved.desc(), Deployment.id)
        )
    if found is None:
        raise NotFoundError(_("There is no platform %d with a deployment.") % platform_id)
    return found


def _store(site: Site, deployment_id: int, given: BundleCourse) -> int | None:
    """In several short transactions. The course counts as history only after the last.

    Gives the number of the erasure that keeps it out, if there is one.
    """
    tables = {name: _with_own_ids(rows) for name, rows in given.tables.items()}
    with site.database.write() as session:
        earlier = _earlier_import(session, deployment_id, given)
        bars = Bars(site, session, deployment_id)
        if erasure := bars.erasure_of_course(Ids(_context_id(given), BUNDLE_PREFIX + given.id)):
            return erasure
        course = _emptied_course(site, session, deployment_id, given, earlier)
        source = ensure_source(session, course.id, "imported_bundle")
    enrolments = tables["enrolments"].rename({"learner": "lms_id"}).to_dicts()
    store_roster(site, source, Roster([Member(role=Role.STUDENT, **row) for row in enrolments]))
    for stream in (Stream.ITEMS, Stream.ASSESSMENTS, Stream.SUBMISSIONS):
        if stream in tables:
            receive(site, source, stream, [Page(tables[stream])], analyse=False)
    if "events" in tables:
        page = Page(tables["events"], covers=Period(BEGINNING, given.end))
        receive(site, source, Stream.EVENTS, in_portions(page), analyse=False)
    with site.database.write() as session:
        if "groups" in tables:
            groups = tables["groups"].select("learner", "attribute", "value").unique()
            rows = by_person(site, session, course, groups).with_columns(course_id=course.id)
            append(session, AuditGroup, rows)
        session.get_one(PastCourse, course.id).imported_at = site.now()
    return None


def _context_id(given: BundleCourse) -> str:
    return f"{BUNDLE_PREFIX}{given.id}:{given.start.isoformat()}"


def _with_own_ids(rows: pl.DataFrame) -> pl.DataFrame:
    return (
        rows.with_columns(learner=BUNDLE_PREFIX + pl.col("learner")) if "learner" in rows else rows
    )


def _earlier_import(session: Session, deployment_id: int, given: BundleCourse) -> Course | None:
    """Locked. The same id in another term is another course: warehouses often name runs alike."""
    return session.scalar(
        select(Course)
        .filter_by(deployment_id=deployment_id, lms_id=BUNDLE_PREFIX + given.id)
        .join(PastCourse)
        .filter_by(origin=Origin.BUNDLE)
        .where(Course.starts_at < given.end, Course.ends_at > given.start)
        .order_by((Course.starts_at == given.start).desc(), Course.starts_at.desc())
        .limit(1)
        .with_for_update(of=Course, key_share=True)
    )


def _emptied_course(
    site: Site, session: Session, deployment_id: int, given: BundleCourse, course: Course | None
) -> Course:
    if course is None:
        lms_id = BUNDLE_PREFIX + given.id
        course = Course(deployment_id=deployment_id, lms_id=lms_id, created_at=site.now())
    else:
        session.execute(delete(Source).filter_by(course_id=course.id))
        remove_members(session, course.id)
    course.context_id = _context_id(given)
    course.title, course.series, course.timezone = given.title, given.series, given.timezone
    course.starts_at, course.ends_at = given.start, given.end
    session.add(course)
    session.flush()
    session.merge(PastCourse(course_id=course.id, origin=Origin.BUNDLE, imported_at=None))
    return course
