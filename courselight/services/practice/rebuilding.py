"""Rebuilding the memory state from the log of answers."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np
from sqlalchemy import delete, insert, select

from courselight.analytics.memory.learning import after_answer
from courselight.analytics.memory.replay import Log, replay
from courselight.analytics.memory.state import SECONDS_A_DAY, Card, State
from courselight.practice.repetition import DAY, days_until_due
from courselight.services.practice.answer_log import read_log
from courselight.services.practice.memories import Row, lock_class, memory_row
from courselight.services.practice.settings import practice_settings
from courselight.services.practice.states import course_weights
from courselight.services.site import Site
from courselight.store.tables.memory_model import LearnerTally, QuestionTally, TopicTally
from courselight.store.tables.practice import Memory
from courselight.store.tables.questions import Question, Topic


def rebuild_memories(site: Site, course_id: int) -> None:
    """Replace the course's state by a replay of its answers. New answers wait meanwhile."""
    questions = select(Question.id).filter_by(course_id=course_id)
    topics = select(Topic.id).filter_by(course_id=course_id)
    with site.database.write() as session:
        connection = session.connection()
        lock_class(connection, course_id)
        _ids, log = read_log(connection, course_id)
        after = after_answer(replay(log), log.outcome)
        rest = practice_settings(session, course_id).rest_minutes
        gaps = days_until_due(after, course_weights(connection, course_id), rest)
        abilities = _latest(log, "ability", after.ability._asdict(), person_id=log.learner)
        grasp_keys = {"person_id": log.learner, "topic_id": log.topic}
        grasps = _latest(log, "grasp", after.grasp._asdict(), **grasp_keys)
        for table, ours, rows in (
            (Memory, Memory.question_id.in_(questions), _memory_rows(log, after.card, gaps)),
            (QuestionTally, QuestionTally.question_id.in_(questions), tally_rows(log, after)),
            (TopicTally, TopicTally.topic_id.in_(topics), grasps),
            (
                LearnerTally,
                LearnerTally.course_id == course_id,
                ({"course_id": course_id, **row} for row in abilities),
            ),
        ):
            connection.execute(delete(table).where(ours))
            if len(log.day):
                connection.execute(insert(table), list(rows))


def tally_rows(log: Log, after: State) -> Iterator[Row]:
    """The `QuestionTally` of each question in the log, from the state after each answer."""
    figures = after.ease._asdict() | after.traits._asdict()
    return _latest(log, "ease", figures, question_id=log.question)


def _memory_rows(log: Log, cards: Card, gaps: Any) -> Iterator[Row]:
    for row in _latest(log, "card", cards._asdict(), who=log.learner, what=log.question, gap=gaps):
        who, what, gap = row.pop("who"), row.pop("what"), row.pop("gap")
        answered_at = datetime.fromtimestamp(round(row["day"] * SECONDS_A_DAY, 3), UTC)
        yield memory_row(who, what, Card(**row), answered_at, answered_at + DAY * gap)


def _latest(log: Log, part: str, figures: Row, **keys: Any) -> Iterator[Row]:
    """These columns, at the last answer of each owner of a `part` of the state."""
    _owners, from_end = np.unique(log.owners(part)[::-1], return_index=True)
    columns = {name: values[::-1][from_end].tolist() for name, values in (keys | figures).items()}
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
