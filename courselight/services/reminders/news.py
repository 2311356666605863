"""Which questions are new to a student. One is new when it opens, not when it is written."""

from datetime import datetime

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from courselight.services.courses.locking import lock_course
from courselight.services.questions.bank import usable_questions
from courselight.store.tables.practice import Memory
from courselight.store.tables.questions import Question, Topic
from courselight.store.tables.reminders import Arrival, Subscription


def note_arrivals(session: Session, course_id: int, now: datetime) -> int:
    """Records the questions that have opened since the last look. Returns the latest arrival."""
    lock_course(session, course_id)
    noted = select(Arrival.id).where(Arrival.question_id == Question.id).exists()
    opened = select(Question.id).where(usable_questions(course_id, now), ~noted)
    session.execute(insert(Arrival).from_select(["question_id"], opened))
    latest = select(func.max(Arrival.id)).join(Question).where(Question.course_id == course_id)
    return session.scalar(latest) or 0


def news_for(session: Session, reader: Subscription, latest: int, now: datetime) -> dict[str, int]:
    """How many new questions each topic has that the reader has not found by themselves."""
    met = select(Memory.question_id).where(
        Memory.person_id == reader.person_id, Memory.question_id == Question.id
    )
    rows = session.execute(
        select(Topic.title, func.count())
        .join_from(Arrival, Question)
        .join(Topic, Topic.id == Question.topic_id)
        .where(Arrival.id > reader.known_arrival, Arrival.id <= latest)
        .where(usable_questions(reader.course_id, now), ~met.exists())
        .group_by(Topic.id)
        .order_by(Topic.id)
    )
    return dict(rows.all())
