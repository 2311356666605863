"""Reading the catalogue and its students from the LMS."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from courselight.errors import LastingError
from courselight.i18n import _
from courselight.records.catalogue import CatalogueCourse
from courselight.records.members import Member
from courselight.services.history.catalogue import required_account
from courselight.services.jobs.attempts import report_progress
from courselight.services.jobs.queue import enqueue
from courselight.services.privacy.bars import Bars, Ids
from courselight.services.recommendations.listings import replace_listings, series_from_title
from courselight.services.recommendations.schedule import READING, queue_training
from courselight.services.site import Site
from courselight.store.tables.recommendations import CourseCatalogue, ListedEnrolment, Listing

_FRESH_FOR = timedelta(hours=12)  # so a job that is tried again goes on where it stopped
COURSES_A_TURN = 500  # so that other slow jobs get the worker in between


def read_from_lms(site: Site, deployment_id: int, after: int) -> None:
    """One turn, over the listings whose ids are above `after`. It queues the next."""
    with site.database.read() as session:
        catalogue = session.get(CourseCatalogue, deployment_id)
        if catalogue is None or not catalogue.from_lms:
            return
        account = required_account(session, deployment_id)
    courses = account.catalogue(site, deployment_id)
    with site.database.write() as session:
        listings = replace_listings(site, session, deployment_id, _columns(courses))
    waiting = [one for one in listings if one.id > after and _is_due(one, site.now())]
    due, unread = sorted(waiting, key=lambda one: one.id)[:COURSES_A_TURN], 0
    for done, listing in enumerate(due):
        report_progress(done / len(due), _("Reading the students of %s") % listing.title)
        try:
            students = account.students(site, deployment_id, listing.lms_id)
        except LastingError:
            unread += 1
            continue
        with site.database.write() as session:
            _store_students(site, session, listing.id, students)
    with site.database.write() as session:
        catalogue = session.get(CourseCatalogue, deployment_id)
        if catalogue is None:
            return
        catalogue.unread = unread + (catalogue.unread if after else 0)
        if len(waiting) > len(due):
            enqueue(site, session, READING, deployment_id=deployment_id, after=due[-1].id)
        else:
            catalogue.read_at = site.now()
            queue_training(site, session, deployment_id)


def _columns(courses: list[CatalogueCourse]) -> Iterator[dict[str, Any]]:
    """Runs share a code or a title, since some sites put the term in one and some in the other."""
    known: dict[str, str] = {}
    for course in sorted(courses, key=lambda one: one.lms_id):
        names = [series_from_title(course.title), *filter(None, [course.series])]
        series = next((known[name] for name in names if name in known), names[0])
        known |= dict.fromkeys(names, series)
        columns = {name: value for name, value in vars(course).items() if name != "timezone"}
        yield columns | {"series": series, "visible": bool(course.visible)}


def _is_due(listing: Listing, now: datetime) -> bool:
    read_at = listing.roster_read_at
    if read_at is None:
        return True
    return read_at < now - _FRESH_FOR and not (listing.ends_at and listing.ends_at < read_at)


def _store_students(site: Site, session: Session, listing_id: int, listed: list[Member]) -> None:
    """Whoever has left the roster since has still taken the course, and stays."""
    listing = session.get(Listing, listing_id)
    if listing is None:
        return
    now, bars = site.now(), Bars(site, session, listing.deployment_id)
    out = bars.kept_from_analysis(Ids(one.subject, one.lms_id) for one in listed)
    known = set(session.scalars(select(ListedEnrolment.learner).filter_by(listing_id=listing_id)))
    # Moodle gives no time of enrolment. A newcomer has joined since the last reading.
    guess = now if listing.roster_read_at else min(listing.starts_at or now, now)
    joined = {
        one.lms_id: one.enrolled_at or guess
        for one in listed
        if one.lms_id and one.lms_id not in known and not one.test_user
        if Ids(one.subject, one.lms_id) not in out
    }
    if joined:
        rows = [
            {"listing_id": listing_id, "learner": learner, "enrolled_at": at}
            for learner, at in joined.items()
        ]
        session.execute(insert(ListedEnrolment), rows)
    listing.roster_read_at = now
