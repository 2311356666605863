"""What staff see of their students' predictions."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from unicodedata import combining, normalize

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from courselight.analytics.warnings.reasons import describe
from courselight.i18n import _
from courselight.services.access import Permission, Viewer, visible_student, visible_students
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.warnings.status import Status, status_of
from courselight.services.weekly_activity import WeeklyActivity, weekly_activity
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.warnings import LISTED, Band, Prediction

PAGE_SIZE = 25


@dataclass(frozen=True)
class Standing:
    person_id: int
    name: str
    band: Band


@dataclass(frozen=True)
class StudentPage:
    students: list[Standing]
    number: int
    pages: int
    total: int


@dataclass(frozen=True)
class WeeklyList:
    status: Status
    bands: Counter[Band]  # of all the students in sight
    page: StudentPage
    reasons: dict[int, list[str]]  # by person id
    activity: WeeklyActivity


@dataclass(frozen=True)
class ClassList:
    status: Status
    page: StudentPage


@dataclass(frozen=True)
class StudentReport:
    status: Status
    standing: Standing
    membership: Membership
    reasons: list[str]
    activity: WeeklyActivity


def weekly_list(site: Site, viewer: Viewer, page: int = 1) -> WeeklyList:
    """Those who may need help, most urgent first."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        status = status_of(site, session, viewer)
        everyone = _standings(session, viewer, status)
        shown = _page([student for student in everyone if student.band in LISTED], page)
        ids = [student.person_id for student in shown.students]
        return WeeklyList(
            status,
            Counter(student.band for student in everyone),
            shown,
            _reasons(session, viewer, status, ids),
            _activity(session, viewer, status, ids),
        )


def class_list(site: Site, viewer: Viewer, search: str = "", page: int = 1) -> ClassList:
    """Everyone in sight whose name holds each word of `search`, by name."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        status = status_of(site, session, viewer)
        everyone = _standings(session, viewer, status)
    words = _folded(search).split()
    named = sorted((_folded(student.name), student.person_id, student) for student in everyone)
    found = [student for name, _id, student in named if all(word in name for word in words)]
    return ClassList(status, _page(found, page))


def student_report(site: Site, viewer: Viewer, person_id: int) -> StudentReport:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        membership = visible_student(session, viewer, person_id)
        status = status_of(site, session, viewer)
        (standing,) = _standings(session, viewer, status, Membership.person_id == person_id)
        return StudentReport(
            status,
            standing,
            membership,
            _reasons(session, viewer, status, [person_id]).get(person_id, []),
            _activity(session, viewer, status, [person_id]),
        )


def _standings(
    session: Session, viewer: Viewer, status: Status, *only: ColumnElement[bool]
) -> list[Standing]:
    """Highest risk first. Someone who joined after the analysis has too little data."""
    theirs = and_(_current(viewer, status), Prediction.person_id == Membership.person_id)
    rows = session.execute(
        select(Person.id, Person.name, Person.lms_id, Prediction.band)
        .select_from(Membership)
        .join(Membership.person)
        .outerjoin(Prediction, theirs)
        .where(visible_students(session, viewer), *only)
        .order_by(Prediction.risk.desc(), Person.id)
    )
    return [
        Standing(person_id, name or _("Student %s") % lms_id, band or Band.UNKNOWN)
        for person_id, name, lms_id, band in rows
    ]


def _reasons(
    session: Session, viewer: Viewer, status: Status, person_ids: list[int]
) -> dict[int, list[str]]:
    rows = session.execute(
        select(Prediction.person_id, Prediction.reasons).where(
            _current(viewer, status), Prediction.person_id.in_(person_ids)
        )
    )
    return {person_id: [describe(reason) for reason in reasons] for person_id, reasons in rows}


def _activity(
    session: Session, viewer: Viewer, status: Status, person_ids: list[int]
) -> WeeklyActivity:
    until = status.analysis.as_of if status.analysis else None
    return weekly_activity(session, viewer.course, person_ids, until=until)


def _current(viewer: Viewer, status: Status) -> ColumnElement[bool]:
    week = status.analysis.week if status.analysis else None
    return and_(Prediction.course_id == viewer.course.id, Prediction.week == week)


def _page(students: list[Standing], number: int) -> StudentPage:
    pages = max(1, ceil(len(students) / PAGE_SIZE))
    number = min(max(1, number), pages)
    shown = students[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    return StudentPage(shown, number, pages, len(students))


def _folded(text: str) -> str:
    """So that "nunez" finds "Núñez", which neither database does by itself."""
    return "".join(char for char in normalize("NFKD", text.casefold()) if not combining(char))
