"""Working out the scores of a course's columns."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.services.features import Feature, course_features
from courselight.services.grades.columns import IS_WAITING, set_scores
from courselight.services.jobs.queue import enqueue
from courselight.services.link_targets import PRACTICE, split_target
from courselight.services.questions.bank import usable_questions
from courselight.services.sessions import SESSION_LIFE
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.grades import GradeColumn, Score
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import Question, QuestionVersion, Topic


def queue_grading(site: Site) -> None:
    """For courses in which somebody may have answered lately, or whose scores still wait."""
    lately = Course.launched_at > site.now() - SESSION_LIFE - timedelta(hours=2)
    waiting = select(Score).where(Score.column_id == GradeColumn.id, IS_WAITING).exists()
    graded = (
        select(Course.id).join(GradeColumn).where(GradeColumn.error.is_(None), lately | waiting)
    )
    with site.database.write() as session:
        for course_id in session.scalars(graded.distinct()).all():
            enqueue(site, session, "grade_course", course_id=course_id)


def update_scores(site: Site, course_id: int) -> None:
    with site.database.read() as session:
        course = session.get(Course, course_id)
        if course is None or Feature.PRACTICE not in course_features(session, course):
            return
        columns = session.scalars(select(GradeColumn).filter_by(course_id=course_id)).all()
        scores = [(column, _practice_scores(session, column, site.now())) for column in columns]
    with site.database.write() as session:
        for column, values in scores:
            set_scores(session, column, values)


def _practice_scores(session: Session, column: GradeColumn, now: datetime) -> dict[int, float]:
    """As `link_targets.PRACTICE_RULE` tells it."""
    kind, topic_key = split_target(column.target)
    if kind != PRACTICE:
        return {}
    questions = select(Question.id).where(usable_questions(column.course_id, now))
    if topic_key:
        questions = questions.join(Topic).where(Topic.key == topic_key)
    total = session.execute(select(func.count()).select_from(questions.subquery())).scalar_one()
    mastered = session.execute(
        select(PracticeSession.person_id, func.count(QuestionVersion.question_id.distinct()))
        .select_from(Answer)
        .join(PracticeSession)
        .join(QuestionVersion)
        .where(Answer.counts, Answer.score == 1, QuestionVersion.question_id.in_(questions))
        .group_by(PracticeSession.person_id)
    )
    return {person_id: 100 * count / total for person_id, count in mastered}
