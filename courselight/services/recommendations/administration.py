"""What an admin sees and decides about one deployment's recommendations."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import IO
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, delete, func, or_, select, update
from sqlalchemy.orm import Session, joinedload

from courselight.analytics.courses.report import Report
from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.services.history.catalogue import required_account
from courselight.services.lms import site_account
from courselight.services.paging import Paged, page_of_query
from courselight.services.recommendations import schedule
from courselight.services.recommendations.listings import catalogue_of, on_offer
from courselight.services.site import Site
from courselight.services.uploads.handling import Inbox, UploadProgress
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.recommendations import CourseCatalogue, Listing, Ranking, Scope

_APPROVED = select(Deployment).filter_by(approved=True).options(joinedload(Deployment.platform))


@dataclass(frozen=True)
class Contents:
    catalogue: CourseCatalogue
    report: Report | None
    courses: int
    offered: int
    unsure: int  # visible courses of which the LMS does not say whether they are open
    students: int
    listings: Paged[Listing]
    offered_ids: set[int]  # among `listings`


@dataclass(frozen=True)
class Overview:
    deployment: Deployment
    can_read_lms: bool
    job: Job | None  # one that is under way, or else the latest
    uploads: list[UploadProgress]
    contents: Contents | None


def deployments(site: Site) -> list[Deployment]:
    with site.database.read() as session:
        return list(session.scalars(_APPROVED.order_by(Deployment.id)))


def overview(site: Site, deployment_id: int, search: str = "", page: int = 1) -> Overview:
    jobs = select(Job).where(
        Job.kind.in_((schedule.READING, schedule.TRAINING)),
        Job.arguments["deployment_id"].as_integer() == deployment_id,
    )
    uploads = _inbox(site, deployment_id).recent(site)
    uploads = [one for one in uploads if one.upload.options["deployment_id"] == deployment_id]
    with site.database.read() as session:
        catalogue = session.get(CourseCatalogue, deployment_id)
        return Overview(
            _deployment(session, deployment_id),
            site_account(session, deployment_id) is not None,
            session.scalar(
                jobs.order_by((Job.state == JobState.RUNNING).desc(), Job.id.desc()).limit(1)
            ),
            uploads[:1],
            _contents(site, session, catalogue, search, page) if catalogue else None,
        )


def use_lms(site: Site, deployment_id: int) -> None:
    with site.database.write() as session:
        required_account(session, _deployment(session, deployment_id).id)
        catalogue = catalogue_of(session, deployment_id)
        catalogue.from_lms, catalogue.simulated = True, False
        schedule.queue_refresh(site, session, catalogue)


def upload_bundle(site: Site, deployment_id: int, name: str, file: IO[bytes]) -> None:
    _inbox(site, deployment_id).accept(site, name, file, {"deployment_id": deployment_id})


def discard_bundle(site: Site, deployment_id: int, upload_id: int) -> None:
    _inbox(site, deployment_id).discard(site, upload_id)


def set_rules(site: Site, deployment_id: int, scope: Scope, link_pattern: str | None) -> None:
    if link_pattern and not _is_link_pattern(link_pattern):
        raise InputError(_("The link must begin with https:// or http:// and contain {course}."))
    with site.database.write() as session:
        catalogue = _catalogue(session, deployment_id)
        catalogue.scope, catalogue.link_pattern = scope, link_pattern
        schedule.queue_training(site, session, deployment_id)


def set_allowed(
    site: Site, deployment_id: int, ids: Collection[int] | None, allowed: bool | None, search: str
) -> None:
    """For these listings, or with None for all that `search` finds."""
    with site.database.write() as session:
        found = update(Listing).where(_matching(_catalogue(session, deployment_id), search))
        chosen = found if ids is None else found.where(Listing.id.in_(ids))
        session.execute(chosen.values(allowed=allowed))
        schedule.queue_training(site, session, deployment_id)


def remove_catalogue(site: Site, deployment_id: int) -> None:
    with site.database.write() as session:
        session.execute(delete(CourseCatalogue).filter_by(deployment_id=deployment_id))


def _contents(
    site: Site, session: Session, catalogue: CourseCatalogue, search: str, page: int
) -> Contents:
    def count(*conditions: ColumnElement[bool]) -> int:
        return session.execute(select(func.count()).where(*conditions)).scalar_one()

    own, offered = Listing.deployment_id == catalogue.deployment_id, on_offer(catalogue, site.now())
    found = select(Listing).where(_matching(catalogue, search))
    listings: Paged[Listing] = page_of_query(
        session, found.order_by(Listing.title, Listing.id), page
    )
    shown = Listing.id.in_([one.id for one in listings.rows])
    return Contents(
        catalogue,
        Report.from_dict(catalogue.report) if catalogue.report else None,
        courses=count(own),
        offered=count(offered),
        unsure=count(own, Listing.visible.is_(True), Listing.open.is_(None)),
        students=count(Ranking.deployment_id == catalogue.deployment_id),
        listings=listings,
        offered_ids=set(session.scalars(select(Listing.id).where(offered, shown))),
    )


def _matching(catalogue: CourseCatalogue, search: str) -> ColumnElement[bool]:
    words = search.replace("\0", "").strip()
    found = (text.icontains(words, autoescape=True) for text in (Listing.title, Listing.category))
    return (Listing.deployment_id == catalogue.deployment_id) & or_(*found)


def _is_link_pattern(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc) and "{course}" in text


def _deployment(session: Session, deployment_id: int) -> Deployment:
    found = session.scalar(_APPROVED.where(Deployment.id == deployment_id))
    if found is None:
        raise NotFoundError(_("There is no such platform."))
    return found


def _catalogue(session: Session, deployment_id: int) -> CourseCatalogue:
    found = session.get(CourseCatalogue, deployment_id)
    if found is None:
        raise NotFoundError(_("This LMS has no catalogue yet."))
    return found


def _inbox(site: Site, deployment_id: int) -> Inbox:
    with site.database.read() as session:
        platform_id = _deployment(session, deployment_id).platform_id
    return Inbox("read_uploaded_catalogue", platform_id=platform_id)
