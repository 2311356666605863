"""A draft for one student, and sending what a person made of it."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer, visible_student
from courselight.services.courses.calendar import course_now
from courselight.services.features import Feature
from courselight.services.outbox.letters import Letter, unsealed
from courselight.services.outbox.posting import can_reach, post
from courselight.services.site import Site
from courselight.services.warnings.entries import add_entry, typed_text
from courselight.services.warnings.history import CONTACTS, History, history_of
from courselight.services.warnings.kind_words import facts_of
from courselight.services.warnings.next_steps import steps_for_student
from courselight.services.warnings.progress import Progress, progress_of
from courselight.services.warnings.standings import student_name
from courselight.services.warnings.timing import is_stale
from courselight.store.tables.courses import Person
from courselight.store.tables.follow_ups import Action, FollowUp
from courselight.store.tables.outbox import Delivery

LONGEST_SUBJECT = 200
LONGEST_BODY = 3500  # Moodle takes 4,096 with the subject and a footer
_MOST_STEPS = 3


@dataclass(frozen=True)
class Draft:
    person_id: int
    name: str
    letter: Letter
    can_send: bool
    history: History
    progress: Progress
    stale: bool


def draft_for(site: Site, viewer: Viewer, person_id: int) -> Draft:
    """The viewer's own words if their last message was refused, or else a new draft."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        student = visible_student(session, viewer, person_id)
        author = session.get_one(Person, viewer.person_id)
        history = history_of(session, viewer, person_id)
        can_send = _can_send(site, session, viewer, student.person)
    progress, last = progress_of(site, viewer, student), history.last_attempt
    refused = last and last.delivery is Delivery.NOT_SENT and last.author_id == author.id
    if refused and last and last.sealed_text:
        letter = unsealed(site, last.sealed_text)
    else:
        # Someone who has said that the records are wrong is not told them again.
        middle = _thanks() if history.open_corrections else _check_in(viewer.course.title, progress)
        letter = _compose(viewer.course.title, student.person, author, middle)
    now = course_now(site, viewer.course)
    stale = progress.as_of is not None and is_stale(viewer.course, progress.as_of, now)
    name = student_name(student.person.name, student.person.lms_id)
    return Draft(person_id, name, letter, can_send, history, progress, stale)


def send_message(site: Site, viewer: Viewer, person_id: int, seen: int, letter: Letter) -> None:
    """A repeat of the same form does nothing. Nor is anything sent from a page that knew nothing
    of a later contact, as from a second tab or by a colleague."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    subject, body = (
        typed_text(letter.subject, LONGEST_SUBJECT),
        typed_text(letter.body, LONGEST_BODY),
    )
    if not subject or not body:
        raise InputError(_("A message needs a subject and some text."))
    with site.database.write() as session:
        student = visible_student(session, viewer, person_id)
        entry = add_entry(site, session, viewer, person_id, Action.MESSAGE, seen, subject, body)
        if entry is None:
            return
        if not _can_send(site, session, viewer, student.person):
            raise InputError(_("The LMS cannot send this for you. Copy it and send it yourself."))
        unseen = select(FollowUp.id).filter_by(course_id=viewer.course.id, person_id=person_id)
        if session.scalar(
            unseen.where(FollowUp.action.in_(CONTACTS), FollowUp.id > seen, FollowUp.id != entry.id)
        ):
            raise InputError(
                _(
                    "This was not sent, because the student has been written to since you opened "
                    "the page. Send it again if you still want to."
                )
            )
        entry.message_id = post(
            site,
            session,
            Letter(subject, body),
            course_id=viewer.course.id,
            recipient_id=person_id,
            sender_id=viewer.person_id,
            key=f"follow-up {entry.id}",
        )


def _can_send(site: Site, session: Session, viewer: Viewer, student: Person) -> bool:
    """Nobody is written to about a term that is only being replayed."""
    course = viewer.course
    return not course.replayed_at and can_reach(site, session, course, student, viewer.person_id)


def _compose(course_title: str, student: Person, author: Person, middle: list[str]) -> Letter:
    paragraphs = [
        _("Hello %s,") % student.name if student.name else _("Hello,"),
        *middle,
        _("If anything is getting in the way, do get in touch. I am glad to help."),
        author.name,
    ]
    subject = _("How is %s going?") % course_title
    return Letter(subject[:LONGEST_SUBJECT], "\n\n".join(filter(None, paragraphs)))


def _check_in(course_title: str, progress: Progress) -> list[str]:
    paragraphs = [_("I wanted to ask how you are getting on in %s.") % course_title]
    if noticed := [fact.text for fact in facts_of(progress) if fact.needs_attention]:
        caveat = _("The records may not show everything, so do tell me if I have this wrong.")
        paragraphs.append(" ".join([*noticed, caveat]))
    if steps := steps_for_student(progress)[:_MOST_STEPS]:
        lines = (f"- {step.text}" + (f": {step.url}" if step.url else "") for step in steps)
        paragraphs.append("\n".join([_("If you are looking for a place to start:"), *lines]))
    return paragraphs


def _thanks() -> list[str]:
    return [_("Thank you for telling me that something on your progress page is wrong.")]
