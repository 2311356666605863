"""What a student says: saved and dismissed courses, and interests. Only they see it."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.recommendations.listings import on_offer
from courselight.services.site import Site
from courselight.store.tables.recommendations import (
    CourseCatalogue,
    Listing,
    Reaction,
    StatedInterest,
)
from courselight.store.upsert import add_missing

MOST_INTERESTS = 10


def react(site: Site, viewer: Viewer, listing_id: int, *, saved: bool | None) -> None:
    """It holds for every run of the course. None takes it back."""
    with site.database.write() as session:
        offered = _offered(site, session, viewer)
        series = session.scalar(select(Listing.series).where(offered, Listing.id == listing_id))
        if series is None:
            raise NotFoundError(_("This course is no longer on offer."))
        runs = select(Listing.id).filter_by(
            deployment_id=viewer.course.deployment_id, series=series
        )
        own = delete(Reaction).filter_by(person_id=viewer.person_id)
        session.execute(own.where(Reaction.listing_id.in_(runs)))
        if saved is not None:
            key = {"person_id": viewer.person_id, "listing_id": listing_id}
            add_missing(session, Reaction, [key | {"saved": saved, "created_at": site.now()}])


def state_interests(site: Site, viewer: Viewer, categories: Collection[str]) -> None:
    with site.database.write() as session:
        known = set(categories_on_offer(session, _offered(site, session, viewer)))
        rows = [{"person_id": viewer.person_id, "category": one} for one in known & {*categories}]
        if len(rows) > MOST_INTERESTS:
            raise InputError(_("Choose up to %d interests.") % MOST_INTERESTS)
        session.execute(delete(StatedInterest).filter_by(person_id=viewer.person_id))
        if rows:
            add_missing(session, StatedInterest, rows)


def categories_on_offer(session: Session, offered: ColumnElement[bool]) -> list[str]:
    found = session.scalars(select(Listing.category).where(offered).distinct())
    return sorted((one for one in found if one), key=str.casefold)


def _offered(site: Site, session: Session, viewer: Viewer) -> ColumnElement[bool]:
    viewer.require(Permission.SEE_OWN_PROGRESS, Feature.RECOMMENDATIONS)
    catalogue = session.get(CourseCatalogue, viewer.course.deployment_id)
    if catalogue is None:
        raise NotFoundError(_("No courses are on offer here."))
    return on_offer(catalogue, site.now())
