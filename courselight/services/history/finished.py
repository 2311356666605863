"""Which courses are history."""

from sqlalchemy import and_, case, exists, func, or_, select
from sqlalchemy.orm import Session

from courselight.store.tables.activity import CourseSync
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.history import PastCourse
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.privacy import IS_ANALYSED

# Imported for the models and opened by nobody: never refreshed, analysed or listed as in use.
ONLY_HISTORY = and_(
    exists().where(PastCourse.course_id == Course.id).correlate(Course),
    Course.launched_at.is_(None),
    Course.set_up_at.is_(None),
)


def finished_course_ids(session: Session, platform_id: int) -> list[int]:
    """Courses that had ended when they were last read, and have outcomes. Earliest end first."""
    read_at = func.coalesce(
        Course.replayed_at, PastCourse.imported_at, CourseSync.attempted_at, Course.created_at
    )
    # With EXISTS, PostgreSQL may read every membership instead of one for each course.
    # CASE makes it ask only of courses that have ended: a running one would be read to its end.
    graded = (
        select(Membership.person_id)
        .where(Membership.course_id == Course.id, Membership.outcome.in_(("pass", "fail")))
        .where(IS_ANALYSED)
        .limit(1)
        .scalar_subquery()
        .is_not(None)
    )
    whole = and_(PastCourse.imported_at.is_not(None), ~PastCourse.removed)
    return list(
        session.scalars(
            select(Course.id)
            .join(Deployment)
            .outerjoin(PastCourse)
            .outerjoin(CourseSync)
            .where(Deployment.platform_id == platform_id, case((Course.ends_at <= read_at, graded)))
            .where(or_(PastCourse.course_id.is_(None), whole))
            .order_by(Course.ends_at, Course.id)
        )
    )


def is_only_history(session: Session, course_id: int) -> bool:
    return session.scalar(select(Course.id).where(Course.id == course_id, ONLY_HISTORY)) is not None
