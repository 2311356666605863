"""Recording who looked at whom, and reading that back.

Pages are recorded by their guard; see `web.guards.shows`. Exports and erasures call `record_act`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, exists, func, insert, literal, or_, select
from sqlalchemy.orm import Session, aliased

from courselight.i18n import N_, _, ngettext
from courselight.roles import Role
from courselight.services.access import Viewer, visible_members
from courselight.services.site import Site
from courselight.store.batches import batches
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.looks import Act, Audience, AudienceMember, Look
from courselight.store.upsert import add_missing

REPEATS_WITHIN = timedelta(hours=1)  # are one entry, except for downloads

ABOUT_ONE = {
    *(Act.STUDENT_PAGE, Act.HABITS_PAGE, Act.QUIZ_ATTEMPT),
    *(Act.PERSON_RECORD, Act.PERSON_EXPORTED, Act.PERSON_ERASED),
}
_DOWNLOADS = {Act.CLASS_FILE, Act.RESULTS_FILE, Act.LOG_FILE, Act.PERSON_EXPORTED}

# Students read these, so none says which list it was, or that anyone was on it.
ACT_NAMES = {
    Act.STUDENT_PAGE: N_("Opened a student's page"),
    Act.HABITS_PAGE: N_("Opened a student's study habits"),
    Act.QUIZ_ATTEMPT: N_("Opened a student's quiz attempt"),
    Act.CLASS_LIST: N_("Opened a list of students"),
    Act.HABIT_GROUPS: N_("Opened the class's study habits"),
    Act.QUIZ_RESULTS: N_("Opened a quiz's results"),
    Act.CLASS_FILE: N_("Downloaded the list of students"),
    Act.RESULTS_FILE: N_("Downloaded a quiz's results"),
    Act.PEOPLE_SEARCH: N_("Searched for people"),
    Act.PERSON_RECORD: N_("Opened a person's record"),
    Act.PERSON_EXPORTED: N_("Exported a person's data"),
    Act.PERSON_ERASED: N_("Erased a person"),
    Act.COURSE_EXPORTED: N_("Exported a course"),
    Act.COURSE_ERASED: N_("Erased a course"),
    Act.COURSE_EXPIRED: N_("Deleted a course at the end of its retention"),
    Act.LOG_PAGE: N_("Read this log"),
    Act.LOG_FILE: N_("Downloaded this log"),
}
_ROLE_NAMES = {Role.INSTRUCTOR: N_("Instructor"), Role.ASSISTANT: N_("Teaching assistant")}

_STAFF, _STUDENT = aliased(Person), aliased(Person)


@dataclass(frozen=True)
class Entry:
    """In the reader's language. `whom` names no student but the one whom the entry is about."""

    id: int
    at: datetime
    who: str
    role: str
    what: str
    whom: str
    course: str
    about_one: bool  # or else about a class, of which a page may have shown only some


def record_look(site: Site, viewer: Viewer, act: Act, student_id: int | None = None) -> None:
    """Without a student, it is about all whom the viewer may see now. A repeat writes nothing."""
    course_id = viewer.course.id
    same = {"act": act, "staff_id": viewer.person_id, "course_id": course_id}
    with site.database.read() as session:
        in_sight = None if student_id else _students(session, visible_members(session, viewer))
        whom = Look.student_id == student_id
        if in_sight is not None:
            whom = Look.audience_id == _audience_id(course_id, in_sight).scalar_subquery()
        if in_sight == [] or _is_repeat(
            site, session, act, select(Look.id).filter_by(**same), whom
        ):
            return
    with site.database.write() as session:
        audience_id = _audience(session, course_id, in_sight) if in_sight else None
        about = {"student_id": student_id, "audience_id": audience_id}
        session.add(Look(at=site.now(), role=viewer.role, **same, **about))


def record_admin_look(site: Site, admin: str, act: Act, person_id: int | None = None) -> None:
    with site.database.write() as session:
        same = select(Look.id).filter_by(act=act, admin=admin)
        if not _is_repeat(site, session, act, same, Look.student_id == person_id):
            record_act(site, session, act, admin, person_id=person_id)


def record_act(
    site: Site,
    session: Session,
    act: Act,
    admin: str | None,
    *,
    person_id: int | None = None,
    course_id: int | None = None,
) -> None:
    """An export, or a deletion that is about to be made. `admin` is None outside the console."""
    look = Look(at=site.now(), act=act, admin=admin, student_id=person_id)
    if act in (Act.COURSE_ERASED, Act.COURSE_EXPIRED):
        look.erased_course = session.get_one(Course, course_id).title
    elif course_id:
        look.course_id = course_id
        if not person_id:
            everyone = select(Membership.person_id).filter_by(course_id=course_id)
            look.audience_id = _audience(session, course_id, sorted(session.scalars(everyone)))
    session.add(look)
    session.flush()


