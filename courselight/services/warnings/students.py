"""What staff see of their students' predictions."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil
from unicodedata import combining, normalize

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from courselight.analytics.warnings.reasons import describe
from courselight.i18n import _
from courselight.records.streams import Stream
from courselight.services.access import Permission, Viewer, visible_student, visible_students
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.warnings.coursework import Work, coursework
from courselight.services.warnings.status import Status, status_of
from courselight.services.weekly_activity import WeeklyActivity, weekly_activity
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.warnings import LISTED, Band, Prediction

PAGE_SIZE = 25


@dataclass(frozen=True)
class Standing:
    person_id: int
    name: str
    enrolled_at: datetime | None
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
    reasons: list[str]
    activity: WeeklyActivity
    work: list[Work]


def weekly_list(site: Site, viewer: Viewer, page: int = 1) -> WeeklyList:
    """Those who may need help, most urgent first."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        status = status_of(site, session, viewer)
        everyone = _standings(session, viewer, status)
        shown = _page([student for student in everyone if student.band in LISTED], page)
        return WeeklyList(
            status,
            Counter(student.band for student in everyone),
            shown,
            _reasons(session, viewer, status, shown.students),
            _activity(session, viewer, status, shown.students),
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
        work_until = status.freshness.until(Stream.SUBMISSIONS)
        return StudentReport(
            status,
            standing,
            _reasons(session, viewer, status, [standing]).get(person_id, []),
            _activity(session, viewer, status, [standing]),
            coursework(session, membership, work_until) if work_until else [],
        )


def _standings(
    session: Session, viewer: Viewer, status: Status, *only: ColumnElement[bool]
) -> list[Standing]:
    """Highest risk first. Someone who joined after the analysis has too little data."""
    theirs = and_(_current(viewer, status), Prediction.person_id == Membership.person_id)
    rows = session.execute(
        select(Person.id, Person.name, Person.lms_id, Membership.enrolled_at, Prediction.band)
        .select_from(Membership)
        .join(Membership.person)
        .outerjoin(Prediction, theirs)
        .where(visible_students(session, viewer), *only)
        .order_by(Prediction.risk.desc(), Person.id)
    )
    return [
        Standing(person_id, name or _("Student %s") % lms_id, enrolled_at, band or Band.UNKNOWN)
        for person_id, name, lms_id, enrolled_at, band in rows
    ]


def _reasons(
    session: Session, viewer: Viewer, status: Status, students: list[Standing]
) -> dict[int, list[str]]:
    person_ids = [student.person_id for student in students]
    rows = session.execute(
        select(Prediction.person_id, Prediction.reasons).where(
            _current(viewer, status), Prediction.person_id.in_(person_ids)
        )
    )
    return {person_id: [describe(reason) for reason in reasons] for person_id, reasons in rows}


def _activity(
    session: Session, viewer: Viewer, status: Status, students: list[Standing]
) -> WeeklyActivity:
    """A week before someone enrolled is no idle week of theirs, so it has no figure."""
    course, until = viewer.course, status.analysis.as_of if status.analysis else None
    activity = weekly_activity(session, course, [each.person_id for each in students], until=until)

    def since_enrolling(student: Standing) -> list[int | None]:
        joined = student.enrolled_at and student.enrolled_at.astimezone(course.zone).date()
        return [
            None if not clicks and joined and (joined - week.first_day).days >= 7 else clicks
            for week, clicks in zip(activity.weeks, activity.clicks[student.person_id], strict=True)
        ]

    return replace(activity, clicks={each.person_id: since_enrolling(each) for each in students})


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
