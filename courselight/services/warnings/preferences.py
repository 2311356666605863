"""Each member of staff's own settings for one course's list."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _, current_locale
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.outbox.posting import can_reach
from courselight.services.site import Site
from courselight.store.tables.courses import Person
from courselight.store.tables.follow_ups import ListPreference
from courselight.store.upsert import put

USUAL_SIZE = 15
LARGEST_SIZE = 500


@dataclass(frozen=True)
class Preferences:
    size: int
    digest: bool
    reachable: bool  # whether a digest has a way to them


def list_size(session: Session, viewer: Viewer) -> int:
    stored = session.get(ListPreference, (viewer.course.id, viewer.person_id))
    return stored.size if stored else USUAL_SIZE


def preferences(site: Site, viewer: Viewer) -> Preferences:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        stored = session.get(ListPreference, (viewer.course.id, viewer.person_id))
        person = session.get_one(Person, viewer.person_id)
        reachable = not viewer.course.replayed_at and can_reach(
            site, session, viewer.course, person
        )
        return Preferences(list_size(session, viewer), bool(stored and stored.digest), reachable)


def save_preferences(site: Site, viewer: Viewer, size: int, *, digest: bool) -> None:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    if not 1 <= size <= LARGEST_SIZE:
        raise InputError(_("Enter a whole number from 1 to %d.") % LARGEST_SIZE)
    key = {"course_id": viewer.course.id, "person_id": viewer.person_id}
    chosen = {"size": size, "digest": digest, "language": str(current_locale())}
    with site.database.write() as session:
        put(session, ListPreference, key, chosen)
