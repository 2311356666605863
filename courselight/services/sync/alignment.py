"""Keeping stored data true when a course's zone, start or moment of replay changes."""

from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from courselight.records.periods import Period, joined
from courselight.roles import Role
from courselight.services.courses.locking import lock_course
from courselight.services.sources import start_over
from courselight.store.activity.events import remove_events_after, roll_up_again
from courselight.store.tables.activity import CourseSync, Feed, Source, Submission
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
    if moved and course.replayed_at:
        _forget_the_future(session, course, course.replayed_at)
    elif course.timezone != before.timezone:
        roll_up_again(session, course)


def _forget_the_future(session: Session, course: Course, then: datetime) -> None:
    remove_events_after(session, course, then)
    for feed in session.scalars(select(Feed).join(Source).filter_by(course_id=course.id)):
        feed.periods = joined(Period(part.start, min(part.end, then)) for part in feed.periods)

    theirs = Submission.course_id == course.id
    session.execute(delete(Submission).where(theirs, Submission.submitted_at > then))
    marks = update(Submission).where(theirs)
    session.execute(marks.where(Submission.graded_at > then).values(graded_at=None, score=None))
    session.execute(marks.where(Submission.released_at > then).values(released_at=None))

    members = update(Membership).filter_by(course_id=course.id)
    session.execute(members.values(outcome=None))  # a roster brings back those known by then
    session.execute(members.where(Membership.left_at > then).values(left_at=None))
    session.execute(members.where(Membership.last_access_at > then).values(last_access_at=None))
    # Not removed, as their answers would go too. A later roster gives the role back.
    later = members.where(Membership.role == Role.STUDENT, Membership.enrolled_at > then)
    session.execute(later.values(role=Role.UNKNOWN))
