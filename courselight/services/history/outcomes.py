"""From final grades and a pass mark, or from completion, to who passed."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.i18n import _
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.history import FinalGrade, PastCourse
from courselight.store.tables.privacy import IS_ANALYSED

USUAL_PASS_MARK = 50.0


def decide_outcomes(session: Session, course: Course, past: PastCourse) -> None:
    """Set every student's outcome, or none with the reason in `past.error`."""
    students = session.execute(
        select(Membership, FinalGrade)
        .outerjoin(FinalGrade)
        .where(Membership.course_id == course.id, IS_ANALYSED)
        .where(Membership.opted_in_at.is_(None))  # their term is on record only in part
    ).all()
    results = [result for _student, result in students if result]
    graded = any(result.grade is not None for result in results)
    tracked = any(result.completed is not None for result in results)
    if tracked and not graded:
        past.pass_mark = None
    passed = {result.person_id: _has_passed(result, past.pass_mark) for result in results}

    if not students:
        past.error = _("The LMS lists no students in it.")
    elif not (graded or tracked):
        past.error = _("The LMS has neither final grades nor completion for it.")
    elif any(passed.values()):
        past.error = None
    # A class that failed to the last student shows an unused gradebook, and would mislead a model.
    elif past.pass_mark is None:
        past.error = _("The LMS marks nobody as having completed it. Set a pass mark instead.")
    else:
        past.error = _("Nobody reaches the pass mark. Check how the course was graded.")
    for student, _result in students:
        outcome = _outcome(passed.get(student.person_id), student.left_at, course.ends_at)
        student.outcome = None if past.error else outcome


def _has_passed(result: FinalGrade, pass_mark: float | None) -> bool | None:
    if pass_mark is None:
        return result.completed
    # Someone who handed nothing in has no total. Rounding is as a gradebook shows it.
    return result.grade is not None and round(result.grade, 2) >= pass_mark


def _outcome(passed: bool | None, left_at: datetime | None, end: datetime | None) -> str | None:
    if passed:
        return "pass"
    if left_at and end and left_at < end:
        return "withdrawn"
    return None if passed is None else "fail"
