"""The person or course that a request is about, and the records that stand for one person."""

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.history import BUNDLE_PREFIX
from courselight.store.tables.platforms import Deployment

CLOSED_PREFIX = "being-deleted:"  # before the ids of a course whose rows are still to go


def get_person(session: Session, person_id: int) -> Person:
    person = session.get(Person, person_id)
    if person is None:
        raise NotFoundError(_("There is no such person."))
    return person


def get_course(session: Session, course_id: int) -> Course:
    course = session.get(Course, course_id)
    if course is None or course.context_id.startswith(CLOSED_PREFIX):
        raise NotFoundError(_("There is no such course."))
    return course


def platform_of(session: Session, deployment_id: int) -> int:
    return session.scalars(select(Deployment.platform_id).filter_by(id=deployment_id)).one()


def own_records(session: Session, person: Person) -> list[Person]:
    """One for each deployment of the platform in which the LMS has signed for them."""
    if person.subject is None:
        return [person]
    return _on_platform(session, person, Person.subject == person.subject)


def likely_records(session: Session, person: Person) -> list[Person]:
    """Also a past term's learner with the same id: sure enough to delete, but not to disclose."""
    own = own_records(session, person)
    imported = Person.lms_id.in_([BUNDLE_PREFIX + one.lms_id for one in own])
    return _on_platform(session, person, or_(Person.id.in_([one.id for one in own]), imported))


def _on_platform(session: Session, person: Person, which: ColumnElement[bool]) -> list[Person]:
    ours = select(Deployment.id).filter_by(platform_id=platform_of(session, person.deployment_id))
    people = select(Person).where(Person.deployment_id.in_(ours), which)
    return list(session.scalars(people.order_by(Person.id)))
