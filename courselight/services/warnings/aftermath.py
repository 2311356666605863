"""What a student did in the two weeks after staff acted. It shows a change, never its cause."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.records.streams import Stream
from courselight.services.sync.freshness import Freshness
from courselight.services.warnings.history import Entry
from courselight.services.warnings.progress import FORTNIGHT
from courselight.services.warnings.timing import last_day_of
from courselight.store.tables.activity import ActivityDay, Submission
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.follow_ups import Action
from courselight.store.tables.privacy import HAS_OPTED_OUT


@dataclass(frozen=True)
class Aftermath:
    days: int  # after the day itself, as far as the data goes
    active: int | None  # days, of those; None where clicks are unknown
    active_before: int | None  # in the fortnight before the day itself
    handed_in: int | None

    @property
    def complete(self) -> bool:
        return self.days == FORTNIGHT


def aftermaths(
    session: Session, course: Course, fresh: Freshness, as_of: datetime | None, entries: list[Entry]
) -> dict[int, Aftermath]:
    """By entry id, for contacts, snoozes and dismissals with at least a day of data after them."""
    acts = [e for e in entries if e.is_contact or e.action in (Action.SNOOZE, Action.DISMISS)]
    acts = _watched(session, course, acts)
    if not acts or as_of is None:
        return {}
    visits, hand_ins = _doings(session, course, {entry.person_id for entry in acts})

    def covered(stream: Stream, first: date, days: int) -> bool:
        start = course.midnight(first)
        end = min(start + timedelta(days=days), as_of)
        start = min(max(start, course.starts_at or start), end)
        return any(part.start <= start and end <= part.end for part in fresh.periods(stream))

    found = {}
    for entry in acts:
        day = course.day_of(entry.made_at)
        days = min(FORTNIGHT, (last_day_of(course, as_of) - day).days)
        if days < 1:
            continue
        first, earliest = day + timedelta(days=1), day - timedelta(days=FORTNIGHT)
        end = course.midnight(first + timedelta(days=days))
        offsets = [(visit - day).days for visit in visits[entry.person_id]]
        after = sum(0 < offset <= days for offset in offsets)
        before = sum(-FORTNIGHT <= offset < 0 for offset in offsets)
        handed_in = sum(entry.made_at < moment < end for moment in hand_ins[entry.person_id])
        found[entry.id] = Aftermath(
            days,
            after if covered(Stream.EVENTS, first, days) else None,
            before if covered(Stream.EVENTS, earliest, FORTNIGHT) else None,
            handed_in if fresh.until(Stream.SUBMISSIONS) else None,
        )
    return found


def _watched(session: Session, course: Course, acts: list[Entry]) -> list[Entry]:
    """Without those around which the student had opted out, and would seem to have done nothing."""
    if not acts:
        return []
    members = select(Membership.person_id, Membership.opted_in_at).filter_by(course_id=course.id)
    since = dict(session.execute(members.where(~HAS_OPTED_OUT)).all())
    return [
        act
        for act in acts
        if act.person_id in since
        and ((began := since[act.person_id]) is None or (act.made_at - began).days > FORTNIGHT)
    ]


def _doings(
    session: Session, course: Course, person_ids: set[int]
) -> tuple[dict[int, list[date]], dict[int, list[datetime]]]:
    """By person id, their active days and when they first handed in each piece of work."""
    visits, hand_ins = defaultdict(list), defaultdict(list)
    for person_id, day in session.connection().execute(
        select(ActivityDay.person_id, ActivityDay.day)
        .filter_by(course_id=course.id)
        .where(ActivityDay.person_id.in_(person_ids), ActivityDay.clicks > 0)
    ):
        visits[person_id].append(day)
    for person_id, moment in session.connection().execute(
        select(Submission.person_id, func.min(Submission.submitted_at))
        .where(Submission.course_id == course.id, Submission.person_id.in_(person_ids))
        .group_by(Submission.person_id, Submission.assessment)
    ):
        hand_ins[person_id].append(moment)
    return visits, hand_ins
