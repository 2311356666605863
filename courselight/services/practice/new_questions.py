"""Which of the questions that a student has never met come next."""

from collections import defaultdict

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, select

from courselight.practice.newcomers import NEWCOMER_QUESTIONS, predicted_ranks
from courselight.practice.planning import SESSION_LENGTH
from courselight.services.access import Viewer
from courselight.services.practice.due import in_exam
from courselight.services.practice.settings import ExamDay
from courselight.store.tables.practice import Answer, Memory, PracticeSession
from courselight.store.tables.privacy import OptOut
from courselight.store.tables.questions import Question, QuestionVersion

_MOST_PATHS = 50  # of the latest newcomers

_IS_MET = (
    select(Memory.question_id)
    .where(Memory.person_id == bindparam("person"), Memory.question_id == Question.id)
    .exists()
)
_MET = select(func.count()).select_from(
    select(Memory.question_id)
    .join(Question)
    .where(Memory.person_id == bindparam("person"), Question.course_id == bindparam("course"))
    .limit(NEWCOMER_QUESTIONS)
    .subquery()
)
_OPENING = (PracticeSession.course_id == bindparam("course")) & PracticeSession.newcomer
_LATEST_NEWCOMERS = (
    select(PracticeSession.person_id)
    .where(_OPENING, PracticeSession.person_id.not_in(select(OptOut.person_id)))
    .group_by(PracticeSession.person_id)
    .order_by(func.max(PracticeSession.id).desc())
    .limit(_MOST_PATHS)
    .correlate(None)
)
_IS_OWN = PracticeSession.person_id == bindparam("person")
_RIGHT_ANSWERS = (
    select(PracticeSession.person_id, QuestionVersion.question_id)
    .join_from(PracticeSession, Answer)
    .join(QuestionVersion)
    .where(
        _OPENING,
        Answer.score == 1,
        _IS_OWN | (Answer.counts & PracticeSession.person_id.in_(_LATEST_NEWCOMERS)),
    )
    .order_by(Answer.id)
)


def is_newcomer(connection: Connection, viewer: Viewer) -> bool:
    return bool(connection.execute(_MET, _whose(viewer)).scalar_one() < NEWCOMER_QUESTIONS)


def next_new(
    connection: Connection,
    viewer: Viewer,
    scope: ColumnElement[bool],
    exams: list[ExamDay],
    newcomer: bool,
) -> list[int]:
    """The nearest exam's first; then as a newcomer's neighbours went; then as in the bank."""
    order: list[ColumnElement[int]] = []
    if any(exam.topic_ids is not None for exam in exams):
        places = ((in_exam(exam), place) for place, exam in enumerate(exams))
        order.append(case(*places, else_=len(exams)))
    if newcomer and (ranks := _neighbours_ranks(connection, viewer)):
        order.append(case(ranks, value=Question.id).nulls_last())
    unmet = select(Question.id).where(scope, ~_IS_MET)
    first = unmet.order_by(*order, Question.topic_id, Question.id).limit(SESSION_LENGTH)
    return list(connection.scalars(first, _whose(viewer)))


def _neighbours_ranks(connection: Connection, viewer: Viewer) -> dict[int, int]:
    answered: dict[int, list[int]] = defaultdict(list)
    for person_id, question_id in connection.execute(_RIGHT_ANSWERS, _whose(viewer)).all():
        answered[person_id].append(question_id)
    paths = {person_id: list(dict.fromkeys(path)) for person_id, path in answered.items()}
    return predicted_ranks(paths.pop(viewer.person_id, []), paths.values())


def _whose(viewer: Viewer) -> dict[str, int]:
    return {"person": viewer.person_id, "course": viewer.course.id}
