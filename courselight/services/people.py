"""Finding the one row for a person whom launches, rosters and logs name differently."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from courselight.services.privacy.bars import Bars, Ids
from courselight.services.site import Site
from courselight.store.batches import batches
from courselight.store.tables.courses import Person
from courselight.store.tables.privacy import OptOut
from courselight.store.upsert import add_missing

_WITHIN = Person.deployment_id == bindparam("deployment_id")
_BY_EITHER_ID = select(Person).where(
    (_WITHIN & Person.subject.in_(bindparam("subjects", expanding=True)))
    | (_WITHIN & Person.lms_id.in_(bindparam("lms_ids", expanding=True)))
)


@dataclass(frozen=True)
class Identity:
    """At least one of the two ids is known. None never overwrites what is stored."""

    subject: str | None = None
    lms_id: str | None = None
    name: str | None = None
    email: str | None = None
    editable: bool = False  # `lms_id` came from a link's variables, which teachers can edit

    @property
    def best_lms_id(self) -> str | None:
        # Moodle's subject is its user id; elsewhere it stands in until the real one arrives.
        return self.lms_id or self.subject


def record_people(
    site: Site, session: Session, deployment_id: int, identities: Sequence[Identity]
) -> list[Person]:
    """The person for each identity, in the same order: found and updated, or created.

    A new record of someone who was erased, or has opted out under another, starts opted out.
    """
    people: list[Person] = []
    for some in batches(identities):
        people += _record_batch(site, session, deployment_id, some)
    return people


def _record_batch(
    site: Site, session: Session, deployment_id: int, identities: Sequence[Identity]
) -> list[Person]:
    known = _Known()
    known.load(session, deployment_id, identities)
    if newcomers := [identity for identity in identities if known.find(identity) is None]:
        rows = [
            {"subject": one.subject, "name": one.name, "email": one.email}
            | {"deployment_id": deployment_id, "lms_id": known.free(one)}
            for one in newcomers
        ]
        added = add_missing(session, Person, rows)
        known.add(added)
        new = {Ids(one.subject, one.lms_id): one.id for one in added}
        out = Bars(site, session, deployment_id).kept_from_analysis(new)
        session.add_all(OptOut(person_id=new[ids], chosen_at=site.now()) for ids in out)
        if len(added) < len(rows):  # listed twice, or added by someone else just now
            known.load(session, deployment_id, newcomers)
    return [known.update(identity) for identity in identities]


class _Known:
    def __init__(self) -> None:
        self._by_subject: dict[str, Person] = {}
        self._by_lms_id: dict[str, Person] = {}

    def load(self, session: Session, deployment_id: int, wanted: Sequence[Identity]) -> None:
        ids = {
            "deployment_id": deployment_id,
            "subjects": [one.subject for one in wanted if one.subject],
            "lms_ids": [one.best_lms_id for one in wanted],
        }
        self.add(session.scalars(_BY_EITHER_ID, ids).all())

    def add(self, people: Sequence[Person]) -> None:
        self._by_subject |= {person.subject: person for person in people if person.subject}
        self._by_lms_id |= {person.lms_id: person for person in people}

    def find(self, identity: Identity) -> Person | None:
        if identity.subject in self._by_subject:
            return self._by_subject[identity.subject]
        person = self._by_lms_id.get(identity.best_lms_id or "")
        return None if person and _is_someone_else(person, identity) else person

    def free(self, identity: Identity) -> str | None:
        """An LMS id for a newcomer that nobody else holds."""
        taken = identity.best_lms_id in self._by_lms_id
        return _stand_in(identity.subject) if taken else identity.best_lms_id

    def update(self, identity: Identity) -> Person:
        person = self.find(identity)
        assert person is not None
        person.subject = identity.subject or person.subject
        person.name = identity.name or person.name
        person.email = identity.email or person.email
        stand_ins = (person.subject, _stand_in(person.subject))
        settled = identity.editable and person.lms_id not in stand_ins
        if identity.lms_id and identity.lms_id not in self._by_lms_id and not settled:
            person.lms_id = identity.lms_id
            self._by_lms_id[identity.lms_id] = person
        return person


def _is_someone_else(holder: Person, identity: Identity) -> bool:
    """Whether what the LMS signed, the subject or the name, belies an id that they share."""
    if holder.subject and identity.subject:
        return True
    names = {"".join(name.split()) for name in (holder.name, identity.name) if name}
    return identity.editable and len(names) > 1


def _stand_in(subject: str | None) -> str:
    return f"lti:{subject}"
