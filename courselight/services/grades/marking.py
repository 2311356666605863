"""Working out the scores of a course's columns."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from courselight.services.access import Viewer
from courselight.services.courses.link_targets import PRACTICE, QUIZ, split_target
from courselight.services.features import Feature, course_features
from courselight.services.grades.columns import IS_WAITING, set_scores
from courselight.services.jobs.queue import enqueue_each
from courselight.services.launch_sessions import SESSION_LIFE
from courselight.services.practice.settings import practice_settings
from courselight.services.practice.topics import topic_titles
from courselight.services.questions.bank import usable_questions
from courselight.services.quizzes.scores import quiz_scores
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.grades import GradeColumn, Score
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import Question, QuestionVersion, Topic
from courselight.store.tables.quizzes import Quiz


@dataclass(frozen=True)
class PracticeGrade:
    topic_title: str | None  # None for all topics
    mastered: int
    total: int


def queue_grading(site: Site) -> None:
    """For courses in which somebody may have answered lately, or whose scores still wait."""
    lately = Course.launched_at > site.now() - SESSION_LIFE - timedelta(hours=2)
    waiting = select(Score).where(Score.column_id == GradeColumn.id, IS_WAITING).exists()
    graded = (
        select(Course.id).join(GradeColumn).where(GradeColumn.error.is_(None), lately | waiting)
    )
    with site.database.write() as session:
        enqueue_each(site, session, "grade_course", session.scalars(graded.distinct()))


def update_scores(site: Site, course_id: int) -> None:
    with site.database.read() as session:
        course = session.get(Course, course_id)
        if course is None or Feature.PRACTICE not in course_features(session, course):
            return
        columns = session.scalars(select(GradeColumn).filter_by(course_id=course_id)).all()
        scores = [(column, _scores(session, column, site.now())) for column in columns]
    with site.database.write() as session:
        for column, values in scores:
            # A score that may no longer be told must not wait to be sent.
            withdrawn = Score.column_id == column.id, Score.person_id.not_in(values)
            session.execute(delete(Score).where(*withdrawn))
            set_scores(session, column, values)


def practice_grades(site: Site, viewer: Viewer) -> list[PracticeGrade]:
    """The viewer's own standing in each column that grades practice."""
    course_id, grades = viewer.course.id, []
    columns = select(GradeColumn.target).filter_by(course_id=course_id).order_by(GradeColumn.id)
    with site.database.read() as session:
        targets = map(split_target, session.scalars(columns).all())
        topic_keys = [key for kind, key in targets if kind == PRACTICE]
        if not topic_keys or practice_settings(session, course_id).anonymous:
            return []
        titles = {topic.key: topic.title for topic in topic_titles(session, course_id)}
        own = PracticeSession.person_id == viewer.person_id
        for key in topic_keys:
            total, mastered = _mastery(session, course_id, key, site.now(), own)
            if total:
                grades.append(PracticeGrade(titles.get(key or ""), sum(mastered.values()), total))
    return grades


def _scores(session: Session, column: GradeColumn, now: datetime) -> dict[int, float]:
    kind, key = split_target(column.target)
    if kind == QUIZ:
        quiz = session.scalar(select(Quiz).filter_by(course_id=column.course_id, key=key))
        return quiz_scores(session, quiz, now) if quiz else {}
    if kind != PRACTICE or practice_settings(session, column.course_id).anonymous:
        return {}
    total, mastered = _mastery(session, column.course_id, key, now)
    return {person_id: 100 * count / total for person_id, count in mastered.items()}


def _mastery(
    session: Session,
    course_id: int,
    topic_key: str | None,
    now: datetime,
    *among: ColumnElement[bool],
) -> tuple[int, dict[int, int]]:
    """How many questions there are, and how many each person has, by `PRACTICE_RULE`."""
    questions = select(Question.id).where(usable_questions(course_id, now))
    if topic_key:
        questions = questions.join(Topic).where(Topic.key == topic_key)
    total = session.execute(select(func.count()).select_from(questions.subquery())).scalar_one()
    mastered = session.execute(
        select(PracticeSession.person_id, func.count(QuestionVersion.question_id.distinct()))
        .select_from(Answer)
        .join(PracticeSession)
        .join(QuestionVersion)
        .where(Answer.counts, Answer.score == 1, QuestionVersion.question_id.in_(questions), *among)
        .group_by(PracticeSession.person_id)
    )
    return total, dict(mastered.all())
