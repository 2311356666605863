"""Which listings may be recommended, and how they match Courselight's own courses."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from urllib.parse import quote

from sqlalchemy import ColumnElement, and_, false, func, or_, select, true
from sqlalchemy.orm import Session

from courselight.services.privacy.bars import Bars, Ids
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.recommendations import CourseCatalogue, Listing, Scope
from courselight.store.upsert import find_or_add

# The deployment is in both arms so that each can use its index.
_SAME_LMS = Listing.deployment_id == Course.deployment_id
IS_THE_COURSE = or_(
    and_(_SAME_LMS, Listing.lms_id == Course.lms_id),
    and_(_SAME_LMS, Listing.context_id == Course.context_id),
)

_TERM = r"(?:spring|summer|autumn|fall|winter|(?:semester|term|sem|[sqt])\s?\d)"
_RUN = re.compile(rf"\b(?:{_TERM}\W*)?20\d\d(?:\s?[-\u2013/]\s?(?:20)?\d\d)?(?:\W*{_TERM})?\b")


def series_from_title(title: str) -> str:
    """The title without its year and term."""
    return " ".join(re.findall(r"[\w+#]+", _RUN.sub(" ", title.casefold()))) or title


def on_offer(catalogue: CourseCatalogue, now: datetime) -> ColumnElement[bool]:
    """No choice of the admin's offers a course that is hidden or has ended."""
    in_scope = {Scope.OPEN: Listing.open.is_(True), Scope.VISIBLE: true(), Scope.CHOSEN: false()}
    return and_(
        Listing.deployment_id == catalogue.deployment_id,
        Listing.visible,
        or_(Listing.ends_at.is_(None), Listing.ends_at >= now),
        func.coalesce(Listing.allowed, in_scope[catalogue.scope]),
    )


def address_of(listing: Listing, catalogue: CourseCatalogue) -> str | None:
    pattern = catalogue.link_pattern
    return listing.url or (pattern and pattern.replace("{course}", quote(listing.lms_id, safe="")))


def catalogue_of(session: Session, deployment_id: int) -> CourseCatalogue:
    return find_or_add(session, CourseCatalogue, {"deployment_id": deployment_id}, {})


def replace_listings(
    site: Site, session: Session, deployment_id: int, courses: Iterable[dict[str, Any]]
) -> list[Listing]:
    """One that is no longer listed is hidden, so that what people said of it is not lost."""
    by_ids = {Ids(columns.get("context_id"), columns["lms_id"]): columns for columns in courses}
    erased = Bars(site, session, deployment_id).erased_courses(by_ids)
    earlier = session.scalars(select(Listing).filter_by(deployment_id=deployment_id))
    known, listed = {one.lms_id: one for one in earlier}, {}
    for columns in (columns for ids, columns in by_ids.items() if ids not in erased):
        lms_id = columns["lms_id"]
        listed[lms_id] = known.setdefault(lms_id, Listing(deployment_id=deployment_id))
        for name, value in columns.items():
            setattr(listed[lms_id], name, value)
    for lms_id in known.keys() - listed.keys():
        known[lms_id].visible = False
    session.add_all(listed.values())
    session.flush()
    return list(listed.values())
