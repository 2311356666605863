"""A student's own choice of messages in one course."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, update
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _, current_locale
from courselight.practice.reminding import HOURS, INTERVALS, Choice
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.outbox.posting import can_reach, goes_by_mail
from courselight.services.practice.settings import practice_settings
from courselight.services.reminders.news import note_arrivals
from courselight.services.site import Site
from courselight.store.tables.courses import Person
from courselight.store.tables.outbox import Delivery, OutgoingMessage
from courselight.store.tables.reminders import Subscription
from courselight.store.upsert import insert

KEY_PREFIX = "practice "  # of our messages in the outbox


class Route(StrEnum):
    MAIL = "mail"
    LMS = "lms"
    NO_WAY = "no_way"
    COURSE_OVER = "course_over"


@dataclass(frozen=True)
class Reminders:
    choice: Choice
    route: Route
    address: str | None
    class_figures: bool  # whether the instructor allows the social wording's figures

    @property
    def possible(self) -> bool:
        return self.route in (Route.MAIL, Route.LMS)


def choice_of(stored: Subscription | None) -> Choice:
    names = [field.name for field in fields(Choice)] if stored else []
    return Choice(**{name: getattr(stored, name) for name in names})


def own_reminders(site: Site, viewer: Viewer) -> Reminders:
    viewer.require(Permission.SEE_OWN_PROGRESS, Feature.PRACTICE)
    course = viewer.course
    with site.database.read() as session:
        person = session.get_one(Person, viewer.person_id)
        if course.replayed_at or (course.ends_at and course.ends_at <= site.now()):
            route = Route.COURSE_OVER
        elif not can_reach(site, session, course, person):
            route = Route.NO_WAY
        else:
            route = Route.MAIL if goes_by_mail(site, person, None) else Route.LMS
        choice = choice_of(session.get(Subscription, (course.id, person.id)))
        allowed = practice_settings(session, course.id).show_class_figures
    return Reminders(choice, route, person.email, allowed)


def subscribe(site: Site, viewer: Viewer, choice: Choice) -> None:
    viewer.require(Permission.SEE_OWN_PROGRESS, Feature.PRACTICE)
    if choice.every_days not in INTERVALS or choice.hour not in HOURS:
        raise InputError(_("Choose how often and when from the lists."))
    if not choice.on:
        unsubscribe(site, viewer.course.id, viewer.person_id)
        return
    now, key = site.now(), {"course_id": viewer.course.id, "person_id": viewer.person_id}
    chosen = asdict(choice) | {"language": str(current_locale()), "chosen_at": now}
    with site.database.write() as session:
        latest = note_arrivals(session, viewer.course.id, now)
        if not choice_of(session.get(Subscription, key)).news:
            chosen["known_arrival"] = latest  # what is there already is no news
        session.execute(
            insert(session, Subscription)
            .values({"known_arrival": latest} | key | chosen)
            .on_conflict_do_update(index_elements=list(key), set_=chosen)
        )


def unsubscribe(site: Site, course_id: int, person_id: int) -> None:
    """Also stops a message that is still in the outbox."""
    theirs = (OutgoingMessage.course_id == course_id) & (OutgoingMessage.recipient_id == person_id)
    with site.database.write() as session:
        session.execute(
            update(Subscription)
            .filter_by(course_id=course_id, person_id=person_id)
            .values(reminders=False, news=False)
        )
        _withdraw(session, theirs, "They stopped their reminders.")


def withdraw_older_than(session: Session, moment: datetime) -> None:
    _withdraw(session, OutgoingMessage.created_at <= moment, "Its hour had passed.")


def _withdraw(session: Session, which: ColumnElement[bool], reason: str) -> None:
    session.execute(
        update(OutgoingMessage)
        .filter_by(delivery=Delivery.WAITING)
        .where(which, OutgoingMessage.key.startswith(KEY_PREFIX))
        .values(delivery=Delivery.NOT_SENT, error=reason, sealed_text=None)
    )
