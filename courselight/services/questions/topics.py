"""Naming, releasing and deleting topics."""

from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.courses.locking import lock_course
from courselight.services.questions.bank import TopicListing, in_bank, list_topics, new_key
from courselight.services.questions.saving import tidy_title
from courselight.services.site import Site
from courselight.store.tables.questions import Question, Topic


def course_topics(site: Site, viewer: Viewer) -> list[TopicListing]:
    viewer.require(Permission.EDIT_QUESTIONS)
    with site.database.read() as session:
        return list_topics(session, viewer.course.id)


def save_topic(
    site: Site, viewer: Viewer, key: str | None, title: str, released_at: datetime | None
) -> None:
    """Without a key, it is added."""
    viewer.require(Permission.EDIT_QUESTIONS)
    course_id, title = viewer.course.id, tidy_title(title)
    with site.database.write() as session:
        lock_course(session, course_id)
        namesake = session.scalar(select(Topic.key).filter_by(course_id=course_id, title=title))
        if namesake not in (None, key):
            raise InputError(_("There is already a topic called “%s”.") % title)
        topic = (
            find_topic(session, course_id, key)
            if key
            else Topic(course_id=course_id, key=new_key())
        )
        topic.title, topic.released_at = title, released_at
        session.add(topic)


def delete_topic(site: Site, viewer: Viewer, key: str) -> None:
    """Only an empty one. Its removed questions, which hold students' answers, go to another."""
    viewer.require(Permission.EDIT_QUESTIONS)
    course_id = viewer.course.id
    with site.database.write() as session:
        lock_course(session, course_id)
        topic = find_topic(session, course_id, key)
        own = Question.topic_id == topic.id
        if session.scalar(select(Question.id).where(own, in_bank(course_id)).limit(1)):
            raise InputError(_("Move or remove this topic's questions first."))
        if session.scalar(select(Question.id).where(own).limit(1)):
            others = select(Topic.id).where(Topic.course_id == course_id, Topic.id != topic.id)
            heir = session.scalar(others.order_by(Topic.id).limit(1))
            if heir is None:
                raise InputError(_("Add another topic first, to keep the removed questions in."))
            session.execute(update(Question).where(own).values(topic_id=heir))
        session.delete(topic)


def find_topic(session: Session, course_id: int, key: str) -> Topic:
    topic = session.scalar(select(Topic).filter_by(course_id=course_id, key=key))
    if topic is None:
        raise NotFoundError(_("There is no such topic in this course."))
    return topic
