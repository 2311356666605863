"""The service may have run on after its backup. What it did in that time must not be done twice."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from courselight.services.courses.link_targets import PRACTICE, QUIZ
from courselight.services.grades.columns import IS_WAITING
from courselight.services.warnings.digests import digest_key
from courselight.services.warnings.timing import monday_of
from courselight.store.tables.canvas import CanvasTurn
from courselight.store.tables.courses import Course
from courselight.store.tables.follow_ups import ListPreference
from courselight.store.tables.grades import GradeColumn, Score
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.outbox import Delivery, OutgoingMessage
from courselight.store.tables.platforms import Invitation
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.quizzes import Attempt, Quiz
from courselight.store.tables.reminders import Subscription
from courselight.store.tables.retention import DeletionNotice
from courselight.store.tables.sessions import AdminSession, LaunchSession
from courselight.store.upsert import insert

_MAY_HAVE_GONE = "Courselight was restored from a backup, and this may have been sent before that."
_MARKED_WITHIN = timedelta(hours=1)  # by then an answer has long been counted in its score


@dataclass(frozen=True)
class HeldBack:
    messages: int = 0
    grade_columns: int = 0


def settle(session: Session, made_at: datetime, now: datetime) -> HeldBack:
    # Since the backup these may have been ended, used up or withdrawn. A deletion that is still
    # due is announced afresh.
    for table in (LaunchSession, AdminSession, Invitation, CanvasTurn, DeletionNotice):
        session.execute(delete(table))
    _hand_back_jobs(session)
    held = HeldBack(_hold_messages(session), _hold_grades(session, made_at, now))
    _skip_reminders(session, now)
    _skip_digests(session, now)
    return held


def _hand_back_jobs(session: Session) -> None:
    free = {"running_key": None, "lease": None, "leased_until": None}
    running = update(Job).filter_by(state=JobState.RUNNING)
    session.execute(running.values(state=JobState.WAITING, attempts=Job.attempts - 1, **free))


def _hold_messages(session: Session) -> int:
    held = session.scalars(
        update(OutgoingMessage)
        .where(OutgoingMessage.delivery.in_([Delivery.WAITING, Delivery.SENDING]))
        .values(delivery=Delivery.UNCERTAIN, error=_MAY_HAVE_GONE)
        .returning(OutgoingMessage.id)
    )
    return len(held.all())


def _hold_grades(session: Session, made_at: datetime, now: datetime) -> int:
    """Columns with a score on its way, which would overwrite any later one in the gradebook."""
    lately = made_at - _MARKED_WITHIN
    waiting = select(Score).where(Score.column_id == GradeColumn.id, IS_WAITING)
    practised = select(PracticeSession.course_id).join(Answer).where(Answer.answered_at > lately)
    sat = select(Attempt.quiz_id).where(Attempt.closed_at.is_(None) | (Attempt.closed_at > lately))
    unsettled_quiz = select(Quiz).where(
        Quiz.course_id == GradeColumn.course_id,
        GradeColumn.target == f"{QUIZ}/" + Quiz.key,
        Quiz.id.in_(sat) | (Quiz.grades_due_at <= now),
    )
    unsettled_practice = GradeColumn.target.startswith(PRACTICE) & GradeColumn.course_id.in_(
        practised
    )
    notice = (
        f"Courselight was restored from a backup of {made_at:%Y-%m-%d %H:%M} UTC and lacks later "
        "work. Export the gradebook before you send again: it may hold newer grades than these."
    )
    held = session.scalars(
        update(GradeColumn)
        .where(GradeColumn.error.is_(None))
        .where(or_(waiting.exists(), unsettled_quiz.exists(), unsettled_practice))
        .values(error=notice)
        .returning(GradeColumn.id)
    )
    return len(held.all())


def _skip_reminders(session: Session, now: datetime) -> None:
    """One that is due counts as written today."""
    subscribed = select(Subscription, Course).join(Course)
    for reader, course in session.execute(
        subscribed.where(Subscription.reminders | Subscription.news)
    ).all():
        today = course.day_of(now)
        if reader.written_on is None or (today - reader.written_on).days >= reader.every_days:
            reader.written_on = today


def _skip_digests(session: Session, now: datetime) -> None:
    """Takes up the occasion for this week's list, and last week's, which may still be showing."""
    readers = select(ListPreference.person_id, Course).join(
        Course, Course.id == ListPreference.course_id
    )
    for person_id, course in session.execute(readers.where(ListPreference.digest)).all():
        monday = monday_of(course, now)
        for week in (monday - timedelta(weeks=1), monday):
            taken = insert(session, OutgoingMessage).values(
                course_id=course.id,
                recipient_id=person_id,
                key=digest_key(week),
                delivery=Delivery.UNCERTAIN,
                error=_MAY_HAVE_GONE,
                created_at=now,
            )
            session.execute(taken.on_conflict_do_nothing())
