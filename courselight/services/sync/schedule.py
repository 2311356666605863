"""Choosing the courses whose turn it is."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Select, and_, or_, select

from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.jobs.queue import enqueue_each
from courselight.services.site import Site
from courselight.store.tables.activity import CourseSync
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment, Platform

_BATCH = 200
AROUND_THE_TERM = timedelta(weeks=4)  # rosters fill before it, and final marks come after it


def queue_due_syncs(site: Site, *, most: int = _BATCH) -> None:
    """Queue those that waited longest. A course keeps its place until its sync begins, so slow
    workers never face more than `most` of these jobs for a platform."""
    now = site.now()
    with site.database.write() as session:
        due = _due(now, timedelta(minutes=site.settings.refresh_minutes))
        # Platform by platform, or one that is down would fill every batch.
        for platform_id in session.scalars(select(Platform.id)).all():
            batch = due.where(Deployment.platform_id == platform_id).limit(most)
            enqueue_each(site, session, "sync_course", session.scalars(batch))


def may_be_synced() -> ColumnElement[bool]:
    connected = select(Deployment.id).join(Platform).where(Platform.enabled, Deployment.approved)
    return Course.deployment_id.in_(connected.correlate(None)) & ~ONLY_HISTORY


def in_term(now: datetime) -> ColumnElement[bool]:
    return and_(
        Course.replayed_at.is_(None),
        or_(Course.starts_at.is_(None), Course.starts_at <= now + AROUND_THE_TERM),
        or_(Course.ends_at.is_(None), Course.ends_at >= now - AROUND_THE_TERM),
    )


def _due(now: datetime, interval: timedelta) -> Select[int]:
    running = in_term(now)
    changed = or_(
        CourseSync.timezone != Course.timezone,
        CourseSync.starts_at.is_distinct_from(Course.starts_at),
        CourseSync.replayed_at.is_distinct_from(Course.replayed_at),
    )
    return (
        select(Course.id)
        .join(Deployment)
        .outerjoin(CourseSync)
        .where(may_be_synced())
        .where(
            or_(
                running & CourseSync.attempted_at.is_(None),
                running & (CourseSync.attempted_at <= now - interval),
                CourseSync.course_id.is_not(None) & changed,
            )
        )
        .order_by(CourseSync.attempted_at.nulls_first(), Course.id)
    )
