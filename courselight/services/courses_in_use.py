"""The courses of the whole site, for the admin. Counts only: the console shows no student."""

from dataclasses import dataclass

from sqlalchemy import func, select

from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment, Platform

PAGE_SIZE = 50


@dataclass(frozen=True)
class CourseInUse:
    course: Course
    platform_name: str
    students: int


@dataclass(frozen=True)
class CoursePage:
    courses: list[CourseInUse]
    total: int
    number: int

    @property
    def is_last(self) -> bool:
        return self.number * PAGE_SIZE >= self.total


def courses_in_use(site: Site, search: str = "", page: int = 1) -> CoursePage:
    """The most recently opened come first."""
    matching = Course.title.icontains(search.strip(), autoescape=True) & ~ONLY_HISTORY
    students = select(func.count()).where(
        Membership.course_id == Course.id, Membership.is_student, Membership.left_at.is_(None)
    )
    with site.database.read() as session:
        total = session.execute(select(func.count(Course.id)).where(matching)).scalar_one()
        page = max(1, min(page, -(-total // PAGE_SIZE)))
        rows = session.execute(
            select(Course, Platform.name, students.scalar_subquery())
            .join(Course.deployment)
            .join(Deployment.platform)
            .where(matching)
            .order_by(Course.launched_at.desc().nulls_last(), Course.id)
            .offset((page - 1) * PAGE_SIZE)
            .limit(PAGE_SIZE)
        )
        return CoursePage([CourseInUse(*row) for row in rows], total, page)
