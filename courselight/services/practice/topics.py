"""A course's topics, as practice names them."""

from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from courselight.store.tables.questions import Topic

_TITLES = (
    select(Topic.id, Topic.key, Topic.title)
    .where(Topic.course_id == bindparam("course"))
    .order_by(Topic.id)
)


class TopicTitle(NamedTuple):
    id: int
    key: str
    title: str


def topic_titles(session: Session, course_id: int) -> list[TopicTitle]:
    """Released or not, in the order of the bank."""
    return [
        TopicTitle(*row) for row in session.connection().execute(_TITLES, {"course": course_id})
    ]
