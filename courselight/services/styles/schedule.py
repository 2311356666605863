"""Noticing the courses whose study habits are out of date."""

from datetime import timedelta

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from courselight.services.features import Feature, site_features
from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.jobs.queue import enqueue
from courselight.services.jobs.status import is_in_hand
from courselight.services.site import Site
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.styles import StyleRun

_JOB = "analyse_styles"
_BATCH = 200
_FRESH_FOR = timedelta(hours=23)


def queue_analysis(site: Site, session: Session, course_id: int) -> None:
    enqueue(site, session, _JOB, course_id=course_id)


def queue_due_analyses(site: Site, course_id: int | None = None) -> None:
    """Daily for a course that is in use, and sooner for one that had nothing to measure."""
    now = site.now()
    synced = exists().where(Source.course_id == Course.id, Source.succeeded_at > StyleRun.made_at)
    in_hand = is_in_hand(_JOB, now)
    changed = or_(StyleRun.made_at.is_(None), synced, Course.launched_at > StyleRun.made_at)
    courses = (
        select(Course.id, Course.features_off, StyleRun.made_at, StyleRun.measured)
        .join(Course.deployment)
        .join(Deployment.platform)
        .outerjoin(StyleRun, StyleRun.course_id == Course.id)
        .where(Platform.enabled, ~ONLY_HISTORY, changed, ~in_hand)
        .order_by(StyleRun.made_at.nulls_first(), Course.id)
    )
    with site.database.read() as session:
        if Feature.STYLES not in site_features(session):
            return
        found = session.execute(courses.where(Course.id == course_id) if course_id else courses)
        due = [
            course
            for course, off, made_at, measured in found
            if Feature.STYLES not in off and (not measured or now - made_at >= _FRESH_FOR)
        ]
    if due:
        with site.database.write() as session:
            for course in due[:_BATCH]:
                queue_analysis(site, session, course)