def looks_at(
    site: Site, person_id: int, course_id: int | None = None, limit: int | None = None
) -> list[Entry]:
    """A person's own part, newest first. A course narrows it to that course and to admins' acts."""
    wanted = _concerns([person_id])
    if course_id:
        wanted &= or_(Look.course_id == course_id, Look.course_id.is_(None))
    with site.database.read() as session:
        return list(_entries(session, wanted, limit))


def looks_by(site: Site, staff_id: int) -> list[Entry]:
    with site.database.read() as session:
        return list(_entries(session, Look.staff_id == staff_id, None))


def read_log(site: Site, search: str, older_than: int | None, limit: int) -> list[Entry]:
    """Newest first. `search` is part of a name or a course's title, or a person's id in the LMS."""
    wanted: ColumnElement[bool] = Look.id < (older_than or 2**31 - 1)
    if search := search.strip():
        people = select(Person.id).where(
            Person.name.icontains(search, autoescape=True) | (Person.lms_id == search)
        )
        texts = (Look.admin, Course.title, Look.erased_course)
        wanted &= or_(
            Look.staff_id.in_(people),
            _concerns(people),
            *(text.icontains(search, autoescape=True) for text in texts),
        )
    with site.database.read() as session:
        return list(_entries(session, wanted, limit))


def forget_looks(session: Session, before: datetime) -> None:
    session.execute(delete(Look).where(Look.at < before))
    unused = delete(Audience).where(~exists().where(Look.audience_id == Audience.id))
    session.execute(unused, execution_options={"synchronize_session": False})


def _is_repeat(
    site: Site, session: Session, act: Act, same: Select[int], whom: ColumnElement[bool]
) -> bool:
    lately = same.where(whom, Look.at > site.now() - REPEATS_WITHIN).limit(1)
    return act not in _DOWNLOADS and session.scalar(lately) is not None


def _students(session: Session, members: ColumnElement[bool]) -> list[int]:
    students = select(Membership.person_id).where(
        members, Membership.role == Role.STUDENT, Membership.left_at.is_(None)
    )
    return sorted(session.connection().scalars(students))


def _digest(person_ids: list[int]) -> str:
    return sha256(repr(person_ids).encode()).hexdigest()


def _audience_id(course_id: int, person_ids: list[int]) -> Select[int]:
    return select(Audience.id).filter_by(course_id=course_id, digest=_digest(person_ids))


def _audience(session: Session, course_id: int, person_ids: list[int]) -> int:
    row = {"course_id": course_id, "digest": _digest(person_ids), "size": len(person_ids)}
    for added in add_missing(session, Audience, [row]):
        for some in batches(person_ids):
            # Selected again, so that someone who was erased a moment ago is left out.
            rows = select(literal(added.id), Person.id).where(Person.id.in_(some))
            session.execute(insert(AudienceMember).from_select(["audience_id", "person_id"], rows))
    return session.scalars(_audience_id(course_id, person_ids)).one()


def _concerns(people: Sequence[int] | Select[int]) -> ColumnElement[bool]:
    audiences = select(AudienceMember.audience_id).where(AudienceMember.person_id.in_(people))
    return Look.student_id.in_(people) | Look.audience_id.in_(audiences)


def _entries(session: Session, wanted: ColumnElement[bool], limit: int | None) -> Iterator[Entry]:
    rows = session.execute(
        select(Look.id, Look.at, Look.act, Look.role, Look.admin, Audience.size)
        .add_columns(
            func.coalesce(_STAFF.name, _STAFF.lms_id).label("staff"),
            func.coalesce(_STUDENT.name, _STUDENT.lms_id).label("student"),
            func.coalesce(Course.title, Look.erased_course, "").label("course"),
        )
        .outerjoin(_STAFF, _STAFF.id == Look.staff_id)
        .outerjoin(_STUDENT, _STUDENT.id == Look.student_id)
        .outerjoin(Course, Course.id == Look.course_id)
        .outerjoin(Audience, Audience.id == Look.audience_id)
        .where(wanted)
        .order_by(Look.id.desc())
        .limit(limit)
    )
    for row in rows:
        what, about_one = _(ACT_NAMES[row.act]), row.act in ABOUT_ONE
        yield Entry(row.id, row.at, *_who(row), what, _whom(row), row.course, about_one)


def _who(row: Any) -> tuple[str, str]:
    if row.role:
        return row.staff or _("Someone since erased"), _(_ROLE_NAMES.get(row.role, N_("Staff")))
    if row.act is Act.COURSE_EXPIRED:
        return "Courselight", _("Automatic")
    return row.admin or _("The command line"), _("Admin")


def _whom(row: Any) -> str:
    if row.act in ABOUT_ONE:
        return row.student or _("Someone since erased")
    size: int | None = row.size
    return "" if size is None else ngettext("%d person in sight", "%d people in sight", size) % size
