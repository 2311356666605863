"""The courses of the whole site, for the admin. Counts only: the console shows no student."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.site import Site
from courselight.services.sync.staleness import is_stale
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment, Platform

PAGE_SIZE = 50


@dataclass(frozen=True)
class CourseInUse:
    course: Course
    platform_name: str
    students: int
    is_stale: bool
    synced_at: datetime | None  # of the source that lags most
    sync_error: str | None


@dataclass(frozen=True)
class CoursePage:
    courses: list[CourseInUse]
    total: int
    number: int
    stale: int  # on the whole site

    @property
    def is_last(self) -> bool:
        return self.number * PAGE_SIZE >= self.total


def courses_in_use(
    site: Site, search: str = "", page: int = 1, *, only_stale: bool = False
) -> CoursePage:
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
    with site.database.read() as session:
        total = session.execute(select(func.count(Course.id)).where(matching)).scalar_one()
        all_stale = session.execute(select(func.count(Course.id)).where(stale)).scalar_one()
        page = max(1, min(page, -(-total // PAGE_SIZE)))
        rows = session.execute(
            select(Course, Platform.name, students.scalar_subquery(), stale, synced_at, error)
            .join(Course.deployment)
            .join(Deployment.platform)
            .where(matching)
            .order_by(Course.launched_at.desc().nulls_last(), Course.id)
            .offset((page - 1) * PAGE_SIZE)
            .limit(PAGE_SIZE)
        )
        return CoursePage([CourseInUse(*row) for row in rows], total, page, all_stale)
