"""One sync of one course: every stream of every source, each failing on its own."""

import logging
from contextlib import closing
from datetime import timedelta
from zoneinfo import available_timezones

from sqlalchemy import select

from courselight.adapters.interface import Adapter, NotOfferedError, pages_of
from courselight.errors import CourselightError, PassingError
from courselight.i18n import _
from courselight.records.periods import BEGINNING, Period
from courselight.records.streams import Stream
from courselight.services.courses.calendar import course_now
from courselight.services.courses.locking import lock_course
from courselight.services.history.finished import is_only_history
from courselight.services.jobs.queue import enqueue
from courselight.services.lti.connections import connected_course
from courselight.services.site import Site
from courselight.services.sources import ensure_source, known_kinds
from courselight.services.sync.alignment import aligned_course
from courselight.services.sync.gathering import gathered
from courselight.services.sync.pages import open_feed, store_pages, store_roster
from courselight.store.tables.activity import CourseSync, Feed, Source
from courselight.store.tables.courses import Course
from courselight.store.tables.history import Origin, PastCourse

_BEFORE_THE_START = timedelta(weeks=4)  # looking in early is among the first signs of engagement

log = logging.getLogger(__name__)


def sync_course(site: Site, course_id: int) -> None:
    """Store what is new and queue the analysis. A source's failure is raised only after that."""
    if connected_course(site, course_id) is None:
        return
    course, sources = _begin(site, course_id)
    failures = [failure for source in sources for failure in _sync_source(site, course, source)]
    with site.database.write() as session:
        if not is_only_history(session, course_id):
            enqueue(site, session, "analyse_course", course_id=course_id)
    if failures:
        raise max(failures, key=lambda failure: isinstance(failure, PassingError))


def _begin(site: Site, course_id: int) -> tuple[Course, list[Source]]:
    with site.database.write() as session:
        course = aligned_course(session, course_id)
        session.get_one(CourseSync, course_id).attempted_at = site.now()
        past = session.get(PastCourse, course_id)
        is_in_the_lms = past is None or past.origin is Origin.LMS
        for name, kind in known_kinds().items():
            if is_in_the_lms and kind.applies(session, course):
                ensure_source(session, course_id, name)
        sources = select(Source).filter_by(course_id=course_id).order_by(Source.id)
        return course, list(session.scalars(sources))


def _sync_source(site: Site, course: Course, source: Source) -> list[CourselightError]:
    kind = known_kinds().get(source.kind)
    if kind is None or kind.open is None:
        return []
    failures = []
    try:
        with closing(kind.open(site, course, source)) as adapter:
            course = _with_details(site, course, adapter)
            for stream in Stream:
                if failure := _sync_stream(site, course, source, adapter, stream):
                    failures.append(failure)
    except Exception as error:
        failures.append(_fit_to_show(error))
    with site.database.write() as session:
        if stored := session.get(Source, source.id):
            stored.error = str(failures[0]) if failures else None
            stored.succeeded_at = stored.succeeded_at if failures else site.now()
    return failures


def _sync_stream(
    site: Site, course: Course, source: Source, adapter: Adapter, stream: Stream
) -> CourselightError | None:
    try:
        if stream is Stream.ROSTER:
            store_roster(site, source, adapter.roster())
        else:
            with site.database.read() as session:
                cursor = session.scalar(
                    select(Feed.cursor).filter_by(source_id=source.id, stream=stream)
                )
            pages = pages_of(adapter, stream, cursor, _window(site, course))
            store_pages(site, source, stream, gathered(pages) if stream is Stream.EVENTS else pages)
    except NotOfferedError as reason:
        with open_feed(site, source, stream) as (_session, _course, feed):
            feed.not_offered, feed.error, feed.gap = str(reason), None, None
    except Exception as error:
        failure = _fit_to_show(error)
        with open_feed(site, source, stream) as (_session, _course, feed):
            feed.not_offered, feed.error = None, str(failure)
        return failure
    return None


def _with_details(site: Site, course: Course, adapter: Adapter) -> Course:
    """Fill in what the source knows of the course, until an instructor has confirmed settings."""
    details = adapter.details()
    with site.database.write() as session:
        course = lock_course(session, course.id)
        course.series = course.series or details.series
        if course.set_up_at is None:
            course.starts_at = course.starts_at or details.starts_at
            course.ends_at = course.ends_at or details.ends_at
            if course.timezone == "UTC" and details.timezone in available_timezones():
                course.timezone = str(details.timezone)
    return course


def _window(site: Site, course: Course) -> Period:
    now = course_now(site, course)
    start = course.starts_at - _BEFORE_THE_START if course.starts_at else BEGINNING
    return Period(min(start, now), now)


def _fit_to_show(error: Exception) -> CourselightError:
    if isinstance(error, CourselightError):
        return error
    # Its own text may hold a token or a student's data, and instructors read what is stored.
    log.error("A source failed unexpectedly", exc_info=error)
    return PassingError(
        _("An unexpected error stopped the sync. The worker's log has the details.")
    )
