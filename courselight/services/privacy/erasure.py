"""Erasing a person or a course, so that nothing brings them back."""

import json
import re
from functools import partial

from sqlalchemy import ColumnElement, delete, or_, select, update
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.courses.locking import lock_course
from courselight.services.privacy.bars import Bars, hold_arrivals
from courselight.services.privacy.course_deletion import close_course, delete_closed_course
from courselight.services.privacy.looks import record_act
from courselight.services.privacy.subjects import (
    get_course,
    get_person,
    likely_records,
    platform_of,
)
from courselight.services.privacy.withdrawal import leave_no_copy, withdraw
from courselight.services.recommendations.listings import IS_THE_COURSE
from courselight.services.site import Site
from courselight.services.sources import start_over
from courselight.store.database import after_commit
from courselight.store.tables.activity import Feed, Source
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.history import EndedCourse
from courselight.store.tables.looks import Act
from courselight.store.tables.privacy import Erasure
from courselight.store.tables.recommendations import (
    ListedEnrolment,
    Listing,
    Ranking,
)
from courselight.store.tables.uploads import Upload, UploadChunk, UploadState

_HOLDS_NOBODY = "read_question_upload"


def erase_person(site: Site, person_id: int, admin: str | None) -> int:
    """From every course of their platform, whole or not at all. Gives the erasure's number.

    `admin` is None outside the console.
    """
    with site.database.write() as session:
        person = get_person(session, person_id)
        records = likely_records(session, person)
        course_ids = withdraw(site, session, records)
        number = Bars(site, session, person.deployment_id).bar_people(records)
        _reset_cursors(session, course_ids, [one.lms_id for one in records])
        record_act(site, session, Act.PERSON_ERASED, admin, person_id=person_id)
        platform_id = platform_of(session, person.deployment_id)
        _drop_files(session, Upload.course_id.in_(course_ids) | (Upload.platform_id == platform_id))
        session.execute(delete(Person).where(Person.id.in_([one.id for one in records])))
        after_commit(session, partial(leave_no_copy, site))
    return number


def erase_course(site: Site, course_id: int, admin: str | None) -> int:
    """For a caller who can wait until its last row has gone."""
    number = order_course_erasure(site, course_id, admin)
    delete_closed_course(site, course_id)
    return number


def order_course_erasure(site: Site, course_id: int, admin: str | None) -> int:
    """Also from the catalogue and from unread files. Gives the erasure's number."""
    with site.database.write() as session:
        lock_course(session, course_id)
        course = get_course(session, course_id)
        platform_id = platform_of(session, course.deployment_id)
        hold_arrivals(session, platform_id)
        number = Bars(site, session, course.deployment_id).bar_course(course)
        record_act(site, session, Act.COURSE_ERASED, admin, course_id=course_id)
        _drop_from_catalogues(session, course)
        _drop_files(session, Upload.platform_id == platform_id)
        close_course(site, session, course)
    return number


def lift_erasure(site: Site, number: int) -> None:
    """Let the person or course in again. Only what the LMS still has can come back."""
    with site.database.write() as session:
        if not session.scalar(delete(Erasure).filter_by(id=number).returning(Erasure.id)):
            raise NotFoundError(_("There is no erasure number %d.") % number)


def _reset_cursors(session: Session, course_ids: list[int], lms_ids: list[str]) -> None:
    """A source that goes round the class notes whom it asked about last."""
    feeds = select(Source, Feed.cursor).join(Feed).where(Source.course_id.in_(course_ids))
    for source, cursor in session.execute(feeds).all():
        words = set(re.findall(r"[\w~-]+", json.dumps(cursor)))
        if not words.isdisjoint(lms_ids):
            start_over(session, source)


def _drop_files(session: Session, which: ColumnElement[bool]) -> None:
    """Nobody knows who is in a file that has not been read, and an error may quote a row."""
    unfinished = select(Upload.id).where(
        which, Upload.job_kind != _HOLDS_NOBODY, Upload.state != UploadState.DONE
    )
    session.execute(delete(UploadChunk).where(UploadChunk.upload_id.in_(unfinished)))
    why = _("It was deleted because an admin erased data that it may have held. Upload it again.")
    dropped = update(Upload).where(Upload.id.in_(unfinished))
    session.execute(dropped.values(state=UploadState.FAILED, question=None, error=why))


def _drop_from_catalogues(session: Session, course: Course) -> None:
    listings = select(Listing.id).where(Course.id == course.id, IS_THE_COURSE)
    listing_ids = session.scalars(listings).all()
    took_it = select(ListedEnrolment.learner).where(ListedEnrolment.listing_id.in_(listing_ids))
    within = {"deployment_id": course.deployment_id}
    session.execute(delete(Ranking).filter_by(**within).where(Ranking.learner.in_(took_it)))
    session.execute(delete(Listing).where(Listing.id.in_(listing_ids)))
    same = or_(EndedCourse.lms_id == course.lms_id, EndedCourse.context_id == course.context_id)
    session.execute(delete(EndedCourse).filter_by(**within).where(same))
