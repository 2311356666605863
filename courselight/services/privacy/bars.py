"""Keeping out the data of those who were erased, by keyed hashes of their ids, or opted out."""

import hmac
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.services.site import Site
from courselight.store.batches import batches
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.history import BUNDLE_PREFIX
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.privacy import ErasedId, Erasure, OptOut


class Ids(NamedTuple):
    """Of a person or a course, as far as they are known."""

    lti: str | None  # the subject, or the context id
    lms: str | None


class _Name(NamedTuple):
    kind: str
    within: int  # the platform or deployment in which the id is unique
    id: str


class Bars:
    """What may not be stored for one deployment. Its answers hold until the transaction ends.

    It takes a lock that `hold_arrivals` waits for, so nothing slips in beside an erasure.
    Lock a course before making one, never after.
    """

    def __init__(self, site: Site, session: Session, deployment_id: int) -> None:
        self._site, self._session, self._deployment_id = site, session, deployment_id
        owner = select(Deployment.platform_id).filter_by(id=deployment_id)
        locked = owner.with_for_update(read=True, key_share=True)
        self._platform_id = session.scalars(locked).one()
        self._key = site.vault.key_for("erased ids")

    def erased_people(self, people: Iterable[Ids]) -> dict[Ids, int]:
        """With the number of each one's erasure."""
        return self._erased({one: self._person(one) for one in people})

    def erased_courses(self, courses: Iterable[Ids]) -> dict[Ids, int]:
        return self._erased({one: self._course(one) for one in courses})

    def erasure_of_course(self, course: Ids) -> int | None:
        return self.erased_courses([course]).get(course)

    def kept_from_analysis(self, people: Iterable[Ids]) -> set[Ids]:
        """Those erased, and those who opted out under this record or another of theirs."""
        names = {one: self._person(one) for one in people}
        opted_out = {name for person in self._opted_out(list(names)) for name in self._all(person)}
        declined = {one for one, own in names.items() if not opted_out.isdisjoint(own)}
        return declined.union(self._erased(names))

    def learners_kept_from_analysis(self, lms_ids: Iterable[str]) -> set[str]:
        return {str(one.lms) for one in self.kept_from_analysis(Ids(None, id) for id in lms_ids)}

    def bar_people(self, people: Iterable[Person]) -> int:
        return self._bar(name for person in people for name in self._all(person))

    def bar_course(self, course: Course) -> int:
        if course.lms_id.startswith(BUNDLE_PREFIX):  # in another term, its id is another course's
            return self._bar(self._course(Ids(course.context_id, None)))
        imported = self._named("course", BUNDLE_PREFIX + course.lms_id)
        return self._bar(self._course(Ids(course.context_id, course.lms_id)) + imported)

    def lift_for(self, person: Person) -> None:
        numbers = self.erased_people([Ids(person.subject, person.lms_id)]).values()
        self._session.execute(delete(Erasure).where(Erasure.id.in_(numbers)))

    def _bar(self, names: Iterable[_Name]) -> int:
        erasure = Erasure(platform_id=self._platform_id, erased_at=self._site.now())
        self._session.add(erasure)
        self._session.flush()
        digests = set(map(self._digest, names))
        self._session.add_all(ErasedId(digest=one, erasure_id=erasure.id) for one in digests)
        return erasure.id

    def _erased(self, names: dict[Ids, list[_Name]]) -> dict[Ids, int]:
        digests = [(ids, self._digest(name)) for ids, own in names.items() for name in own]
        known = select(ErasedId.digest, ErasedId.erasure_id)
        found: dict[str, int] = {}
        for some in batches([digest for _ids, digest in digests]):
            found |= dict(self._session.execute(known.where(ErasedId.digest.in_(some))).all())
        return {ids: found[digest] for ids, digest in digests if digest in found}

    def _opted_out(self, people: Sequence[Ids]) -> Iterator[Person]:
        """Anyone on the platform who has opted out and could be one of these."""
        ours = select(Person).join(OptOut).join(Deployment).filter_by(platform_id=self._platform_id)
        for some in batches(people):
            lms_ids = {one.lms for one in some if one.lms}
            lms_ids |= {one.removeprefix(BUNDLE_PREFIX) for one in lms_ids}
            signed = Person.subject.in_([one.lti for one in some if one.lti])
            yield from self._session.scalars(ours.where(signed | Person.lms_id.in_(lms_ids))).all()

    def _all(self, person: Person) -> list[_Name]:
        """With the name that they would have in a bundle of past terms."""
        in_bundle = BUNDLE_PREFIX + person.lms_id.removeprefix(BUNDLE_PREFIX)
        own = _Name("user", person.deployment_id, person.lms_id)
        return [own, *self._person(Ids(person.subject, in_bundle))]

    def _person(self, ids: Ids) -> list[_Name]:
        signed = [_Name("subject", self._platform_id, ids.lti)] if ids.lti else []
        return signed + self._named("user", ids.lms)

    def _course(self, ids: Ids) -> list[_Name]:
        return self._named("context", ids.lti) + self._named("course", ids.lms)

    def _named(self, kind: str, id: str | None) -> list[_Name]:
        if id and id.startswith(BUNDLE_PREFIX):  # imported into any of the deployments
            return [_Name(f"imported {kind}", self._platform_id, id)]
        return [_Name(kind, self._deployment_id, id)] if id else []

    def _digest(self, name: _Name) -> str:
        return hmac.digest(self._key, " ".join(map(str, name)).encode(), "sha256").hex()


def hold_arrivals(session: Session, platform_id: int) -> None:
    """Wait for every transaction that has made `Bars` on this platform, and hold up new ones."""
    ours = select(Deployment.id).filter_by(platform_id=platform_id).order_by(Deployment.id)
    session.execute(ours.with_for_update())
