"""Finding the person or course that a request is about, and what is held on them."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from courselight.services.access import has_opted_out
from courselight.services.people import Identity, record_people
from courselight.services.privacy import looks
from courselight.services.privacy.holdings import Holding, holdings_of_course, holdings_of_person
from courselight.services.privacy.inventory import Kind
from courselight.services.privacy.subjects import CLOSED_PREFIX, get_course, get_person, own_records
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.history import BUNDLE_PREFIX
from courselight.store.tables.looks import Act, Look
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.privacy import OptOut
from courselight.store.tables.recommendations import ListedEnrolment, Listing
from courselight.text import folded

MOST_FOUND = 50


@dataclass(frozen=True)
class Found:
    """Each with the name of its platform."""

    people: list[tuple[Person, str]]
    courses: list[tuple[Course, str]]
    more: bool


@dataclass(frozen=True)
class PersonRecord:
    person: Person
    platform: str
    opted_out: bool
    memberships: list[tuple[Course, Membership]]
    kinds: list[Kind]


@dataclass(frozen=True)
class CourseRecord:
    course: Course
    platform: str
    members: int
    kinds: list[Kind]


def find(site: Site, text: str, admin: str | None) -> Found:
    """By the words of a name, an email address or a title, or by a whole id."""
    text = text.replace("\0", "").strip()
    if not (words := folded(text).split()):
        return Found([], [], more=False)
    with site.database.write() as session:
        looks.record_act(site, session, Act.PEOPLE_SEARCH, admin)
        _give_a_record(site, session, text)

    def matching(session: Session, table: type[Person | Course], *columns: Any) -> list[int]:
        exact, alike = [], []
        for id, lms_id, lti_id, *texts in session.execute(select(table.id, table.lms_id, *columns)):
            if lms_id.startswith(CLOSED_PREFIX):
                continue
            if text in (lms_id, lms_id.removeprefix(BUNDLE_PREFIX), lti_id):
                exact.append(id)
            elif all(map(folded(" ".join(filter(None, texts))).__contains__, words)):
                alike.append(id)
        return exact + alike

    def loaded(session: Session, table: Any, ids: list[int]) -> list[Any]:
        query = select(table, Platform.name).join(Deployment, Deployment.id == table.deployment_id)
        rows = session.execute(query.join(Platform).where(table.id.in_(ids[:MOST_FOUND])))
        return sorted(map(tuple, rows), key=lambda row: ids.index(row[0].id))

    with site.database.read() as session:
        people = matching(session, Person, Person.subject, Person.name, Person.email)
        courses = matching(session, Course, Course.context_id, Course.title)
        more = max(len(people), len(courses)) > MOST_FOUND
        return Found(loaded(session, Person, people), loaded(session, Course, courses), more)


def person_record(site: Site, person_id: int) -> PersonRecord:
    with site.database.read() as session:
        person = get_person(session, person_id)
        records = own_records(session, person)
        theirs = Membership.person_id.in_([one.id for one in records])
        memberships = select(Course, Membership).join(Membership).where(theirs).order_by(Course.id)
        return PersonRecord(
            person,
            session.get_one(Deployment, person.deployment_id).platform.name,
            has_opted_out(session, person_id),
            [(course, membership) for course, membership in session.execute(memberships)],
            _kinds_held(session, holdings_of_person(records)),
        )


def course_record(site: Site, course_id: int) -> CourseRecord:
    with site.database.read() as session:
        course = get_course(session, course_id)
        members = select(func.count()).where(Membership.course_id == course_id)
        return CourseRecord(
            course,
            course.deployment.platform.name,
            session.scalars(members).one(),
            _kinds_held(session, holdings_of_course(course)),
        )


def forget_unused_records(site: Site) -> None:
    """Those that a search gave. One stays while the log says who exported or opened it."""
    uses = (Membership.person_id, OptOut.person_id, Look.student_id)
    unused = select(Person.id).where(
        Person.subject.is_(None), *(~exists().where(use == Person.id) for use in uses)
    )
    with site.database.write() as session:
        idle = unused.with_for_update(skip_locked=True)  # not one whom a roster is enrolling
        session.execute(delete(Person).where(Person.id.in_(idle)))


def _give_a_record(site: Site, session: Session, lms_id: str) -> None:
    """Someone known only from the catalogue has no record yet by which to export or erase them."""
    listed = select(Listing.deployment_id).join(ListedEnrolment).filter_by(learner=lms_id)
    for deployment_id in session.scalars(listed.distinct()).all():
        record_people(site, session, deployment_id, [Identity(lms_id=lms_id)])


def _kinds_held(session: Session, holdings: list[Holding]) -> list[Kind]:
    held = (
        one.kind
        for one in holdings
        if session.scalar(select(select(one.table).where(one.which).exists()))
    )
    return list(dict.fromkeys(held))
