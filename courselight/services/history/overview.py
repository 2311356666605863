"""The past courses of the whole site, for the admin. Counts only: the console shows no student."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Select, func, or_, select
from sqlalchemy.orm import Session, joinedload

from courselight.i18n import _
from courselight.services.courses.locking import lock_course
from courselight.services.history.catalogue import queue_import
from courselight.services.history.finished import finished_course_ids
from courselight.services.history.outcomes import decide_outcomes
from courselight.services.jobs.queue import enqueue
from courselight.services.paging import Paged, page_of_query
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.history import Origin, PastCourse
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.privacy import IS_ANALYSED


@dataclass(frozen=True)
class PastTerm:
    course: Course
    past: PastCourse | None  # None where a connected source gave the outcomes
    outcomes: Counter[str | None]
    job: Job | None  # that imports or removes it, unless that is done

    @property
    def pass_rate(self) -> float | None:
        """Those who withdrew did not pass."""
        known = self.outcomes.total() - self.outcomes[None]
        return self.outcomes["pass"] / known if known else None

    @property
    def working(self) -> bool:
        return self.job is not None and self.job.finished_at is None

    @property
    def error(self) -> str | None:
        if self.job:
            return self.job.error
        if self.past and self.past.imported_at is None:
            return _("Its import has not finished.")
        return self.past.error if self.past else None


def past_terms(site: Site, search: str = "", page: int = 1) -> Paged[PastTerm]:
    """The latest come first."""
    with_platform = joinedload(Course.deployment).joinedload(Deployment.platform)
    with site.database.read() as session:
        listed = _listed(session, search).options(with_platform)
        found: Paged[Course] = page_of_query(session, listed, page)
        return Paged(_terms(session, found.rows), found.number, found.pages, found.total)


def selected_courses(site: Site, course_ids: Collection[int] | None, search: str) -> list[Course]:
    """Those of `course_ids` that are history, or with None all that `search` finds."""
    with site.database.read() as session:
        listed = session.scalars(_listed(session, search))
        return [course for course in listed if course_ids is None or course.id in course_ids]


def set_pass_mark(site: Site, course_id: int, pass_mark: float | None) -> bool:
    """Without a pass mark, completion decides. False where the outcomes came from a bundle."""
    with site.database.write() as session:
        course, past = lock_course(session, course_id), session.get(PastCourse, course_id)
        if past is None or past.origin is not Origin.LMS:
            return False
        past.pass_mark = pass_mark
        if past.imported_at:
            decide_outcomes(session, course, past)
        return True


def import_again(site: Site, course_id: int) -> bool:
    """False where there is no LMS to ask."""
    with site.database.write() as session:
        past = session.get(PastCourse, course_id)
        if past is None or past.origin is not Origin.LMS:
            return False
        queue_import(site, session, course_id, past.pass_mark)
        return True


def ask_to_remove(site: Site, course_id: int) -> None:
    with site.database.write() as session:
        enqueue(site, session, "remove_past_course", course_id=course_id)


def _listed(session: Session, search: str) -> Select[Course]:
    platforms = session.scalars(select(Platform.id)).all()
    finished = [one for platform in platforms for one in finished_course_ids(session, platform)]
    return (
        select(Course)
        .outerjoin(PastCourse)
        .where(or_(~PastCourse.removed, Course.id.in_(finished)))
        .where(Course.title.icontains(search.strip(), autoescape=True))
        .order_by(Course.ends_at.desc(), Course.title, Course.id)
    )


def _terms(session: Session, courses: list[Course]) -> list[PastTerm]:
    ids = [course.id for course in courses]
    outcomes: dict[int, Counter[str | None]] = {course_id: Counter() for course_id in ids}
    for course_id, outcome, count in session.execute(
        select(Membership.course_id, Membership.outcome, func.count())
        .where(Membership.course_id.in_(ids), IS_ANALYSED)
        .group_by(Membership.course_id, Membership.outcome)
    ):
        outcomes[course_id][outcome] = count
    latest = (
        select(func.max(Job.id))
        .where(Job.course_id.in_(ids), Job.kind.in_(("import_past_course", "remove_past_course")))
        .group_by(Job.course_id)
        .correlate(None)
    )
    unfinished = select(Job).where(Job.id.in_(latest), Job.state != JobState.DONE)
    jobs = {job.course_id: job for job in session.scalars(unfinished)}
    imported = session.scalars(select(PastCourse).where(PastCourse.course_id.in_(ids)))
    pasts = {past.course_id: past for past in imported}
    return [PastTerm(one, pasts.get(one.id), outcomes[one.id], jobs.get(one.id)) for one in courses]
