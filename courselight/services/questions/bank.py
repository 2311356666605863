"""Filling, listing and copying a course's bank."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.practice.questions.content import Content
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic


@dataclass(frozen=True)
class TopicListing:
    key: str
    title: str
    question_count: int


def usable_questions(course_id: int) -> ColumnElement[bool]:
    """The questions that students may be asked. Every query that offers one filters by this."""
    return Question.course_id == course_id


def list_topics(session: Session, course_id: int) -> list[TopicListing]:
    """In the order in which they were added, with or without questions."""
    rows = session.execute(
        select(Topic.key, Topic.title, func.count(Question.id))
        .outerjoin(Question, (Question.topic_id == Topic.id) & usable_questions(course_id))
        .where(Topic.course_id == course_id)
        .group_by(Topic.id)
        .order_by(Topic.id)
    )
    return [TopicListing(*row) for row in rows]


def add_questions(
    site: Site, course_id: int, topic_title: str, contents: Iterable[Content]
) -> list[int]:
    """Add to the topic of this title, which is made if need be. Returns the questions' ids."""
    title = " ".join(topic_title.replace("\0", "").split())
    if not title:
        raise InputError(_("A topic needs a title."))
    with site.database.write() as session:
        _lock_bank(session, course_id)
        topic = session.scalar(select(Topic).filter_by(course_id=course_id, title=title))
        topic = topic or _add_topic(session, course_id, _new_key(), title)
        versions = [
            QuestionVersion(
                question=Question(course_id=course_id, topic_id=topic.id, key=_new_key()),
                content=content.model_dump(mode="json"),
                created_at=site.now(),
            )
            for content in contents
        ]
        session.add_all(versions)
    return [version.question_id for version in versions]


def revise_question(site: Site, course_id: int, question_id: int, content: Content) -> None:
    """Sessions that start from now on ask the new version. Those under way keep theirs."""
    with site.database.write() as session:
        _lock_bank(session, course_id)
        question = session.scalar(select(Question).filter_by(course_id=course_id, id=question_id))
        if question is None:
            raise NotFoundError(_("There is no such question in this course."))
        question.version += 1
        session.add(
            QuestionVersion(
                question=question,
                number=question.version,
                content=content.model_dump(mode="json"),
                created_at=site.now(),
            )
        )


def copy_bank(site: Site, session: Session, from_course_id: int, to_course_id: int) -> int:
    """Copy the topics and current questions that are not there yet. Returns how many questions."""
    _lock_bank(session, to_course_id)
    topics = {topic.key: topic for topic in _topics(session, to_course_id)}
    for topic in _topics(session, from_course_id):
        if topic.key not in topics:
            topics[topic.key] = _add_topic(session, to_course_id, topic.key, topic.title)
    present = set(session.scalars(select(Question.key).filter_by(course_id=to_course_id)))
    originals = session.execute(
        select(Question.key, Topic.key, QuestionVersion.content)
        .join(Topic, Topic.id == Question.topic_id)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(Question.course_id == from_course_id)
        .order_by(Question.id)
    )
    copies = [
        QuestionVersion(
            question=Question(course_id=to_course_id, topic_id=topics[topic_key].id, key=key),
            content=content,
            created_at=site.now(),
        )
        for key, topic_key, content in originals
        if key not in present
    ]
    session.add_all(copies)
    session.flush()
    return len(copies)


def _lock_bank(session: Session, course_id: int) -> None:
    """Changes to one bank take turns, so that two at once cannot add the same thing."""
    session.execute(select(Course.id).filter_by(id=course_id).with_for_update(key_share=True))


def _topics(session: Session, course_id: int) -> list[Topic]:
    return list(session.scalars(select(Topic).filter_by(course_id=course_id).order_by(Topic.id)))


def _add_topic(session: Session, course_id: int, key: str, title: str) -> Topic:
    topic = Topic(course_id=course_id, key=key, title=title)
    session.add(topic)
    session.flush()
    return topic


def _new_key() -> str:
    return secrets.token_hex(8)
