"""Deleting a course: it is closed at once, and a job removes its rows without holding others up."""

from time import monotonic, sleep

from sqlalchemy import ColumnElement, delete, exists, select, update
from sqlalchemy.orm import Session

from courselight.services.features import Feature
from courselight.services.jobs.queue import enqueue
from courselight.services.privacy.bars import hold_arrivals
from courselight.services.privacy.subjects import CLOSED_PREFIX, platform_of
from courselight.services.privacy.withdrawal import leave_no_copy, queue_relearning
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.follow_ups import ListPreference
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.history import Origin, PastCourse
from courselight.store.tables.jobs import Job
from courselight.store.tables.knowledge import CourseMap, PathFlag
from courselight.store.tables.outbox import OutgoingMessage
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.practice import PracticeSession
from courselight.store.tables.privacy import OptOut
from courselight.store.tables.questions import Question
from courselight.store.tables.quizzes import Attempt
from courselight.store.tables.recommendations import Reaction, StatedInterest
from courselight.store.tables.reminders import Subscription
from courselight.store.tables.retention import DeletionNotice
from courselight.store.tables.sessions import LaunchSession
from courselight.store.tables.uploads import Upload

# Through these a course is opened, worked on, or heard from.
_SIGNS_OF_LIFE = (
    *(LaunchSession, Job, Upload, DeletionNotice),
    *(GradeColumn, OutgoingMessage, Subscription, ListPreference),
)
_PORTION = 200  # rows, each with all that it owns


def close_course(site: Site, session: Session, course: Course) -> None:
    """From here on nobody reaches it, it sends nothing and it teaches no model. Lock it first.

    It gives up the LMS's ids, so a launch that is let in starts another course.
    """
    platform_id = platform_of(session, course.deployment_id)
    hold_arrivals(session, platform_id)
    course.context_id = course.lms_id = f"{CLOSED_PREFIX}{course.id}"
    course.series = course.roster_url = course.gradebook_url = None
    course.launched_at = course.set_up_at = None
    course.features_off = list(Feature)
    session.merge(PastCourse(course_id=course.id, origin=Origin.BUNDLE, removed=True))
    session.flush()  # waits for those who are adding to it
    for table in _SIGNS_OF_LIFE:
        session.execute(delete(table).filter_by(course_id=course.id))
    _drop_maps_learnt_from(session, course, platform_id)
    queue_relearning(site, session, platform_id, [course.deployment_id])
    enqueue(site, session, "delete_closed_course", closed_id=course.id)


def delete_closed_course(site: Site, course_id: int) -> None:
    """With the people who are in no other."""
    while True:
        with site.database.write() as session:
            began = monotonic()
            course = session.get(Course, course_id, with_for_update={"key_share": True})
            if course is None or not _delete_portion(session, course):
                session.execute(delete(Course).filter_by(id=course_id))
                break
        sleep(monotonic() - began)  # a writer that waits for SQLite only looks in now and then
    leave_no_copy(site)


def _delete_portion(session: Session, course: Course) -> bool:
    """False once all that is left is small."""
    for table in (PracticeSession, Attempt, Question):
        some = select(table.id).filter_by(course_id=course.id).limit(_PORTION)
        if ids := session.scalars(some).all():
            session.execute(delete(table).where(table.id.in_(ids)))
            return True
    # Or a roster could be enrolling someone who is deleted.
    hold_arrivals(session, platform_of(session, course.deployment_id))
    members = select(Membership.person_id).filter_by(course_id=course.id).limit(_PORTION)
    ids = session.scalars(members).all()
    theirs = delete(Membership).filter_by(course_id=course.id)
    session.execute(theirs.where(Membership.person_id.in_(ids)))
    _forget_unless_elsewhere(session, Person.id.in_(ids))
    return len(ids) == _PORTION


def _drop_maps_learnt_from(session: Session, course: Course, platform_id: int) -> None:
    """A course without a map has one made soon."""
    maps = select(CourseMap.course_id, CourseMap.basis).join(Course).join(Deployment)
    for course_id, basis in session.execute(maps.filter_by(platform_id=platform_id)).all():
        if any(run["title"] == course.title for run in basis.get("runs", ())):
            for table in (CourseMap, PathFlag):
                session.execute(delete(table).filter_by(course_id=course_id))


def _forget_unless_elsewhere(session: Session, members: ColumnElement[bool]) -> None:
    """The ids of someone who has opted out stay, so that their choice does."""
    nowhere = members & ~exists().where(Membership.person_id == Person.id)
    session.execute(delete(Person).where(nowhere, Person.id.not_in(select(OptOut.person_id))))
    for table in (Reaction, StatedInterest):
        session.execute(delete(table).where(table.person_id.in_(select(Person.id).where(nowhere))))
    session.execute(update(Person).where(nowhere).values(name=None, email=None))
