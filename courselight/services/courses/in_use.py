"""The courses of the whole site, for the admin. Counts only: the console shows no student."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.paging import Paged, page_of_query
from courselight.services.site import Site
from courselight.services.sync.staleness import is_stale
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment, Platform


@dataclass(frozen=True)
class CourseInUse:
    course: Course
    platform_name: str
    students: int
    is_stale: bool
    synced_at: datetime | None  # of the source that lags most
    sync_error: str | None


@dataclass(frozen=True)
class CoursesInUse:
    page: Paged[CourseInUse]
    stale: int  # on the whole site


def courses_in_use(
    site: Site, search: str = "", page: int = 1, *, only_stale: bool = False
) -> CoursesInUse:
    """The most recently opened come first."""
    matching = Course.title.icontains(search.strip(), autoescape=True) & ~ONLY_HISTORY
    stale = is_stale(site)
    if only_stale:
        matching &= stale
    sources = select(Source).where(Source.course_id == Course.id)
    synced_at = sources.with_only_columns(func.min(Source.succeeded_at)).scalar_subquery()
    error = sources.with_only_columns(func.min(Source.error)).scalar_subquery()
    students = select(func.count()).where(
        Membership.course_id == Course.id, Membership.is_student, Membership.left_at.is_(None)
    )
    listed = (
        select(Course, Platform.name, students.scalar_subquery(), stale, synced_at, error)
        .join(Course.deployment)
        .join(Deployment.platform)
        .where(matching)
        .order_by(Course.launched_at.desc().nulls_last(), Course.id)
    )
    with site.database.read() as session:
        all_stale = session.execute(select(func.count(Course.id)).where(stale)).scalar_one()
        return CoursesInUse(page_of_query(session, listed, page, CourseInUse), all_stale)
