"""Keeping erased people and courses out, by keyed hashes of their ids."""

import hmac
from collections.abc import Iterable
from functools import cached_property

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.services.site import Site
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.history import BUNDLE_PREFIX
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.privacy import ErasedId, Erasure, OptOut

_Name = tuple[str, int, str]  # the kind of id, the platform or deployment it is unique in, the id


class Bars:
    """What may not be stored for one deployment. True until the transaction ends.

    It holds a lock that `hold_arrivals` waits for, so nothing slips in beside an erasure.
    Lock a course before making one, never after.
    """

    def __init__(self, site: Site, session: Session, deployment_id: int) -> None:
        self._site, self._session, self._deployment_id = site, session, deployment_id
        owner = select(Deployment.platform_id).filter_by(id=deployment_id)
        locked = owner.with_for_update(read=True, key_share=True)
        self._platform_id = session.scalars(locked).one()
        self._key = site.vault.key_for("erased ids")

    def erasure_of_person(self, subject: str | None, lms_id: str | None) -> int | None:
        return self._erasure_of(self._person(subject, lms_id))

    def erasure_of_course(self, context_id: str | None, lms_id: str | None) -> int | None:
        return self._erasure_of(self._course(context_id, lms_id))

    def is_kept_from_analysis(self, subject: str | None, lms_id: str | None) -> bool:
        """Erased or opted out, under this record or another of the same person."""
        names = self._person(subject, lms_id)
        return not self._opted_out.isdisjoint(names) or self._erasure_of(names) is not None

    def bar_people(self, people: Iterable[Person]) -> int:
        return self._bar(name for person in people for name in self._names_of(person))

    def bar_course(self, course: Course) -> int:
        if course.lms_id.startswith(BUNDLE_PREFIX):  # in another term, its id is another course's
            return self._bar(self._course(course.context_id, None))
        imported = self._course(None, BUNDLE_PREFIX + course.lms_id)
        return self._bar([*self._course(course.context_id, course.lms_id), *imported])

    def lift_for(self, person: Person) -> None:
        erasure_id = self.erasure_of_person(person.subject, person.lms_id)
        self._session.execute(delete(Erasure).filter_by(id=erasure_id))

    def _bar(self, names: Iterable[_Name]) -> int:
        erasure = Erasure(platform_id=self._platform_id, erased_at=self._site.now())
        self._session.add(erasure)
        self._session.flush()
        digests = set(map(self._digest, names))
        self._session.add_all(ErasedId(digest=one, erasure_id=erasure.id) for one in digests)
        return erasure.id

    def _erasure_of(self, names: list[_Name]) -> int | None:
        found = (self._erased.get(self._digest(name)) for name in names if self._erased)
        return next(filter(None, found), None)

    @cached_property
    def _erased(self) -> dict[str, int]:
        ours = select(ErasedId.digest, Erasure.id).join_from(ErasedId, Erasure)
        return dict(self._session.execute(ours.filter_by(platform_id=self._platform_id)).all())

    @cached_property
    def _opted_out(self) -> set[_Name]:
        people = select(Person).join(OptOut).join(Deployment)
        ours = self._session.scalars(people.filter_by(platform_id=self._platform_id))
        return {name for person in ours for name in self._names_of(person)}

    def _names_of(self, person: Person) -> list[_Name]:
        """With the name that they would have in a bundle of past terms."""
        in_bundle = BUNDLE_PREFIX + person.lms_id.removeprefix(BUNDLE_PREFIX)
        names = [("user", person.deployment_id, person.lms_id), *self._person(None, in_bundle)]
        return names + self._person(person.subject, None)

    def _person(self, subject: str | None, lms_id: str | None) -> list[_Name]:
        signed = [("subject", self._platform_id, subject)] if subject else []
        return signed + self._named("user", lms_id)

    def _course(self, context_id: str | None, lms_id: str | None) -> list[_Name]:
        return self._named("context", context_id) + self._named("course", lms_id)

    def _named(self, kind: str, lms_id: str | None) -> list[_Name]:
        if lms_id and lms_id.startswith(BUNDLE_PREFIX):  # imported into any of the deployments
            return [(f"imported {kind}", self._platform_id, lms_id)]
        return [(kind, self._deployment_id, lms_id)] if lms_id else []

    def _digest(self, name: _Name) -> str:
        return hmac.digest(self._key, " ".join(map(str, name)).encode(), "sha256").hex()


def hold_arrivals(session: Session, platform_id: int) -> None:
    """Wait for every transaction that has read the platform's `Bars`, and hold up new ones."""
    ours = select(Deployment.id).filter_by(platform_id=platform_id).order_by(Deployment.id)
    session.execute(ours.with_for_update())
