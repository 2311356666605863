"""What staff do about a student, short of sending a message. `seen` is a history's version."""

from datetime import timedelta
from typing import Any

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer, visible_student
from courselight.services.courses.calendar import course_now
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.warnings.entries import add_entry, typed_text
from courselight.store.tables.follow_ups import Action, Dismissal

SNOOZE_WEEKS = (1, 2, 4)


def add_note(site: Site, viewer: Viewer, person_id: int, seen: int, text: str) -> None:
    if not (text := typed_text(text)):
        raise InputError(_("Write the note first."))
    _act(site, viewer, person_id, Action.NOTE, seen, text, text=text)


def record_contact(site: Site, viewer: Viewer, person_id: int, seen: int) -> None:
    _act(site, viewer, person_id, Action.CONTACT, seen)


def snooze(site: Site, viewer: Viewer, person_id: int, seen: int, weeks: int) -> None:
    """Until the start of that day, so that they are back for the same weekly sitting."""
    if weeks not in SNOOZE_WEEKS:
        raise InputError(_("Choose how long to snooze for."))
    today = viewer.course.day_of(course_now(site, viewer.course))
    until = viewer.course.midnight(today + timedelta(weeks=weeks))
    _act(site, viewer, person_id, Action.SNOOZE, seen, weeks, snoozed_until=until)


def dismiss(
    site: Site, viewer: Viewer, person_id: int, seen: int, reason: Dismissal | None, text: str
) -> None:
    text = typed_text(text)
    if reason is None:
        raise InputError(_("Choose a reason."))
    if reason is Dismissal.OTHER and not text:
        raise InputError(_("Say what the reason is."))
    form = (seen, reason, text)
    _act(site, viewer, person_id, Action.DISMISS, *form, dismissal=reason, text=text or None)


def restore(site: Site, viewer: Viewer, person_id: int, seen: int) -> None:
    _act(site, viewer, person_id, Action.RESTORE, seen)


def _act(
    site: Site, viewer: Viewer, person_id: int, action: Action, *form: object, **columns: Any
) -> None:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.write() as session:
        visible_student(session, viewer, person_id)
        add_entry(site, session, viewer, person_id, action, *form, **columns)
