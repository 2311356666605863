"""Courses whose data has fallen behind the schedule."""

from datetime import timedelta

from sqlalchemy import ColumnElement, exists, func, or_, select

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.jobs import pauses
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.services.sources import known_kinds
from courselight.services.sync.schedule import in_term, may_be_synced
from courselight.store.tables.activity import CourseSync, Source
from courselight.store.tables.courses import Course


def stale_after(site: Site) -> timedelta:
    """One missed refresh is no cause for alarm."""
    return timedelta(minutes=2 * site.settings.refresh_minutes)


def is_stale(site: Site) -> ColumnElement[bool]:
    """A condition on `Course`: it should be synced, but is not tried or has a failing source."""
    now = site.now()
    lately = now - stale_after(site)
    polled = [name for name, kind in known_kinds().items() if kind.open]
    attempted_at = select(CourseSync.attempted_at).where(CourseSync.course_id == Course.id)
    lagging = exists().where(
        Source.course_id == Course.id,
        Source.kind.in_(polled),
        or_(
            Source.succeeded_at < lately, Source.succeeded_at.is_(None) & Source.error.is_not(None)
        ),
    )
    not_tried = func.coalesce(attempted_at.scalar_subquery(), Course.created_at) < lately
    return may_be_synced() & in_term(now) & (not_tried | lagging)


def sync_now(site: Site, course_id: int) -> None:
    """Even if its platform is paused, as the admin may just have mended it."""
    with site.database.write() as session:
        course = session.get(Course, course_id)
        if course is None:
            raise NotFoundError(_("This course is no longer in the list."))
        pauses.lift(session, course.deployment.platform_id, "sync_course")
        enqueue(site, session, "sync_course", course_id=course_id)
