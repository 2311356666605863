"""One writer at a time for each course's data."""

from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.store.tables.courses import Course


def lock_course(session: Session, course_id: int) -> Course:
    """The course, whose data no other transaction writes until this one ends."""
    course = session.get(Course, course_id, with_for_update={"key_share": True})
    if course is None:
        raise NotFoundError(_("There is no such course."))
    return course
