"""A weekly word, to staff who asked for it, that their list has changed. It names nobody."""

from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.i18n import _, ngettext, use_language
from courselight.services.access import Permission, Viewer
from courselight.services.courses.calendar import not_ended_by
from courselight.services.features import Feature, course_features
from courselight.services.jobs.queue import enqueue_each
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import can_reach, post
from courselight.services.site import Site
from courselight.services.warnings.shortlist import Shortlist, shortlist
from courselight.services.warnings.status import status_of
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.follow_ups import ListPreference


def queue_digests(site: Site) -> None:
    wanted = (
        select(Course.id)
        .join(ListPreference, ListPreference.course_id == Course.id)
        .where(ListPreference.digest, Course.replayed_at.is_(None))
        .where(not_ended_by(site.now()))
    )
    with site.database.write() as session:
        enqueue_each(site, session, "send_digests", session.scalars(wanted.distinct()))


def send_digests(site: Site, course_id: int) -> None:
    """Each reader gets one for a week, as soon as that week's list differs from the last."""
    with site.database.read() as session:
        readers = session.execute(
            select(Membership, ListPreference.language)
            .join(ListPreference)
            .where(Membership.course_id == course_id, Membership.left_at.is_(None))
            .where(ListPreference.digest)
        ).all()
        due = {}
        for membership, language in readers:
            use_language(language)
            due[membership.person_id] = _digest(site, session, membership)
    use_language("en")
    with site.database.write() as session:
        for person_id, digest in due.items():
            if digest:
                key, letter = digest
                post(site, session, letter, course_id=course_id, recipient_id=person_id, key=key)


def digest_key(week: date) -> str:
    return f"digest {week}"


def _digest(site: Site, session: Session, reader: Membership) -> tuple[str, Letter] | None:
    course = session.get_one(Course, reader.course_id)
    viewer = Viewer(course, reader, reader.role, course_features(session, course))
    if not viewer.can(Permission.SEE_STUDENTS, Feature.WARNINGS):
        return None
    status = status_of(site, session, viewer)
    if not status.week or status.stale or not can_reach(site, session, course, reader.person):
        return None
    chosen = shortlist(session, viewer, status.week, status.now)
    changed = (chosen.new or chosen.recovered) if chosen.compared_with else chosen.listed
    return (digest_key(status.week), _letter(course, chosen)) if changed else None


def _letter(course: Course, chosen: Shortlist) -> Letter:
    listed, new, recovered = len(chosen.listed), len(chosen.new), len(chosen.recovered)
    figures = (
        (listed, ngettext("%d student is on it.", "%d students are on it.", listed)),
        (new, ngettext("%d is new.", "%d are new.", new)),
        (recovered, ngettext("%d has recovered.", "%d have recovered.", recovered)),
    )
    paragraphs = (
        _("Your list of students who may need help in %s has changed.") % course.title,
        " ".join(sentence % count for count, sentence in figures if count),
        _("To see who, open Courselight from the course and go to Students."),
        course.lms_url,
        _("You asked for this digest. To stop it, go to Students, then “List size and digest”."),
    )
    subject = _("This week's list has changed in %s") % course.title
    return Letter(subject, "\n\n".join(filter(None, paragraphs)))
