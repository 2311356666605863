"""More time, more attempts or a later close for named students."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.quizzes.plan import Allowance
from courselight.services.access import Permission, Viewer, visible_student, visible_students
from courselight.services.quizzes.catalogue import find_exam
from courselight.services.quizzes.editing import in_course_zone
from courselight.services.quizzes.timing import reschedule
from courselight.services.site import Site
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.quizzes import Extension, Quiz


class Student(NamedTuple):
    id: int
    name: str | None
    lms_id: str


def class_list(session: Session, viewer: Viewer, *only: ColumnElement[bool]) -> list[Student]:
    people = select(Person.id, Person.name, Person.lms_id).join(Membership)
    found = session.connection().execute(people.where(visible_students(session, viewer), *only))
    return sorted(
        map(Student._make, found.all()), key=lambda one: ((one.name or "").casefold(), one.id)
    )


def list_extensions(
    session: Session, viewer: Viewer, quiz: Quiz
) -> list[tuple[Student, Extension]]:
    extensions = session.scalars(select(Extension).filter_by(quiz_id=quiz.id))
    given = {extension.person_id: extension for extension in extensions}
    return [(one, given[one.id]) for one in class_list(session, viewer, Person.id.in_(given))]


def set_extension(
    site: Site, viewer: Viewer, key: str, person_id: int, allowance: Allowance | None
) -> None:
    """It replaces the student's earlier one. None takes that away."""
    viewer.require(Permission.SEE_STUDENTS)
    with site.database.write() as session:
        quiz = find_exam(session, viewer, key, lock=True)
        visible_student(session, viewer, person_id)
        whose = {"quiz_id": quiz.id, "person_id": person_id}
        session.execute(delete(Extension).filter_by(**whose))
        if allowance:
            closes_at = in_course_zone(viewer, allowance.closes_at)
            extension = Extension(**whose, **allowance.model_dump() | {"closes_at": closes_at})
            if extension.applied_to(quiz.terms) == quiz.terms:
                raise InputError(_("That would give this student no more than everyone has."))
            session.add(extension)
        reschedule(session, quiz)
