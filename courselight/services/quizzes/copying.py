"""Giving a course the exercises and exams of the course that it was copied from."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.practice.quizzes.plan import Plan
from courselight.services.courses.locking import lock_course
from courselight.services.questions.bank import list_topics
from courselight.store.tables.quizzes import Quiz

_COPIED = {"key", "mode", *Plan.model_fields} - {"opens_at", "closes_at", "published", "draws"}


def copy_quizzes(session: Session, from_course_id: int, to_course_id: int) -> int:
    """Call after `copy_bank`. Copies those not there yet, and returns how many.

    An exam arrives unpublished, because without its dates it would be open at once.
    """
    lock_course(session, to_course_id)
    present = set(session.scalars(select(Quiz.key).filter_by(course_id=to_course_id)))
    topics = _topic_keys(session, from_course_id, to_course_id)
    originals = session.scalars(select(Quiz).filter_by(course_id=from_course_id).order_by(Quiz.id))
    copies = [
        Quiz(
            course_id=to_course_id,
            published=original.published and not original.is_exam,
            draws={topics.get(key, key): count for key, count in original.draws.items()},
            **{name: getattr(original, name) for name in _COPIED},
        )
        for original in originals
        if original.key not in present
    ]
    session.add_all(copies)
    return len(copies)


def _topic_keys(session: Session, from_course_id: int, to_course_id: int) -> dict[str, str]:
    """For each topic whose place was taken by one of the same title, that one's key."""
    by_title = {topic.title: topic.key for topic in list_topics(session, to_course_id)}
    return {
        topic.key: by_title[topic.title]
        for topic in list_topics(session, from_course_id)
        if topic.key not in by_title.values() and topic.title in by_title
    }
