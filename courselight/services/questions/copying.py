"""Giving a course the bank of the course that it was copied from."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.services.courses.locking import lock_course
from courselight.services.questions.bank import in_bank
from courselight.services.questions.images import copy_images
from courselight.services.site import Site
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic

_COPIED = set(Question.__table__.columns.keys()) - {"id", "course_id", "topic_id", "version"}


def copy_bank(site: Site, session: Session, from_course_id: int, to_course_id: int) -> int:
    """Copy the topics and current questions that are not there yet. Returns how many questions."""
    lock_course(session, to_course_id)
    copy_images(session, from_course_id, to_course_id)
    topics = _copy_topics(session, from_course_id, to_course_id)
    present = set(session.scalars(select(Question.key).filter_by(course_id=to_course_id)))
    originals = session.execute(
        select(Question, QuestionVersion.content)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(in_bank(from_course_id))
        .order_by(Question.id)
    )
    copies = [
        QuestionVersion(
            question=Question(
                course_id=to_course_id,
                topic_id=topics[original.topic_id].id,
                **{name: getattr(original, name) for name in _COPIED},
            ),
            content=content,
            created_at=site.now(),
        )
        for original, content in originals
        if original.key not in present
    ]
    session.add_all(copies)
    session.flush()
    return len(copies)


def _copy_topics(session: Session, from_course_id: int, to_course_id: int) -> dict[int, Topic]:
    """The copy of each topic, by the original's id. One of the same title stands in for it."""
    present = session.scalars(select(Topic).filter_by(course_id=to_course_id)).all()
    by_key, by_title = {one.key: one for one in present}, {one.title: one for one in present}
    originals = select(Topic).filter_by(course_id=from_course_id).order_by(Topic.id)
    copies = {
        topic.id: by_key.get(topic.key)
        or by_title.get(topic.title)
        or Topic(
            course_id=to_course_id, key=topic.key, title=topic.title, released_at=topic.released_at
        )
        for topic in session.scalars(originals)
    }
    session.add_all(copies.values())
    session.flush()
    return copies
