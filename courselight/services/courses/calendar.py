"""Time as a course knows it."""

from datetime import datetime

from courselight.services.site import Site
from courselight.store.tables.courses import Course


def course_now(site: Site, course: Course) -> datetime:
    """The present, or the moment at which a replayed term stands."""
    return course.replayed_at or site.now()
