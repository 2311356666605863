"""Showing a session's questions and taking its answers.

Every statement is built once and reads one session's rows, whatever the size of bank and log.
"""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, and_, bindparam, select

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.practice.questions.base import Fields
from courselight.practice.questions.content import read_content
from courselight.practice.steps import Asked, Heading, Marked, Step
from courselight.practice.strategies import Strategy
from courselight.services.access import Viewer
from courselight.services.practice.memories import lock_student
from courselight.services.practice.recording import GivenAnswer, log_answer
from courselight.services.questions.bank import usable_questions
from courselight.services.questions.materials import study_links
from courselight.services.site import Site
from courselight.store.prepared import Prepared
from courselight.store.tables.practice import Answer, Memory, PracticeSession, PracticeStep
from courselight.store.tables.practice_settings import PracticeOptions
from courselight.store.tables.questions import Question, QuestionVersion, Topic

_Row = Any  # the columns of `_STEPS`, by name

_STEPS: Select[*tuple[Any, ...]] = (
    select(
        PracticeStep.session_id,
        PracticeStep.position,
        PracticeStep.version_id,
        PracticeSession.length,
        PracticeSession.seed,
        PracticeSession.topic_key,
        QuestionVersion.question_id,
        QuestionVersion.content,
        Question.course_id,
        Question.materials,
        Topic.title,
        Answer.response,
        Answer.score,
        Memory.missed,
        Memory.due_at,
        PracticeOptions.strategy,
    )
    .join_from(PracticeSession, PracticeStep)
    .join(QuestionVersion, QuestionVersion.id == PracticeStep.version_id)
    .join(Question, Question.id == QuestionVersion.question_id)
    .join(Topic, Topic.id == Question.topic_id)
    .outerjoin(PracticeOptions, PracticeOptions.course_id == PracticeSession.course_id)
    .outerjoin(
        Answer,
        and_(Answer.session_id == PracticeSession.id, Answer.position == PracticeStep.position),
    )
    .outerjoin(
        Memory,
        and_(Memory.person_id == PracticeSession.person_id, Memory.question_id == Question.id),
    )
    .where(
        PracticeSession.id == bindparam("session_id"),
        PracticeSession.person_id == bindparam("person"),
        PracticeSession.course_id == bindparam("course"),
        usable_questions(bindparam("course"), bindparam("now")),  # it may be an exam's by now
    )
)
_ALL = Prepared(lambda _dialect: _STEPS.order_by(PracticeStep.position))
_IS_WANTED = PracticeStep.position == bindparam("position")
_WANTED_AND_NEXT = Prepared(
    lambda _dialect: (
        _STEPS.where(_IS_WANTED | Answer.id.is_(None))
        .order_by(_IS_WANTED.desc(), PracticeStep.position)
        .limit(2)
    )
)


@dataclass(frozen=True)
class Feedback:
    marked: Marked
    following: Asked | None
    question_id: int
    dated: bool  # whether a right answer's `due_at` decides when it comes back


@dataclass(frozen=True)
class Summary:
    session_id: int
    topic_key: str | None
    steps: list[Marked]
    question_ids: list[int]
    still_missed: int  # of these questions, now


def resume(site: Site, viewer: Viewer, session_id: int) -> Asked | Summary:
    """The first question without an answer, or else how the session went."""
    rows = _read(site, viewer, _ALL, session_id=session_id)
    if not rows:
        raise _not_found()
    for row in rows:
        if row.score is None:
            return _asked(row)
    missed = sum(row.missed for row in rows)
    steps, questions = [_marked(site, row) for row in rows], [row.question_id for row in rows]
    return Summary(session_id, rows[0].topic_key, steps, questions, missed)


def show_step(site: Site, viewer: Viewer, session_id: int, position: int) -> Asked | Feedback:
    row, following = _read_step(site, viewer, session_id, position)
    return _asked(row) if row.score is None else _feedback(row, _marked(site, row), following)


def answer(site: Site, viewer: Viewer, session_id: int, position: int, fields: Fields) -> Feedback:
    """Only the first answer to a step is kept. A repeat gets the first one's feedback."""
    row, following = _read_step(site, viewer, session_id, position)
    if row.score is None:
        if marked := _record(site, viewer, row, fields):
            return _feedback(row, marked, following)
        row, following = _read_step(site, viewer, session_id, position)
    return _feedback(row, _marked(site, row), following)


def _record(site: Site, viewer: Viewer, row: _Row, fields: Fields) -> Marked | None:
    """None if another request has answered this step since `row` was read."""
    step = _step(row)
    response = step.read(fields)
    score = step.content.mark(response)
    which = {"session_id": row.session_id, "position": row.position}
    given = GivenAnswer(row.version_id, response, score)
    with site.database.write() as session:
        connection = session.connection()
        lock_student(connection, viewer.person_id)
        now = site.now()  # read under the lock, so that times follow the order of the log
        due_at = log_answer(
            connection, which, viewer.person_id, row.question_id, given, viewer.counts, now
        )
    if due_at is None:
        return None
    return step.review(response, score, due_at, study_links(site, row.course_id, row.materials))


def _read_step(
    site: Site, viewer: Viewer, session_id: int, position: int
) -> tuple[_Row, Asked | None]:
    rows = _read(site, viewer, _WANTED_AND_NEXT, session_id=session_id, position=position)
    if not rows or rows[0].position != position:
        raise _not_found()
    return rows[0], _asked(rows[1]) if rows[1:] else None


def _read(site: Site, viewer: Viewer, steps: Prepared, **which: int) -> list[_Row]:
    whose = {"person": viewer.person_id, "course": viewer.course.id, "now": site.now()}
    with site.database.read_prepared() as connection:
        return steps.rows(connection, which | whose)


def _step(row: _Row) -> Step:
    content = read_content(row.content)
    heading = Heading(
        row.session_id, row.position, row.length, row.title, content.type, content.stem
    )
    return Step(heading, content, row.seed)


def _asked(row: _Row) -> Asked:
    return _step(row).ask(missed_before=bool(row.missed))


def _marked(site: Site, row: _Row) -> Marked:
    links = study_links(site, row.course_id, row.materials)
    return _step(row).review(row.response, row.score, row.due_at, links)


def _feedback(row: _Row, marked: Marked, following: Asked | None) -> Feedback:
    return Feedback(marked, following, row.question_id, row.strategy is not Strategy.UTILITY)


def _not_found() -> NotFoundError:
    return NotFoundError(_("There is no such question in your sessions."))
