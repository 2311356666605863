"""Choosing past courses from an LMS's catalogue."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Select, delete, exists, or_, select
from sqlalchemy.orm import Session, joinedload

from courselight.clock import timezone_names
from courselight.errors import LastingError, NotFoundError
from courselight.i18n import _
from courselight.records.catalogue import CatalogueCourse
from courselight.services.jobs.queue import enqueue
from courselight.services.lms import LmsAccount, site_account
from courselight.services.paging import Paged, page_of_query
from courselight.services.privacy.bars import Bars, Ids
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.history import (
    LMS_PREFIX,
    EndedCourse,
    Origin,
    PastCourse,
    PastListing,
)
from courselight.store.tables.jobs import Job
from courselight.store.tables.platforms import Deployment

_LISTING_JOB = "list_ended_courses"


@dataclass(frozen=True)
class Offer:
    deployment: Deployment
    listing: PastListing | None
    job: Job | None  # the latest reading of the catalogue
    courses: Paged[EndedCourse]  # those not imported yet


def deployments_with_access(site: Site) -> list[Deployment]:
    approved = select(Deployment).filter_by(approved=True).options(joinedload(Deployment.platform))
    with site.database.read() as session:
        deployments = session.scalars(approved.order_by(Deployment.id)).all()
        return [one for one in deployments if site_account(session, one.id)]


def required_account(session: Session, deployment_id: int) -> LmsAccount:
    account = site_account(session, deployment_id)
    if account is None:
        raise LastingError(_("Courselight has no access to the whole of this LMS."))
    return account


def ask_for_listing(site: Site, deployment_id: int) -> None:
    with site.database.write() as session:
        required_account(session, deployment_id)
        enqueue(site, session, _LISTING_JOB, deployment_id=deployment_id)


def list_ended_courses(site: Site, deployment_id: int) -> None:
    with site.database.read() as session:
        account = required_account(session, deployment_id)
    listed = {one.lms_id: one for one in account.catalogue(site, deployment_id)}.values()
    now = site.now()
    over = [one for one in listed if one.ends_at is None or one.ends_at <= now]
    dated = [one for one in over if one.starts_at and one.ends_at and one.starts_at < one.ends_at]
    with site.database.write() as session:
        by_ids = {Ids(one.context_id, one.lms_id): one for one in dated}
        erased = Bars(site, session, deployment_id).erased_courses(by_ids)
        kept = (one for ids, one in by_ids.items() if ids not in erased)
        session.execute(delete(EndedCourse).filter_by(deployment_id=deployment_id))
        session.add_all(_ended(deployment_id, one) for one in kept)
        undated = len(over) - len(dated)
        session.merge(PastListing(deployment_id=deployment_id, read_at=now, undated=undated))


def offer(site: Site, deployment_id: int, search: str = "", page: int = 1) -> Offer:
    jobs = select(Job).filter_by(kind=_LISTING_JOB).order_by(Job.id.desc()).limit(1)
    with site.database.read() as session:
        with_platform = [joinedload(Deployment.platform)]
        deployment = session.get(Deployment, deployment_id, options=with_platform)
        if deployment is None:
            raise NotFoundError(_("There is no such platform."))
        return Offer(
            deployment,
            session.get(PastListing, deployment_id),
            session.scalar(
                jobs.where(Job.arguments["deployment_id"].as_integer() == deployment_id)
            ),
            page_of_query(session, _on_offer(deployment_id, search), page),
        )


def choose_courses(
    site: Site,
    deployment_id: int,
    lms_ids: Collection[str] | None,
    pass_mark: float | None,
    search: str = "",
) -> int:
    """Queue the import of these courses, or with None of all that `search` finds.

    Without a pass mark, completion decides.
    """
    with site.database.read() as session:
        required_account(session, deployment_id)
        found = session.scalars(_on_offer(deployment_id, search))
        chosen = [one for one in found if lms_ids is None or one.lms_id in lms_ids]
    for ended in chosen:
        with site.database.write() as session:
            bars = Bars(site, session, deployment_id)
            if not bars.erasure_of_course(Ids(ended.context_id, ended.lms_id)):
                queue_import(site, session, _course_of(site, session, ended).id, pass_mark)
    return len(chosen)


def queue_import(site: Site, session: Session, course_id: int, pass_mark: float | None) -> None:
    fresh = {"imported_at": None, "error": None, "removed": False}
    session.merge(PastCourse(course_id=course_id, origin=Origin.LMS, pass_mark=pass_mark, **fresh))
    enqueue(site, session, "import_past_course", course_id=course_id)


def _on_offer(deployment_id: int, search: str) -> Select[EndedCourse]:
    imported = exists().where(
        Course.deployment_id == deployment_id,
        or_(Course.lms_id == EndedCourse.lms_id, Course.context_id == EndedCourse.context_id),
        PastCourse.course_id == Course.id,
        ~PastCourse.removed,
    )
    texts = (EndedCourse.title, EndedCourse.category)
    return (
        select(EndedCourse)
        .filter_by(deployment_id=deployment_id)
        .where(~imported, or_(*(text.icontains(search.strip(), autoescape=True) for text in texts)))
        .order_by(EndedCourse.ends_at.desc(), EndedCourse.title, EndedCourse.lms_id)
    )


def _ended(deployment_id: int, listed: CatalogueCourse) -> EndedCourse:
    return EndedCourse(
        deployment_id=deployment_id,
        lms_id=listed.lms_id,
        context_id=listed.context_id,
        title=listed.title,
        series=listed.series,
        category=listed.category,
        starts_at=listed.starts_at,
        ends_at=listed.ends_at,
        timezone=listed.timezone if listed.timezone in timezone_names() else None,
    )


def _course_of(site: Site, session: Session, ended: EndedCourse) -> Course:
    """A new row, or the one that is there already, whose instructor has set its dates."""
    context_id = ended.context_id or LMS_PREFIX + ended.lms_id
    course = session.scalar(
        select(Course)
        .filter_by(deployment_id=ended.deployment_id)
        .where(or_(Course.context_id == context_id, Course.lms_id == ended.lms_id))
        .order_by((Course.context_id == context_id).desc(), Course.id)
        .limit(1)
    )
    if course is None:
        course = Course(
            deployment_id=ended.deployment_id,
            context_id=context_id,
            lms_id=ended.lms_id,
            title=ended.title,
            timezone=ended.timezone or "UTC",
            created_at=site.now(),
        )
        session.add(course)
    course.series = course.series or ended.series
    course.starts_at = course.starts_at or ended.starts_at
    course.ends_at = course.ends_at or ended.ends_at
    session.flush()
    return course
