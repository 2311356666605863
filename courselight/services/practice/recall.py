"""Predicted recall: the chance of a right answer at some time, if nothing is practised until then.

These functions check no permission. A time before someone's last answer gives their recall just
after it, not what it was then.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from courselight.analytics.memory.classroom import ClassForecast, forecast_class
from courselight.analytics.memory.state import Ability, Card, Ease, Grasp, State, Traits, in_days
from courselight.services.access import analysed_ids
from courselight.services.practice import states
from courselight.services.practice.states import course_weights, read_columns
from courselight.services.questions.bank import usable_questions
from courselight.store.tables.memory_model import LearnerTally, QuestionTally, TopicTally
from courselight.store.tables.practice import Memory
from courselight.store.tables.questions import Question

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class ClassMemory:
    """Its matrices have a row for each of `people` and a column for each of `questions`."""

    people: Ids  # ascending
    questions: Ids  # ascending
    topics: Ids  # of each question
    forecast: ClassForecast

    @property
    def seen(self) -> NDArray[np.bool_]:
        """Who has ever answered what."""
        return self.forecast.seen

    def recall(self, at: datetime) -> NDArray[np.float64]:
        """Where a question is unseen, the chance of getting it right at first sight."""
        return self.forecast.at(in_days(at))


def class_memory(
    session: Session,
    course_id: int,
    now: datetime,
    people: Iterable[int] | None = None,
    questions: ColumnElement[bool] | None = None,
) -> ClassMemory:
    """Read once, then ask for any times. By default: current students, and what is usable `now`."""
    connection = session.connection()
    if people is None:
        people = analysed_ids(session, course_id)
    person_ids = sorted(set(people))
    scope = usable_questions(course_id, now) if questions is None else questions

    def read(*columns: Any, where: ColumnElement[bool]) -> NDArray[np.float64]:
        return read_columns(connection, select(*columns).where(where))

    bank = read_columns(
        connection,
        select(Question.id, Question.topic_id, *states.EASE, *states.TRAITS)
        .outerjoin(QuestionTally)
        .where(Question.course_id == course_id, scope)
        .order_by(Question.id),
    )
    rows, (columns, topics) = np.array(person_ids, np.int64), bank[:2].astype(np.int64)
    topic_ids, topic_places = np.unique(topics, return_inverse=True)

    abilities = np.zeros((len(Ability._fields), len(rows)))
    theirs = (LearnerTally.course_id == course_id) & LearnerTally.person_id.in_(person_ids)
    found = read(LearnerTally.person_id, *states.ABILITY, where=theirs)
    abilities[:, rows.searchsorted(found[0])] = found[1:]

    grasps = np.zeros((len(Grasp._fields), len(rows), len(topic_ids)))
    theirs = TopicTally.person_id.in_(person_ids) & TopicTally.topic_id.in_(topic_ids.tolist())
    found = read(TopicTally.person_id, TopicTally.topic_id, *states.GRASP, where=theirs)
    grasps[:, rows.searchsorted(found[0]), topic_ids.searchsorted(found[1])] = found[2:]

    # Asking SQL for these questions too would make it probe every pair of person and question.
    found = read(
        Memory.person_id, Memory.question_id, *states.CARD, where=Memory.person_id.in_(person_ids)
    )
    found = found[:, np.isin(found[1].astype(np.int64), columns)]
    cells = rows.searchsorted(found[0]), columns.searchsorted(found[1])

    ease, traits = np.split(bank[2:], [len(Ease._fields)])
    state = State(
        Card(*found[2:]), Ease(*ease), Ability(*abilities), Grasp(*grasps), Traits(*traits)
    )
    weights = course_weights(connection, course_id)
    return ClassMemory(rows, columns, topics, forecast_class(state, cells, topic_places, weights))
