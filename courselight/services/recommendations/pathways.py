"""An instructor's pinned next courses and prerequisites."""

from dataclasses import dataclass

from sqlalchemy import Select, delete, func, select

from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.recommendations.listings import IS_THE_COURSE, on_offer
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.recommendations import CourseCatalogue, CourseLink, Listing, Relation

MOST_PINS = 3
MOST_FOUND = 20


@dataclass(frozen=True)
class Pathways:
    listed: bool  # whether the catalogue has this course, without which prerequisites do nothing
    pins: list[Listing]
    prerequisites: list[Listing]
    found: list[Listing]
    more_found: bool
    offered: set[str]  # series, among all of the above


def pathways(site: Site, viewer: Viewer, search: str) -> Pathways | None:
    """None until the admin has set up a catalogue."""
    viewer.require(Permission.CONFIGURE, Feature.RECOMMENDATIONS)
    links = select(Listing, CourseLink.relation).join(CourseLink)
    links = links.where(CourseLink.course_id == viewer.course.id).order_by(Listing.title)
    with site.database.read() as session:
        catalogue = session.get(CourseCatalogue, viewer.course.deployment_id)
        if catalogue is None:
            return None
        linked = session.execute(links).all()
        series = {listing.series for listing, _relation in linked}
        words = search.replace("\0", "").strip()
        latest_runs = (
            _choosable(viewer)
            .where(Listing.title.icontains(words, autoescape=True), Listing.series.not_in(series))
            .with_only_columns(func.max(Listing.id))
            .group_by(Listing.series)
        )
        matches = select(Listing).where(Listing.id.in_(latest_runs)).order_by(Listing.title)
        found = list(session.scalars(matches.limit(MOST_FOUND + 1)))
        offered = select(Listing.series).where(
            on_offer(catalogue, site.now()),
            Listing.series.in_(series | {one.series for one in found}),
        )
        return Pathways(
            listed=session.scalar(_own_series(viewer).limit(1)) is not None,
            pins=[listing for listing, relation in linked if relation is Relation.NEXT],
            prerequisites=[one for one, relation in linked if relation is Relation.PREREQUISITE],
            found=found[:MOST_FOUND],
            more_found=len(found) > MOST_FOUND,
            offered=set(session.scalars(offered)),
        )


def link(site: Site, viewer: Viewer, listing_id: int, relation: Relation) -> None:
    viewer.require(Permission.CONFIGURE, Feature.RECOMMENDATIONS)
    other_pins = select(func.count()).where(
        CourseLink.course_id == viewer.course.id,
        CourseLink.relation == Relation.NEXT,
        CourseLink.listing_id != listing_id,
    )
    with site.database.write() as session:
        if session.scalar(_choosable(viewer).where(Listing.id == listing_id)) is None:
            raise NotFoundError(_("There is no such course in the catalogue."))
        if relation is Relation.NEXT and session.execute(other_pins).scalar_one() >= MOST_PINS:
            raise InputError(_("You can pin %d courses. Remove one first.") % MOST_PINS)
        session.merge(
            CourseLink(course_id=viewer.course.id, listing_id=listing_id, relation=relation)
        )


def unlink(site: Site, viewer: Viewer, listing_id: int) -> None:
    viewer.require(Permission.CONFIGURE, Feature.RECOMMENDATIONS)
    with site.database.write() as session:
        session.execute(
            delete(CourseLink).filter_by(course_id=viewer.course.id, listing_id=listing_id)
        )


def _own_series(viewer: Viewer) -> Select[str]:
    own = select(Listing.series).join(Course, IS_THE_COURSE).where(Course.id == viewer.course.id)
    return own.correlate(None)


def _choosable(viewer: Viewer) -> Select[Listing]:
    return select(Listing).where(
        Listing.deployment_id == viewer.course.deployment_id,
        Listing.visible,
        Listing.series.not_in(_own_series(viewer)),
    )
