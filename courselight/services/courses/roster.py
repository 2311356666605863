"""Bringing a course's memberships into line with a roster."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.records.members import Member
from courselight.roles import STAFF, Role
from courselight.services.people import Identity, record_people
from courselight.services.privacy.bars import Bars, Ids
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.privacy import HAS_OPTED_OUT
from courselight.store.upsert import insert

T = TypeVar("T")

_NEVER_LISTED = frozenset({Role.LMS_ADMIN, Role.UNKNOWN})


def apply_roster(
    site: Site,
    session: Session,
    course: Course,
    members: Sequence[Member],
    *,
    complete: bool,
    now: datetime,
    lists_staff: bool = True,
) -> None:
    """Store what `members` says. Only a `complete` roster makes anyone missing from it leave.

    A person may be listed several times, as Canvas does for each section.
    """
    kept = _without_the_erased(site, session, course, members)
    identities = [Identity(one.subject, one.lms_id, one.name, one.email) for one in kept]
    people = record_people(site, session, course.deployment_id, identities)
    listed: dict[int, list[Member]] = defaultdict(list)
    for person, member in zip(people, kept, strict=True):
        listed[person.id].append(member)
    _admit(session, course, listed)
    everyone = select(Membership, HAS_OPTED_OUT).where(Membership.course_id == course.id)
    for membership, opted_out in session.execute(everyone):
        if entries := listed.get(membership.person_id):
            _update(membership, entries, now)
            if not opted_out:
                _update_for_analysis(membership, entries, now)
        # An LMS that may not show people answers with an empty list, which is not an exodus.
        elif complete and members and _would_be_listed(membership, lists_staff):
            membership.left_at = membership.left_at or now
    session.flush()


def member_ids(
    site: Site, session: Session, course: Course, lms_ids: Sequence[str]
) -> dict[str, int]:
    """The person for each id in a log, except those who were erased or have opted out.

    A stranger has no role until a roster gives one.
    """
    out = Bars(site, session, course.deployment_id).learners_kept_from_analysis(lms_ids)
    kept = [one for one in lms_ids if one not in out]
    people = record_people(
        site, session, course.deployment_id, [Identity(lms_id=one) for one in kept]
    )
    _admit(session, course, (person.id for person in people))
    return {lms_id: person.id for lms_id, person in zip(kept, people, strict=True)}


def _without_the_erased(
    site: Site, session: Session, course: Course, members: Sequence[Member]
) -> Sequence[Member]:
    """Someone who has since opened this course again is kept up to date like anyone else."""
    ids = [Ids(one.subject, one.lms_id or one.subject) for one in members]
    if not (erased := Bars(site, session, course.deployment_id).erased_people(ids)):
        return members
    present = select(Person.subject, Person.lms_id).join(Membership).filter_by(course_id=course.id)
    known = session.execute(present).all()
    subjects, lms_ids = {one.subject for one in known} - {None}, {one.lms_id for one in known}
    return [
        one
        for one, own in zip(members, ids, strict=True)
        if own not in erased or one.subject in subjects or one.lms_id in lms_ids
    ]


def _would_be_listed(membership: Membership, lists_staff: bool) -> bool:
    if membership.test_user or membership.role in _NEVER_LISTED:  # Canvas never lists Student View
        return False
    return lists_staff or membership.role is Role.STUDENT


def _admit(session: Session, course: Course, person_ids: Iterable[int]) -> None:
    known = session.scalars(select(Membership.person_id).filter_by(course_id=course.id))
    if newcomers := sorted(set(person_ids).difference(known)):
        session.execute(
            insert(session, Membership).on_conflict_do_nothing(),
            [{"course_id": course.id, "person_id": one, "role": Role.UNKNOWN} for one in newcomers],
        )


def _update(membership: Membership, entries: list[Member], now: datetime) -> None:
    staying = [entry for entry in entries if not _has_left(entry, now)]
    current = staying or entries
    if roles := _stated(entry.role for entry in current if entry.role is not Role.UNKNOWN):
        membership.role = min(roles, key=list(Role).index)
    membership.was_staff |= any(entry.role in STAFF for entry in entries)
    membership.test_user |= any(entry.test_user for entry in entries)
    if groups := _stated(entry.groups for entry in current):
        membership.groups = sorted(set().union(*groups))
    if limits := _stated(entry.limited_to_groups for entry in current):
        membership.limited_to_groups = all(limits)
    if enrolments := _stated(entry.enrolled_at for entry in entries):
        membership.enrolled_at = min(enrolments)
    if not staying:
        departures = _stated(entry.left_at for entry in entries)
        membership.left_at = min(max(departures, default=membership.left_at or now), now)
    elif membership.left_at and any(entry.active for entry in staying):
        membership.left_at = None
        if membership.outcome == "withdrawn":
            membership.outcome = None


def _update_for_analysis(membership: Membership, entries: list[Member], now: datetime) -> None:
    if visits := _stated([membership.last_access_at, *(one.last_access_at for one in entries)]):
        membership.last_access_at = max(visits)
    current = [entry for entry in entries if not _has_left(entry, now)] or entries
    # A term that is on record only in part would mislead the models that learn from outcomes.
    if not membership.opted_in_at and (outcomes := _stated(one.outcome for one in current)):
        membership.outcome = outcomes[-1]


def _has_left(entry: Member, now: datetime) -> bool:
    return entry.active is False or (entry.left_at is not None and entry.left_at <= now)


def _stated(values: Iterable[T | None]) -> list[T]:
    return [value for value in values if value is not None]
