"""Reading what has been done about the students in sight."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from courselight.i18n import N_
from courselight.services.access import Viewer, visible_students
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.follow_ups import Action, Dismissal, FollowUp
from courselight.store.tables.outbox import Delivery, OutgoingMessage

CONTACTS = (Action.MESSAGE, Action.CONTACT)
DISMISSAL_NAMES = {
    Dismissal.SUPPORTED: N_("Already getting support"),
    Dismissal.AGREED: N_("Has an extension or an agreed absence"),
    Dismissal.WRONG_DATA: N_("The data is wrong or incomplete"),
    Dismissal.LEAVING: N_("No longer taking the course"),
    Dismissal.OTHER: N_("Another reason"),
}
_RECENT = timedelta(weeks=1)


class Entry(NamedTuple):
    id: int
    person_id: int
    action: Action
    made_at: datetime
    text: str | None
    snoozed_until: datetime | None
    dismissal: Dismissal | None
    settled_at: datetime | None
    author_id: int | None
    author: str | None
    delivery: Delivery | None
    error: str | None
    sealed_text: str | None  # of a message that may not have gone

    @property
    def is_contact(self) -> bool:
        return self.action in CONTACTS and self.delivery is not Delivery.NOT_SENT


@dataclass(frozen=True)
class History:
    entries: list[Entry] = field(default_factory=list)  # newest first

    @property
    def version(self) -> int:
        """Forms carry this, to say what their page knew."""
        return self.entries[0].id if self.entries else 0

    @property
    def attempts(self) -> list[Entry]:
        """To get in touch, whether or not they succeeded."""
        return [entry for entry in self.entries if entry.action in CONTACTS]

    @property
    def last_attempt(self) -> Entry | None:
        return next(iter(self.attempts), None)

    @property
    def last_contact(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.is_contact), None)

    @property
    def open_corrections(self) -> list[Entry]:
        corrections = (entry for entry in self.entries if entry.action is Action.CORRECTION)
        return [entry for entry in corrections if not entry.settled_at]

    def contacted_lately(self, now: datetime) -> bool:
        return self.last_contact is not None and now - self.last_contact.made_at < _RECENT

    def set_aside(self, moment: datetime) -> Entry | None:
        """The snooze or dismissal that kept them off the list at `moment`."""
        for entry in self.entries:
            if entry.made_at > moment:
                continue
            if entry.action is Action.RESTORE:
                return None
            if entry.action in (Action.SNOOZE, Action.DISMISS):
                return None if entry.snoozed_until and entry.snoozed_until <= moment else entry
        return None


def histories(session: Session, viewer: Viewer, *only: ColumnElement[bool]) -> dict[int, History]:
    """By person id, with an empty history for anyone else."""
    rows = session.connection().execute(
        select(FollowUp.id, FollowUp.person_id, FollowUp.action, FollowUp.made_at, FollowUp.text)
        .add_columns(FollowUp.snoozed_until, FollowUp.dismissal, FollowUp.settled_at)
        .add_columns(FollowUp.author_id, Person.name)
        .add_columns(OutgoingMessage.delivery, OutgoingMessage.error, OutgoingMessage.sealed_text)
        .join_from(FollowUp, Membership)
        .outerjoin(Person, Person.id == FollowUp.author_id)
        .outerjoin(OutgoingMessage, OutgoingMessage.id == FollowUp.message_id)
        .where(visible_students(session, viewer), *only)
        .order_by(FollowUp.id.desc())
    )
    found: dict[int, History] = defaultdict(History)
    for entry in map(Entry._make, rows):
        found[entry.person_id].entries.append(entry)
    return found


def history_of(session: Session, viewer: Viewer, person_id: int) -> History:
    return histories(session, viewer, FollowUp.person_id == person_id)[person_id]
