"""What a message may claim. Each figure is measured over at least five people, or is absent."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.practice.planning import SESSION_LENGTH
from courselight.services.access import SMALLEST_GROUP, analysed_students
from courselight.services.insights.log import counted_answers
from courselight.services.practice.settings import practice_settings
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.privacy import IS_ANALYSED

_WEEK = timedelta(days=7)
_BREAK = timedelta(minutes=10)  # a longer gap between two answers is no time spent on one
_LATEST_ANSWERS = 5000


@dataclass(frozen=True)
class Figures:
    seconds_an_answer: float | None = None
    practised_this_week: frozenset[int] = frozenset()
    passed_before: tuple[int, int] | None = None  # of how many who practised in earlier runs

    def classmates_this_week(self, person_id: int) -> int | None:
        count = len(self.practised_this_week - {person_id})
        return count if count >= SMALLEST_GROUP else None


def measure(session: Session, course: Course, now: datetime) -> Figures:
    pace = _pace(session, course.id)
    if not practice_settings(session, course.id).show_class_figures:
        return Figures(pace)
    active = counted_answers(analysed_students(course.id), PracticeSession.person_id)
    people = session.scalars(active.where(Answer.answered_at > now - _WEEK).distinct())
    return Figures(pace, frozenset(people), _passed_before(session, course, now))


def _pace(session: Session, course_id: int) -> float | None:
    """From one answer of a session to the next, so reading the explanation is included."""
    columns = Answer.session_id, Answer.answered_at, PracticeSession.person_id
    latest = counted_answers(analysed_students(course_id), *columns).order_by(Answer.id.desc())
    gaps: dict[int, list[float]] = defaultdict(list)
    for before, after in pairwise(sorted(session.execute(latest.limit(_LATEST_ANSWERS)))):
        gap = after.answered_at - before.answered_at
        if before.session_id == after.session_id and timedelta() < gap < _BREAK:
            gaps[after.person_id].append(gap.total_seconds())
    return fmean(map(fmean, gaps.values())) if len(gaps) >= SMALLEST_GROUP else None


def _passed_before(session: Session, course: Course, now: datetime) -> tuple[int, int] | None:
    """Among those who finished an earlier run with at least a session's worth of right answers."""
    same = Course.context_id.in_(course.copied_from)
    runs = select(Course.id).where(
        Course.deployment_id == course.deployment_id,
        Course.ends_at <= now,
        same | (Course.series == course.series) if course.series else same,
    )
    finished = (
        Membership.course_id.in_(runs) & IS_ANALYSED & Membership.outcome.in_(["pass", "fail"])
    )
    outcomes = session.scalars(
        counted_answers(finished, Membership.outcome)
        .where(Answer.score == 1)
        .group_by(Membership.course_id, Membership.person_id, Membership.outcome)
        .having(func.count() >= SESSION_LENGTH)
    ).all()
    return (outcomes.count("pass"), len(outcomes)) if len(outcomes) >= SMALLEST_GROUP else None
