"""Courses that ran with Courselight become history by themselves."""

from sqlalchemy import exists, func, or_, select
from sqlalchemy.orm import Session, aliased

from courselight.services.history.catalogue import deployments_with_access, queue_import
from courselight.services.history.outcomes import USUAL_PASS_MARK
from courselight.services.site import Site
from courselight.services.sync.schedule import AROUND_THE_TERM
from courselight.store.tables.courses import Course
from courselight.store.tables.history import PastCourse


def queue_ended_courses(site: Site) -> None:
    """Once their final marks are in, which is when they stop being refreshed."""
    other = aliased(Course)
    taken_or_refused = exists().where(
        other.deployment_id == Course.deployment_id,
        other.lms_id == Course.lms_id,
        PastCourse.course_id == other.id,
        # A course whose end was moved after its import is read again.
        or_(
            PastCourse.removed,
            PastCourse.imported_at.is_(None),
            PastCourse.imported_at >= other.ends_at,
        ),
    )
    due = select(Course.id).where(
        Course.set_up_at.is_not(None),
        Course.replayed_at.is_(None),
        Course.ends_at < site.now() - AROUND_THE_TERM,
        ~taken_or_refused,
    )
    for deployment in deployments_with_access(site):
        if deployment.platform.enabled:
            with site.database.write() as session:
                pass_mark = usual_pass_mark(session, deployment.id)
                for course_id in session.scalars(due.filter_by(deployment_id=deployment.id)).all():
                    queue_import(site, session, course_id, pass_mark)


def usual_pass_mark(session: Session, deployment_id: int) -> float:
    """The one that most of this LMS's past courses have."""
    marks = (
        select(PastCourse.pass_mark)
        .join(Course)
        .where(Course.deployment_id == deployment_id, PastCourse.pass_mark.is_not(None))
        .group_by(PastCourse.pass_mark)
        .order_by(func.count().desc(), PastCourse.pass_mark)
    )
    usual = session.scalar(marks.limit(1))
    return USUAL_PASS_MARK if usual is None else usual
