"""The stored memory state: kept up with each answer, or rebuilt from all of them."""

from datetime import datetime, tzinfo

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    bindparam,
    case,
    delete,
    insert,
    select,
    update,
)

from courselight.practice.repetition import Card, after_answer, end_of_day
from courselight.services.site import Site
from courselight.store.tables.courses import Person
from courselight.store.tables.practice import Answer, Memory, PracticeSession
from courselight.store.tables.questions import Question, QuestionVersion

CARD_COLUMNS = [getattr(Memory, field) for field in Card._fields]

_LOCK = select(Person.id).where(Person.id == bindparam("person")).with_for_update(key_share=True)
_ONE = and_(Memory.person_id == bindparam("person"), Memory.question_id == bindparam("question"))
_READ = select(*CARD_COLUMNS).where(_ONE)
_ADD = insert(Memory)
_CHANGE = update(Memory).where(_ONE)


def lock_student(connection: Connection, person_id: int) -> None:
    """One student's writes take turns, so that two tabs cannot lose each other's update."""
    if connection.dialect.name != "sqlite":  # where all writes do
        connection.execute(_LOCK, {"person": person_id})


def remember(
    connection: Connection, person_id: int, question_id: int, score: float, now: datetime
) -> Card:
    """Call under `lock_student`, in the transaction that logs the answer."""
    which = {"person": person_id, "question": question_id}
    stored = connection.execute(_READ, which).first()
    card = after_answer(Card(*stored) if stored else None, score, now)
    if stored:
        connection.execute(_CHANGE, which | card._asdict())
    else:
        connection.execute(_ADD, _row(person_id, question_id, card))
    return card


def is_due(now: datetime, zone: tzinfo) -> ColumnElement[bool]:
    """A miss rests to the minute. Anything else is due from the start of its day."""
    return case((Memory.missed, Memory.due_at <= now), else_=Memory.due_at <= end_of_day(now, zone))


def rebuild_memories(site: Site, course_id: int) -> None:
    """Replace the course's memory state by a replay of its answers. Students can keep working."""
    with site.database.read() as session:
        people = session.scalars(
            select(PracticeSession.person_id).filter_by(course_id=course_id).distinct()
        ).all()
    for person_id in people:
        with site.database.write() as session:
            _rebuild(session.connection(), course_id, person_id)


def _rebuild(connection: Connection, course_id: int, person_id: int) -> None:
    lock_student(connection, person_id)
    log = connection.execute(
        select(QuestionVersion.question_id, Answer.score, Answer.answered_at)
        .join_from(Answer, QuestionVersion)
        .join_from(Answer, PracticeSession)
        .where(PracticeSession.course_id == course_id, PracticeSession.person_id == person_id)
        .order_by(Answer.id)
    )
    cards: dict[int, Card] = {}
    for question_id, score, answered_at in log:
        cards[question_id] = after_answer(cards.get(question_id), score, answered_at)
    bank = select(Question.id).filter_by(course_id=course_id)
    connection.execute(
        delete(Memory).where(Memory.person_id == person_id, Memory.question_id.in_(bank))
    )
    if cards:
        connection.execute(_ADD, [_row(person_id, *entry) for entry in cards.items()])


def _row(person_id: int, question_id: int, card: Card) -> dict[str, object]:
    return {"person_id": person_id, "question_id": question_id, **card._asdict()}
