"""Noticing the maps that are out of date."""

from sqlalchemy import ColumnElement, exists, or_, select
from sqlalchemy.orm import Session

from courselight.services.courses.calendar import not_ended_by
from courselight.services.features import Feature, site_features
from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.jobs.queue import enqueue_each
from courselight.services.jobs.status import is_in_hand
from courselight.services.knowledge.basis import finished_courses, history_version
from courselight.services.site import Site
from courselight.store.tables.activity import Feed, Source
from courselight.store.tables.courses import Course
from courselight.store.tables.knowledge import CourseMap
from courselight.store.tables.platforms import Deployment, Platform

_BATCH = 200


def queue_due_maps(site: Site) -> None:
    with site.database.read() as session:
        if Feature.WARNINGS not in site_features(session):
            return
        due = []
        for platform_id in session.scalars(select(Platform.id).filter_by(enabled=True)).all():
            due += _due(site, session, platform_id)[:_BATCH]
    _queue(site, due)


def queue_first_map(site: Site, course: Course) -> None:
    """For a page, whose first visitor should not have to wait for the next round."""
    with site.database.read() as session:
        platform_id = session.get_one(Deployment, course.deployment_id).platform_id
        due = _due(site, session, platform_id, Course.id == course.id)
    _queue(site, due)


def _queue(site: Site, course_ids: list[int]) -> None:
    if course_ids:
        with site.database.write() as session:
            enqueue_each(site, session, "map_course", course_ids)


def _due(site: Site, session: Session, platform_id: int, *only: ColumnElement[bool]) -> list[int]:
    """Those whose own data, or whose platform's history, changed. The longest unchecked first."""
    now = site.now()
    synced = exists().where(
        Source.course_id == Course.id, Feed.source_id == Source.id, Feed.succeeded_at.is_not(None)
    )
    running = not_ended_by(now) | Course.replayed_at.is_not(None)
    history = history_version(session, finished_courses(session, platform_id))
    in_hand = is_in_hand("map_course", now)
    courses = session.execute(
        select(Course.id, Course.features_off)
        .join(Deployment)
        .outerjoin(CourseMap)
        .where(Deployment.platform_id == platform_id, ~ONLY_HISTORY, ~in_hand, *only)
        .where(
            or_(
                CourseMap.course_id.is_(None) & synced,
                synced.where(Feed.succeeded_at > CourseMap.checked_at),
                running & (CourseMap.history_version != history),
                CourseMap.this_class.is_not(None) & ~synced,  # its source was disconnected
            )
        )
        .order_by(CourseMap.checked_at.nulls_first(), Course.id)
    )
    return [course_id for course_id, off in courses if Feature.WARNINGS not in off]
