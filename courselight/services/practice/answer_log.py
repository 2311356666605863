"""A course's answers, as the memory model replays them."""

import numpy as np
from sqlalchemy import Connection, Integer, and_, func, select

from courselight.analytics.memory.replay import Ids, Log
from courselight.services.practice.states import in_days, read_columns
from courselight.store.tables.courses import Membership
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.privacy import IS_ANALYSED
from courselight.store.tables.questions import Question, QuestionVersion


def read_log(connection: Connection, course_id: int) -> tuple[Ids, Log]:
    """The answers' ids, and the log. Whoever is not analysed today does not count."""
    member = and_(
        Membership.course_id == course_id, Membership.person_id == PracticeSession.person_id
    )
    counts = and_(Answer.counts, func.coalesce(IS_ANALYSED, False))
    columns = read_columns(
        connection,
        select(
            Answer.id,
            PracticeSession.person_id,
            Question.id,
            Question.topic_id,
            in_days(Answer.answered_at),
            Answer.score,
            counts.cast(Integer),
        )
        .join_from(PracticeSession, Answer)
        .join(QuestionVersion, QuestionVersion.id == Answer.version_id)
        .join(Question, Question.id == QuestionVersion.question_id)
        .outerjoin(Membership, member)
        .where(PracticeSession.course_id == course_id),
    )
    columns = columns[:, np.argsort(columns[0])]
    ids, people, questions, topics = columns[:4].astype(np.int64)
    days, scores, counted = columns[4:]
    return ids, Log(people, questions, topics, days, scores == 1, scores != 1, counted == 1)
