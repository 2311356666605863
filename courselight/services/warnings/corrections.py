"""A student's "this is wrong", from their page to the staff who can see them."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session, joinedload

from courselight.errors import InputError, NotAllowedError
from courselight.i18n import _
from courselight.roles import Role
from courselight.services.access import Permission, Viewer, visible_student, visible_students
from courselight.services.courses.calendar import course_now
from courselight.services.features import Feature
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import can_reach, post
from courselight.services.site import Site
from courselight.services.warnings.entries import add_entry, typed_text
from courselight.store.tables.courses import Membership
from courselight.store.tables.follow_ups import Action, FollowUp

MOST_OPEN = 3


def own_corrections(session: Session, viewer: Viewer) -> list[FollowUp]:
    """Newest first. The rest of their history is for staff alone."""
    theirs = select(FollowUp).filter_by(
        course_id=viewer.course.id, person_id=viewer.person_id, action=Action.CORRECTION
    )
    return list(session.scalars(theirs.order_by(FollowUp.id.desc())))


def send_correction(site: Site, viewer: Viewer, seen: int, text: str) -> None:
    """`seen` is how many of their corrections the page showed."""
    viewer.require(Permission.SEE_OWN_PROGRESS, Feature.WARNINGS)
    if not viewer.counts:
        raise NotAllowedError(_("This is a preview, so nothing is sent."))
    if not (text := typed_text(text)):
        raise InputError(_("Say what is wrong first."))
    with site.database.write() as session:
        if add_entry(
            site, session, viewer, viewer.person_id, Action.CORRECTION, seen, text, text=text
        ):
            if sum(not each.settled_at for each in own_corrections(session, viewer)) > MOST_OPEN:
                raise InputError(
                    _("Your earlier notes are still waiting. Please write to your instructor.")
                )
            _tell_instructors(site, session, viewer)


def settle_correction(site: Site, viewer: Viewer, person_id: int, entry_id: int) -> None:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.write() as session:
        visible_student(session, viewer, person_id)
        session.execute(
            update(FollowUp)
            .filter_by(course_id=viewer.course.id, person_id=person_id, id=entry_id)
            .filter_by(action=Action.CORRECTION, settled_at=None)
            .values(settled_at=course_now(site, viewer.course))
        )


def _tell_instructors(site: Site, session: Session, student: Viewer) -> None:
    """At most once a day, and without the student's name or words."""
    course = student.course
    if course.replayed_at:
        return
    letter = Letter(
        _("A student has written about their progress in %s") % course.title,
        _(
            "A student says that something on their progress page is wrong. To read it, open "
            "Courselight from %s and go to Students."
        )
        % course.title,
    )
    today = course.day_of(site.now())
    for instructor in session.scalars(
        select(Membership)
        .filter_by(course_id=course.id, role=Role.INSTRUCTOR, left_at=None)
        .options(joinedload(Membership.person))
    ).all():
        reader = Viewer(course, instructor, instructor.role, student.features)
        in_sight = select(Membership.person_id).where(visible_students(session, reader))
        if session.scalar(in_sight.filter_by(person_id=student.person_id)) and can_reach(
            site, session, course, instructor.person
        ):
            ids = {"course_id": course.id, "recipient_id": instructor.person_id}
            post(site, session, letter, key=f"corrections {today}", **ids)
