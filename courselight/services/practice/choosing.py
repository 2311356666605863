"""Gathering what `practice.planning` chooses a session's questions from."""

from datetime import datetime

import numpy as np
from sqlalchemy import ColumnElement, bindparam, select
from sqlalchemy.orm import Session

from courselight.analytics.memory.state import in_days
from courselight.practice.planning import SESSION_LENGTH, Aim, Candidates, plan, worth
from courselight.practice.strategies import Strategy
from courselight.practice.utility import utility
from courselight.services.access import Viewer
from courselight.services.practice import states
from courselight.services.practice.daily_time import read_today
from courselight.services.practice.due import is_due
from courselight.services.practice.importance import class_ratings
from courselight.services.practice.new_questions import next_new
from courselight.services.practice.settings import practice_settings
from courselight.store.tables.practice import Memory
from courselight.store.tables.questions import Question

_STATES = states.with_state(
    select(Question.id, Question.topic_id, *states.STATE), bindparam("person")
).order_by(Question.id)


def choose_questions(
    session: Session,
    viewer: Viewer,
    aim: Aim,
    scope: ColumnElement[bool],
    now: datetime,
    newcomer: bool,
) -> list[int]:
    connection, course = session.connection(), viewer.course
    length = SESSION_LENGTH
    if aim is Aim.DUE:
        length = min(length, read_today(connection, viewer, now).questions_left)
    settings = practice_settings(session, course.id)
    by_utility, today = settings.strategy is Strategy.UTILITY, course.day_of(now)
    exams = [] if by_utility else [exam for exam in settings.exams if exam.day >= today]

    def read(wanted: ColumnElement[bool]) -> np.ndarray:
        return states.read_columns(connection, _STATES.where(wanted), person=viewer.person_id)

    if aim in (Aim.MISSED, Aim.AHEAD):
        columns = read(scope & (Memory.missed if aim is Aim.MISSED else ~Memory.missed))
    else:
        order = next_new(connection, viewer, scope, exams, newcomer)
        new = read(Question.id.in_(order))
        new = new[:, np.argsort([order.index(question) for question in new[0]])]
        repeats = read(scope & Memory.due_at.is_not(None) & is_due(now, course.zone, settings))
        columns = np.hstack([repeats, new])

    ids, topics = columns[:2].astype(np.int64)
    exam_day = np.full(len(ids), np.inf)
    for exam in reversed(exams):
        covered = slice(None) if exam.topic_ids is None else np.isin(topics, [*exam.topic_ids])
        exam_day[covered] = in_days(exam.moment(course.zone))
    candidates = Candidates(ids, states.state_of(columns[2:]), exam_day)
    if by_utility:
        rated = class_ratings(connection, course.id)
        sums, counts = np.reshape([rated.get(one, (0, 0)) for one in ids.tolist()], (-1, 2)).T
        priority = np.asarray(utility(candidates.state, sums, counts, in_days(now)))
    else:
        priority = worth(candidates, states.course_weights(connection, course.id), in_days(now))
    return plan(candidates, priority, length)
