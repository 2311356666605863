"""What the analysis of one course reads from the store."""

from dataclasses import dataclass

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.analytics.styles import features
from courselight.analytics.styles.material import item_features
from courselight.records import schemas
from courselight.services.access import analysed_ids, analysed_students
from courselight.services.practice.settings import practice_settings
from courselight.store.batches import batches
from courselight.store.frames import fetch
from courselight.store.records import load_events
from courselight.store.tables.activity import Item
from courselight.store.tables.courses import Membership
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import Question, QuestionVersion

_STUDENTS_AT_ONCE = 250
_ITEMS = pl.Schema({name: schemas.ITEMS[name] for name in ("item", "kind", "position", "visible")})
_ANSWERS = pl.Schema(
    {
        "learner": pl.String(),
        "session": pl.Int64(),
        "started_at": schemas.TIME,
        "answered_at": schemas.TIME,
        "focus": pl.String(),
    }
)


@dataclass(frozen=True)
class Evidence:
    learners: list[str]
    behaviour: features.Behaviour
    items: dict[str, tuple[str, ...]]
    questions: list[tuple[str, ...]]  # the feature of each tagged one
    opened: list[tuple[str, str]]  # learner and item


def gather(session: Session, course_id: int) -> Evidence:
    people = analysed_ids(session, course_id)
    listed = select(Item.item, Item.kind, Item.position, Item.visible).filter_by(
        course_id=course_id
    )
    items = fetch(session, listed, _ITEMS)
    tallies, opened = [features.tally_answers(_answers(session, course_id))], []
    for some in batches(people, _STUDENTS_AT_ONCE):
        events = load_events(session, course_id, some)
        tallies.append(features.tally_events(events, items))
        opened += events.select("learner", "item").drop_nulls().unique().rows()
    tags = select(Question.focus).filter_by(course_id=course_id, removed_at=None, draft=False)
    return Evidence(
        learners=list(map(str, people)),
        behaviour=features.behaviour(pl.concat(tallies)),
        items=item_features(items),
        questions=[(features.FEATURE_OF_FOCUS[focus],) for focus in session.scalars(tags) if focus],
        opened=opened,
    )


def _answers(session: Session, course_id: int) -> pl.DataFrame:
    sitting = PracticeSession
    answers = (
        select(
            sitting.person_id, sitting.id, sitting.started_at, Answer.answered_at, Question.focus
        )
        .join(Answer, Answer.session_id == sitting.id)
        .join(QuestionVersion, QuestionVersion.id == Answer.version_id)
        .join(QuestionVersion.question)
        .join(Membership, Membership.person_id == sitting.person_id)
        .where(sitting.course_id == course_id, Answer.counts, analysed_students(course_id))
    )
    if practice_settings(session, course_id).anonymous:  # staff see habits under a name
        return _ANSWERS.to_frame()
    return fetch(session, answers, _ANSWERS)
