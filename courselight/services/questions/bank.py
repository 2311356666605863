"""Which of a course's questions may be asked, and its topics."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import BindParameter, ColumnElement, and_, func, select
from sqlalchemy.orm import Session

from courselight.store.tables.questions import Question, Topic


@dataclass(frozen=True)
class TopicListing:
    key: str
    title: str
    question_count: int  # drafts and exam questions included
    released_at: datetime | None


def in_bank(course_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """The questions that staff work with: all but the removed ones."""
    return and_(Question.course_id == course_id, Question.removed_at.is_(None))


def usable_questions(
    course_id: int | BindParameter[int],
    now: datetime | BindParameter[datetime],
    *,
    exam: bool = False,
) -> ColumnElement[bool]:
    """The questions that students may be asked. Every query that offers one filters by this."""
    unreleased = select(Topic.id).where(Topic.course_id == course_id, Topic.released_at > now)
    usable = and_(
        in_bank(course_id), ~Question.draft, Question.topic_id.not_in(unreleased.correlate(None))
    )
    return usable if exam else usable & ~Question.exam_only


def list_topics(session: Session, course_id: int) -> list[TopicListing]:
    """For staff: in the order in which they were added, released or not, empty or not."""
    rows = session.execute(
        select(Topic.key, Topic.title, func.count(Question.id), Topic.released_at)
        .outerjoin(Question, (Question.topic_id == Topic.id) & in_bank(course_id))
        .where(Topic.course_id == course_id)
        .group_by(Topic.id)
        .order_by(Topic.id)
    )
    return [TopicListing(*row) for row in rows]


def new_key() -> str:
    return secrets.token_hex(8)
