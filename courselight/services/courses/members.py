"""Who is in a course, and an instructor's corrections to what the LMS says of them."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import contains_eager

from courselight.errors import InputError, NotAllowedError, NotFoundError
from courselight.i18n import _
from courselight.roles import STAFF, Role
from courselight.services.access import Permission, Viewer, visible_members
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.courses import Membership, Person

MOST_LISTED = 100


class Correction(StrEnum):
    NOT_A_STUDENT = "not_a_student"
    A_STUDENT = "a_student"
    WHOLE_CLASS = "whole_class"
    OWN_GROUPS = "own_groups"


@dataclass(frozen=True)
class Members:
    staff: list[Membership]
    students: list[Membership]  # by role, including those who are not counted
    more_students: int


def list_members(site: Site, viewer: Viewer, search: str = "") -> Members:
    viewer.require(Permission.CONFIGURE)
    named: ColumnElement[bool] = func.coalesce(Person.name, Person.lms_id).icontains(
        search.strip(), autoescape=True
    )
    with site.database.read() as session:
        present = (
            select(Membership)
            .join(Membership.person)
            .where(visible_members(session, viewer), Membership.left_at.is_(None))
        )
        students = present.where(Membership.role == Role.STUDENT, ~Membership.test_user, named)
        total = session.execute(students.with_only_columns(func.count(Person.id))).scalar_one()
        staff, listed = (
            list(
                session.scalars(
                    query.options(contains_eager(Membership.person))
                    .order_by(Membership.is_student, Person.name, Person.id)
                    .limit(MOST_LISTED)
                )
            )
            for query in (present.where(Membership.role.in_(STAFF)), students)
        )
    return Members(staff, listed, total - len(listed))


def correct_member(site: Site, viewer: Viewer, person_id: int, correction: Correction) -> None:
    viewer.require(Permission.CONFIGURE)
    with site.database.write() as session:
        wanted = select(Membership).where(visible_members(session, viewer))
        member = session.scalar(wanted.filter_by(person_id=person_id))
        if member is None:
            raise NotFoundError(_("There is no such person in this course."))
        if correction in (Correction.WHOLE_CLASS, Correction.OWN_GROUPS):
            if not viewer.sees_whole_class or member.role is not Role.ASSISTANT:
                raise NotAllowedError(_("You cannot change whom this person sees."))
            member.limited_by_instructor = correction is Correction.OWN_GROUPS
        elif member.role is not Role.STUDENT:
            raise InputError(_("The LMS does not list this person as a student."))
        else:
            member.excluded = correction is Correction.NOT_A_STUDENT
            member.was_staff &= member.excluded
            enqueue(site, session, "analyse_course", course_id=viewer.course.id)


def ask_for_roster(site: Site, viewer: Viewer) -> None:
    viewer.require(Permission.CONFIGURE)
    with site.database.write() as session:
        enqueue(site, session, "read_roster", course_id=viewer.course.id)
