"""A student's choice to be left out of analysis, in all their courses."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from courselight.errors import NotAllowedError
from courselight.i18n import _
from courselight.records.streams import Stream
from courselight.services.access import Permission, Viewer, has_opted_out
from courselight.services.courses.calendar import course_now
from courselight.services.courses.locking import lock_course
from courselight.services.privacy.bars import Bars
from courselight.services.privacy.subjects import get_person, likely_records
from courselight.services.privacy.withdrawal import withdraw
from courselight.services.site import Site
from courselight.store.tables.activity import Feed, Source
from courselight.store.tables.courses import Membership
from courselight.store.tables.privacy import OptOut
from courselight.store.upsert import add_missing


def opt_out(site: Site, viewer: Viewer) -> None:
    _require_a_real_student(viewer)
    with site.database.write() as session:
        records = likely_records(session, get_person(session, viewer.person_id))
        withdraw(site, session, records)
        choices = [{"person_id": one.id, "chosen_at": site.now()} for one in records]
        add_missing(session, OptOut, choices)


def opt_in(site: Site, viewer: Viewer) -> None:
    """From now on: what they did meanwhile stays unknown, and is not taken for absence."""
    _require_a_real_student(viewer)
    with site.database.write() as session:
        if not has_opted_out(session, viewer.person_id):
            return
        person = get_person(session, viewer.person_id)
        person_ids = [one.id for one in likely_records(session, person)]
        theirs = select(Membership).where(Membership.person_id.in_(person_ids))
        for membership in session.scalars(theirs.order_by(Membership.course_id)).all():
            course = lock_course(session, membership.course_id)
            now = course_now(site, course)
            if course.starts_at is None or course.starts_at < now:
                membership.opted_in_at = now
                _read_work_again(session, course.id)
        session.execute(delete(OptOut).where(OptOut.person_id.in_(person_ids)))
        Bars(site, session, person.deployment_id).lift_for(person)


def _read_work_again(session: Session, course_id: int) -> None:
    """Or what they handed in early, while opted out, would be missing when it falls due."""
    sources = select(Source.id).filter_by(course_id=course_id)
    work = update(Feed).where(Feed.source_id.in_(sources)).filter_by(stream=Stream.SUBMISSIONS)
    session.execute(work.values(cursor=None))


def _require_a_real_student(viewer: Viewer) -> None:
    viewer.require(Permission.SEE_OWN_PROGRESS)
    if not viewer.counts:
        raise NotAllowedError(_("This is a preview, so nothing is changed."))
