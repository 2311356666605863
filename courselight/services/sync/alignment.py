"""Keeping stored data true when a course's zone, start or moment of replay changes."""

from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from courselight.roles import Role
from courselight.services.sources import lock_course, start_over
from courselight.store.activity.events import roll_up_again
from courselight.store.tables.activity import CourseSync, EventWeek, Feed, Source, Submission
from courselight.store.tables.courses import Course, Membership


def aligned_course(session: Session, course_id: int) -> Course:
    """The locked course, after whatever a change to its settings calls for."""
    course = lock_course(session, course_id)
    before = session.get(CourseSync, course_id)
    if before is None:
        before = CourseSync(course_id=course_id)
        session.add(before)
    else:
        _follow_changes(session, course, before)
    before.timezone = course.timezone
    before.starts_at = course.starts_at
    before.replayed_at = course.replayed_at
    session.flush()
    return course


def _follow_changes(session: Session, course: Course, before: CourseSync) -> None:
    moved = course.replayed_at != before.replayed_at
    earlier = before.starts_at and (course.starts_at is None or course.starts_at < before.starts_at)
    if moved or earlier:
        for source in session.scalars(select(Source).filter_by(course_id=course.id)).all():
            start_over(session, source)
    went_back = moved and (before.replayed_at is None or _is_before(course, before.replayed_at))
    if went_back and course.replayed_at:
        _forget_the_future(session, course, course.replayed_at)
    if went_back or course.timezone != before.timezone:
        roll_up_again(session, course)


def _is_before(course: Course, moment: datetime) -> bool:
    return course.replayed_at is not None and course.replayed_at < moment


def _forget_the_future(session: Session, course: Course, then: datetime) -> None:
    """Drop what may be later than `then`. The next sync brings back what is not."""
    sources = select(Source.id).filter_by(course_id=course.id)
    session.execute(delete(Feed).where(Feed.source_id.in_(sources)))
    for table in (EventWeek, Submission):
        session.execute(delete(table).filter_by(course_id=course.id))
    members = update(Membership).filter_by(course_id=course.id)
    session.execute(members.values(outcome=None))
    session.execute(members.where(Membership.left_at > then).values(left_at=None))
    session.execute(members.where(Membership.last_access_at > then).values(last_access_at=None))
    # Not removed, as their notes and answers would go too; a roster gives the role back.
    later = members.where(Membership.role == Role.STUDENT, Membership.enrolled_at > then)
    session.execute(later.values(role=Role.UNKNOWN))
