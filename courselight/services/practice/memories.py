"""The stored memory state: its rows, and whose turn it is to change them."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, select

from courselight.analytics.memory.state import Card
from courselight.store.tables.courses import Membership, Person

Row = dict[str, Any]

_LOCKING = select(Person.id).order_by(Person.id).with_for_update(key_share=True)
_LOCK = _LOCKING.where(Person.id == bindparam("person"))


def lock_student(connection: Connection, person_id: int) -> None:
    """One student's writes take turns, so that two tabs cannot lose each other's update."""
    if connection.dialect.name != "sqlite":  # where all writes do
        connection.execute(_LOCK, {"person": person_id})


def lock_class(connection: Connection, course_id: int) -> None:
    members = select(Membership.person_id).filter_by(course_id=course_id)
    connection.execute(_LOCKING.where(Person.id.in_(members)))


def memory_row(
    person_id: int, question_id: int, card: Card, answered_at: datetime, due_at: datetime
) -> Row:
    return {
        "person_id": person_id,
        "question_id": question_id,
        "stability": card.stability,
        "difficulty": card.difficulty,
        "rights": int(card.rights),
        "wrongs": int(card.wrongs),
        "missed": bool(card.missed),
        "answered_at": answered_at,
        "due_at": due_at,
    }
