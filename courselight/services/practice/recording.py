"""How an answer enters the log and the memory model."""

import operator
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from courselight.analytics.memory.learning import after_answer
from courselight.analytics.memory.prediction import DEFAULT_WEIGHTS
from courselight.analytics.memory.state import Outcome, in_days
from courselight.practice.planning import Aim
from courselight.practice.questions.base import Response
from courselight.practice.repetition import DAY, days_until_due, is_right
from courselight.practice.strategies import REST_MINUTES
from courselight.services.practice.memories import lock_student, memory_row
from courselight.services.practice.states import STATE, state_of, with_state
from courselight.store.prepared import Prepared
from courselight.store.tables.base import Base
from courselight.store.tables.memory_model import LearnerTally, MemoryFit, QuestionTally, TopicTally
from courselight.store.tables.practice import Answer, Memory, PracticeSession
from courselight.store.tables.practice_settings import PracticeOptions
from courselight.store.tables.privacy import OptOut
from courselight.store.tables.questions import Question, QuestionVersion

_STATE = (
    with_state(
        select(
            Question.course_id,
            Question.topic_id,
            MemoryFit.weights,
            func.coalesce(PracticeOptions.rest_minutes, REST_MINUTES),
            select(OptOut).filter_by(person_id=bindparam("person")).exists(),
            *STATE,
        ),
        bindparam("person"),
    )
    .outerjoin(MemoryFit, MemoryFit.course_id == Question.course_id)
    .outerjoin(PracticeOptions, PracticeOptions.course_id == Question.course_id)
    .where(Question.id == bindparam("question"))
)


def _inserting(table: type[Base], on_conflict: Callable[[Any], Any], *but: str) -> Prepared:
    inserts = {"sqlite": sqlite.insert, "postgresql": postgresql.insert}
    columns = [column.name for column in table.__table__.columns if column.name not in but]
    return Prepared(lambda dialect: on_conflict(inserts[dialect](table)), columns)


def _saving(table: type[Base], merge: Callable[[Any, Any], Any] = lambda _, new: new) -> Prepared:
    key = [column for column in table.__table__.columns if column.primary_key]
    others = [column for column in table.__table__.columns if not column.primary_key]
    return _inserting(
        table,
        lambda row: row.on_conflict_do_update(
            index_elements=key, set_={old: merge(old, row.excluded[old.name]) for old in others}
        ),
    )


_BEFORE = Prepared(lambda _dialect: _STATE)
_LOG = _inserting(Answer, lambda row: row.on_conflict_do_nothing().returning(Answer.id), "id")
_SAVE_CARD, _SAVE_ABILITY, _SAVE_GRASP = map(_saving, (Memory, LearnerTally, TopicTally))
# Classmates may be answering the same question, so its row is added to and never replaced.
_ADD_TO_TALLY = _saving(QuestionTally, operator.add)


class GivenAnswer(NamedTuple):
    version_id: int  # the `QuestionVersion` that was shown
    response: Response
    score: float  # from 0 to 1


def record_answers(
    session: Session,
    course_id: int,
    person_id: int,
    answers: Sequence[GivenAnswer],
    *,
    counts: bool,
    now: datetime,
) -> None:
    """Enter answers that were given outside a practice session, in the caller's transaction.

    `counts` is `Viewer.counts`. They are logged as one `PracticeSession` with the aim `ELSEWHERE`,
    which no page opens. Each call logs anew, so make it in the transaction that closes the attempt.
    What is missed comes back in practice, so wait until the student may know their result.
    """
    if not answers:
        return
    connection = session.connection()
    shown = select(QuestionVersion.id, Question.id).join(Question).filter_by(course_id=course_id)
    versions = [answer.version_id for answer in answers]
    questions = dict(connection.execute(shown.where(QuestionVersion.id.in_(versions))).all())
    lock_student(connection, person_id)
    whose = {"course_id": course_id, "person_id": person_id, "aim": Aim.ELSEWHERE}
    session_id = connection.scalar(
        insert(PracticeSession).returning(PracticeSession.id),
        {**whose, "length": len(answers), "seed": 0, "started_at": now},
    )
    # In one order for everyone, so that two attempts that end at once cannot deadlock.
    ordered = sorted(enumerate(answers, start=1), key=lambda entry: questions[entry[1].version_id])
    for position, answer in ordered:
        step = {"session_id": session_id, "position": position}
        log_answer(connection, step, person_id, questions[answer.version_id], answer, counts, now)


def log_answer(
    connection: Connection,
    step: dict[str, Any],
    person_id: int,
    question_id: int,
    answer: GivenAnswer,
    counts: bool,
    now: datetime,
) -> datetime | None:
    """When the question is next due, or None if `step` has an answer. Call under `lock_student`."""
    entry = {**step, **answer._asdict(), "counts": counts, "answered_at": now}
    if not _LOG.rows(connection, entry):
        return None
    which = {"person": person_id, "question": question_id}
    [(course_id, topic_id, weights, rest, opted_out, *stored)] = _BEFORE.rows(connection, which)
    right, before = is_right(answer.score), state_of(stored)
    teaches = counts and not opted_out  # the class's model, as well as their own
    after = after_answer(before, Outcome(in_days(now), right, not right, teaches))
    due_at = now + DAY * float(days_until_due(after, weights or DEFAULT_WEIGHTS, rest))

    card = memory_row(person_id, question_id, after.card, now, due_at)
    ability = {"course_id": course_id, "person_id": person_id, **after.ability._asdict()}
    grasp = {"person_id": person_id, "topic_id": topic_id, **after.grasp._asdict()}
    for saving, row in (_SAVE_CARD, card), (_SAVE_ABILITY, ability), (_SAVE_GRASP, grasp):
        saving.rows(connection, row)
    old = before.ease._asdict() | before.traits._asdict()
    new = after.ease._asdict() | after.traits._asdict()
    if new != old:
        growth = {name: value - old[name] for name, value in new.items()}
        _ADD_TO_TALLY.rows(connection, {"question_id": question_id, **growth})
    return due_at
