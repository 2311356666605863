"""Taking courses out of history."""

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session, aliased

from courselight.services.courses.locking import lock_course
from courselight.services.history.finished import is_only_history
from courselight.services.privacy.course_deletion import close_course
from courselight.services.site import Site
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.history import FinalGrade, Origin, PastCourse


def remove_from_history(site: Site, course_id: int) -> None:
    """Delete an imported course. One that people use loses its outcomes and keeps the rest."""
    with site.database.write() as session:
        course = lock_course(session, course_id)
        if is_only_history(session, course_id):
            close_course(site, session, course)
            return
        session.merge(PastCourse(course_id=course_id, origin=Origin.LMS, removed=True))
        session.execute(delete(FinalGrade).filter_by(course_id=course_id))
        session.execute(update(Membership).filter_by(course_id=course_id).values(outcome=None))


def remove_members(session: Session, course_id: int) -> None:
    """With all their data in this course. People known from nowhere else are forgotten."""
    other = aliased(Membership)
    elsewhere = exists().where(other.person_id == Person.id, other.course_id != course_id)
    members = select(Membership.person_id).filter_by(course_id=course_id)
    forgotten = delete(Person).where(Person.id.in_(members), Person.subject.is_(None), ~elsewhere)
    session.execute(forgotten, execution_options={"synchronize_session": False})
    session.execute(delete(Membership).filter_by(course_id=course_id))
