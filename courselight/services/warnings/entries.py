"""Adding to a student's history, once however often the form is submitted."""

import json
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Viewer
from courselight.services.courses.calendar import course_now
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.store.tables.follow_ups import Action, FollowUp
from courselight.text import cleaned

LONGEST_TEXT = 2000


def typed_text(text: str, longest: int = LONGEST_TEXT) -> str:
    """Counted as the browser counts it, with one character for a line break."""
    text = cleaned(text).replace("\r\n", "\n").strip()
    if len(text) > longest:
        raise InputError(
            _("That is %(length)d characters long. Shorten it to %(longest)d.")
            % {"length": len(text), "longest": longest}
        )
    return text


def add_entry(
    site: Site,
    session: Session,
    viewer: Viewer,
    person_id: int,
    action: Action,
    *form: object,
    **columns: Any,
) -> FollowUp | None:
    """`form` is all that was submitted, with the history's version. None if it is a repeat.

    One student's entries take turns from here until the transaction ends.
    """
    student = {"course_id": viewer.course.id, "person_id": person_id}
    session.execute(select(Membership).filter_by(**student).with_for_update(key_share=True))
    fingerprint = site.vault.key_for(json.dumps([viewer.person_id, action, *form])).hex()
    if session.scalar(select(FollowUp.id).filter_by(**student, fingerprint=fingerprint)):
        return None
    entry = FollowUp(
        **student,
        author_id=viewer.person_id,
        action=action,
        fingerprint=fingerprint,
        made_at=course_now(site, viewer.course),
        **columns,
    )
    session.add(entry)
    session.flush()
    return entry
