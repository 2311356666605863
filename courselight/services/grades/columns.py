"""The gradebook columns of a course, and the scores that wait for them."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer, current_students
from courselight.services.courses.link_targets import link_choices
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.store.tables.grades import GradeColumn, Score
from courselight.store.upsert import find_or_add, insert

IS_WAITING = Score.value.is_distinct_from(Score.sent_value) & Score.error.is_(None)


@dataclass(frozen=True)
class ColumnState:
    column: GradeColumn
    sent: int
    waiting: int
    refused: int
    refusal: str | None  # the reason for one of the refused scores


def note_column(session: Session, course_id: int, target: str, label: str, url: str) -> None:
    """A launch has shown that its link has this column. Of two, the first keeps the scores."""
    key = {"course_id": course_id, "target": target}
    column = session.scalar(select(GradeColumn).filter_by(**key))
    column = column or find_or_add(session, GradeColumn, key, {"label": label, "url": url})
    if column.url != url and (column.url is None or column.error):
        column.label, column.url, column.error = label, url, None
        scores = update(Score).filter_by(column_id=column.id)
        session.execute(scores.values(sent_value=None, error=None))


def add_column(site: Site, viewer: Viewer, target: str) -> None:
    """For courses that have no link to grade, as when Courselight sits in the course menu."""
    viewer.require(Permission.CONFIGURE)
    with site.database.write() as session:
        choice = next(
            (one for one in link_choices(session, viewer, site.now()) if one.target == target), None
        )
        if not (choice and choice.grading_rule and viewer.course.gradebook_url):
            raise InputError(_("That cannot be graded in this course."))
        key = {"course_id": viewer.course.id, "target": target}
        find_or_add(session, GradeColumn, key, {"label": choice.title})
        enqueue(site, session, "grade_course", course_id=viewer.course.id)


def set_scores(session: Session, column: GradeColumn, scores: Mapping[int, float]) -> None:
    """`scores` are out of 100, by person. Those of anyone but a current student are dropped."""
    students = select(Membership.person_id).where(current_students(column.course_id))
    rows = [
        {"column_id": column.id, "person_id": person_id, "value": round(scores[person_id], 2)}
        for person_id in session.scalars(students.order_by(Membership.person_id))
        if person_id in scores
    ]
    if rows:
        new = insert(session, Score)
        changed = new.on_conflict_do_update(
            index_elements=["column_id", "person_id"],
            set_={"value": new.excluded.value, "error": None},
            where=Score.value != new.excluded.value,
        )
        session.connection().execute(changed, rows)


def column_states(session: Session, course_id: int) -> list[ColumnState]:
    scores = func.count(Score.person_id)
    rows = session.execute(
        select(
            GradeColumn,
            scores.filter(Score.value == Score.sent_value),
            scores.filter(IS_WAITING),
            func.count(Score.error),
            func.min(Score.error),
        )
        .outerjoin(Score)
        .where(GradeColumn.course_id == course_id)
        .group_by(GradeColumn.id)
        .order_by(GradeColumn.id)
    )
    return [ColumnState(*row) for row in rows]


def send_again(site: Site, viewer: Viewer) -> None:
    """Retries what was refused, and fills in what has gone missing from the gradebook."""
    viewer.require(Permission.CONFIGURE)
    columns = select(GradeColumn.id).filter_by(course_id=viewer.course.id)
    with site.database.write() as session:
        session.execute(update(Score).where(Score.column_id.in_(columns)).values(error=None))
        session.execute(update(GradeColumn).where(GradeColumn.id.in_(columns)).values(error=None))
        enqueue(site, session, "grade_course", course_id=viewer.course.id, compare=True)
