"""True course roles on Moodle, whose launch and LTI roster each tell half.

A launch calls every teacher an instructor, and also managers and admins who are not enrolled. The
roster lists only the enrolled, and calls a non-editing teacher a learner.
"""

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.records.streams import Stream
from courselight.roles import STAFF, Role
from courselight.store.tables.activity import Feed, Source
from courselight.store.tables.courses import Course, Membership


def is_listed_by_web_services(session: Session, course_id: int) -> bool:
    """They also work where the LTI roster does not, as when Moodle cannot reach us."""
    roster = select(Feed.covered).filter_by(stream=Stream.ROSTER).join(Source)
    return bool(session.scalar(roster.filter_by(course_id=course_id, kind="moodle_services")))


def role_at_launch(
    session: Session, claimed: Role, known: Membership, course: Course, *, is_admin: bool
) -> Role:
    """The role to store. Whoever switched to the student role keeps their own."""
    enrolled = known.left_at is None
    if claimed is Role.STUDENT:
        switched = known.role is Role.LMS_ADMIN or (enrolled and known.role in STAFF)
        return known.role if switched else claimed
    if claimed is not Role.INSTRUCTOR:
        return claimed
    if enrolled and known.role in STAFF:
        return known.role
    if enrolled and known.role is Role.STUDENT:
        return Role.ASSISTANT
    # A teacher who is new since the last roster gets their rights from the next, seconds later.
    unlisted = course.roster_read_at or is_listed_by_web_services(session, course.id)
    return Role.LMS_ADMIN if is_admin or unlisted else claimed


def role_on_roster(listed: Role, known: Membership | None) -> Role:
    if listed is not Role.STUDENT or known is None:
        return listed
    if known.was_staff or known.role is Role.LMS_ADMIN:
        return Role.DESIGNER if known.role is Role.DESIGNER else Role.ASSISTANT
    return Role.OBSERVER if known.role is Role.OBSERVER else listed  # web services know better
