"""Which quizzes someone may know of, and which questions a quiz may ask."""

from collections.abc import Sequence
from datetime import datetime
from random import SystemRandom

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.practice.quizzes.drawing import Offered, spread
from courselight.services.access import Permission, Viewer
from courselight.services.questions.bank import usable_questions
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic
from courselight.store.tables.quizzes import Quiz


def sees_unreleased(viewer: Viewer) -> bool:
    return viewer.can(Permission.EDIT_QUESTIONS)


def list_quizzes(session: Session, viewer: Viewer) -> Sequence[Quiz]:
    return session.scalars(_known_to(viewer).order_by(Quiz.id)).all()


def find_quiz(session: Session, viewer: Viewer, key: str, *, lock: bool = False) -> Quiz:
    """One that is not published looks to students the same as none."""
    wanted = _known_to(viewer).where(Quiz.key == key)
    quiz = session.scalar(wanted.with_for_update(key_share=True) if lock else wanted)
    if quiz is None:
        raise NotFoundError(_("This exercise or exam is not available."))
    return quiz


def find_exam(session: Session, viewer: Viewer, key: str, *, lock: bool = False) -> Quiz:
    quiz = find_quiz(session, viewer, key, lock=lock)
    if not quiz.is_exam:
        raise NotFoundError(_("There is no such exam."))
    return quiz


def offered(session: Session, scope: ColumnElement[bool]) -> list[Offered]:
    rows = session.execute(
        select(Question.key, Topic.key, Question.exam_only, QuestionVersion.id)
        .join(Topic, Topic.id == Question.topic_id)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(scope)
        .order_by(Topic.id, Question.id)
    )
    return [Offered(*row) for row in rows]


def drawn_evenly(session: Session, scope: ColumnElement[bool], length: int) -> list[Offered]:
    """At random, and spread over the topics. No topic can give more than `length`."""
    place = func.row_number().over(partition_by=Question.topic_id, order_by=func.random())
    shuffled = select(Question.id, place.label("place")).where(scope).subquery()
    enough = select(shuffled.c.id).where(shuffled.c.place <= length)
    return spread(offered(session, Question.id.in_(enough)), length, SystemRandom())


def offered_to(session: Session, quiz: Quiz, now: datetime) -> list[Offered]:
    """Before an exam opens, what will be on offer when it does."""
    usable = usable_questions(quiz.course_id, max(now, quiz.opens_at or now), exam=quiz.is_exam)
    wanted = Question.key.in_(quiz.question_keys) | Topic.key.in_(quiz.draws)
    return offered(session, usable & wanted)


def _known_to(viewer: Viewer) -> Select[Quiz]:
    quizzes = select(Quiz).where(Quiz.course_id == viewer.course.id)
    return quizzes if sees_unreleased(viewer) else quizzes.where(Quiz.published)
