"""What a quiz gives the gradebook."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.services.jobs.queue import enqueue
from courselight.services.quizzes.disclosure import is_anonymous, released
from courselight.services.site import Site
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.quizzes import Attempt, Quiz


def quiz_scores(session: Session, quiz: Quiz, now: datetime) -> dict[int, float]:
    """Each person's best attempt, out of 100. Students and staff both read the gradebook."""
    if not released(quiz, now).score or is_anonymous(session, quiz):
        return {}
    best = session.execute(
        select(Attempt.person_id, func.max(100 * Attempt.marks / Attempt.length))
        .filter_by(quiz_id=quiz.id, trial=False, anonymous=False)
        .group_by(Attempt.person_id)
    )
    return {person_id: score for person_id, score in best if score is not None}


def queue_grades(site: Site, session: Session, course_id: int) -> None:
    if session.scalar(select(GradeColumn.id).filter_by(course_id=course_id).limit(1)):
        enqueue(site, session, "grade_course", course_id=course_id)
