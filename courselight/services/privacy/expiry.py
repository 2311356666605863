"""Announcing what is due under the retention periods, and deleting it when the notice has run."""

from datetime import datetime

from babel.dates import format_date
from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session, joinedload

from courselight.i18n import _, current_locale
from courselight.roles import Role
from courselight.services.jobs.queue import enqueue
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import can_reach, post
from courselight.services.privacy.course_deletion import close_course
from courselight.services.privacy.finding import forget_unused_records
from courselight.services.privacy.looks import forget_looks, record_act
from courselight.services.privacy.retention import NOTICE, fate_of, fates, periods
from courselight.services.recommendations.schedule import queue_training
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.looks import Act
from courselight.store.tables.recommendations import ListedEnrolment, Listing, Ranking
from courselight.store.tables.retention import DeletionNotice, Subject
from courselight.store.upsert import add_missing


def apply_retention(site: Site) -> None:
    now = site.now()
    with site.database.write() as session:
        announce(site, session)
        due = select(DeletionNotice.course_id).where(DeletionNotice.delete_at <= now)
        for course_id in session.scalars(due).all():
            enqueue(site, session, "expire_course", expiring_id=course_id)
        chosen = periods(session)
    if cutoff := chosen[Subject.LOG].cutoff(now):
        with site.database.write() as session:
            forget_looks(session, cutoff)
    if cutoff := chosen[Subject.ENROLMENTS].cutoff(now):
        _forget_enrolments(site, cutoff)
    forget_unused_records(site)


def announce(site: Site, session: Session) -> None:
    """Bring the notices into line with the periods. A new one always runs its whole length."""
    now = site.now()
    for fate in fates(session, periods(session)):
        course = fate.course
        if fate.announced_for and not fate.notice_stands:
            session.execute(delete(DeletionNotice).filter_by(course_id=course.id))
        if fate.needs_notice(now):
            notice = {"course_id": course.id, "delete_at": now + NOTICE}
            if add_missing(session, DeletionNotice, [notice]) and fate.subject is Subject.COURSES:
                _tell_instructors(site, session, course, now + NOTICE)


def expire_course(site: Site, course_id: int) -> None:
    """Looks again first, as the course may have been opened or kept since the job was queued.

    Nobody asked for it to be kept out, so a teacher who uses it again starts afresh.
    """
    with site.database.write() as session:
        session.get(Course, course_id, with_for_update={"key_share": True})  # if it is still there
        fate = fate_of(session, course_id)
        if fate and fate.is_up(site.now()):
            record_act(site, session, Act.COURSE_EXPIRED, None, course_id=course_id)
            close_course(site, session, fate.course)


def enrolments_ended_before(cutoff: datetime) -> ColumnElement[bool]:
    return ListedEnrolment.listing_id.in_(select(Listing.id).where(Listing.ends_at < cutoff))


def _forget_enrolments(site: Site, cutoff: datetime) -> None:
    """A course at a time, which keeps each transaction short. An ended one is not read again."""
    ended = select(Listing.id, Listing.deployment_id).join(ListedEnrolment).distinct()
    with site.database.read() as session:
        listings = session.execute(ended.where(Listing.ends_at < cutoff)).all()
    for listing_id, deployment_id in listings:
        took_it = select(ListedEnrolment.learner).filter_by(listing_id=listing_id)
        theirs = delete(Ranking).filter_by(deployment_id=deployment_id)
        with site.database.write() as session:
            session.execute(theirs.where(Ranking.learner.in_(took_it)))
            session.execute(delete(ListedEnrolment).filter_by(listing_id=listing_id))
            queue_training(site, session, deployment_id)


def _tell_instructors(site: Site, session: Session, course: Course, delete_at: datetime) -> None:
    day = format_date(delete_at.astimezone(course.zone), "long", current_locale())
    paragraphs = (
        _("Nobody has used Courselight in %s for a long time.") % course.title,
        _(
            "Under your institution's retention period, what Courselight holds for it will be "
            "deleted on %s: students' activity and answers, notes, and the question bank. "
            "The course itself stays as it is."
        )
        % day,
        _("To keep it, open Courselight from the course before then."),
        course.lms_url,
    )
    subject = _("Courselight's data for %s will be deleted") % course.title
    letter = Letter(subject, "\n\n".join(filter(None, paragraphs)))
    instructors = select(Membership).filter_by(
        course_id=course.id, role=Role.INSTRUCTOR, left_at=None
    )
    for instructor in session.scalars(instructors.options(joinedload(Membership.person))).all():
        if can_reach(site, session, course, instructor.person):
            ids = {"course_id": course.id, "recipient_id": instructor.person_id}
            post(site, session, letter, key=f"deletion {delete_at.date()}", **ids)
