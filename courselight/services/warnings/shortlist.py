"""One member of staff's list: as many as they have time for, and what changed since last week."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.services.access import Viewer
from courselight.services.warnings.history import History, histories
from courselight.services.warnings.preferences import list_size
from courselight.services.warnings.standings import Standing, standings
from courselight.store.tables.warnings import LISTED, Band, Prediction


@dataclass(frozen=True)
class Shortlist:
    everyone: list[Standing]  # in sight, most urgent first
    listed: list[Standing]
    beyond: list[Standing]  # flagged, with no room on the list
    set_aside: list[Standing]
    compared_with: date | None  # the week before, or the last one that was analysed
    new: set[int]  # person ids
    recovered: list[Standing]
    histories: Mapping[int, History]


def shortlist(session: Session, viewer: Viewer, week: date | None, now: datetime) -> Shortlist:
    size, done = list_size(session, viewer), histories(session, viewer)
    everyone = standings(session, viewer, week)
    aside = _set_aside(done, now)
    flagged = _flagged(everyone, aside)
    earlier = _week_before(session, viewer, week) if week else None
    new: set[int] = set()
    recovered: list[Standing] = []
    if earlier:
        its_end = viewer.course.midnight(earlier + timedelta(weeks=1))
        aside_then = _set_aside(done, its_end - timedelta.resolution)
        flagged_then = standings(session, viewer, earlier, Prediction.band.in_(LISTED))
        listed_then = _flagged(flagged_then, aside_then)[:size]
        risk_then = {student.person_id: student.risk or 0 for student in listed_then}
        new = {student.person_id for student in flagged[:size]} - risk_then.keys() - aside_then
        # A band is a place in the class, which can also be lost because others got worse.
        recovered = [
            student
            for student in everyone
            if student.band is Band.LOW
            and (student.risk or 0) < risk_then.get(student.person_id, 0)
        ]
    return Shortlist(
        everyone,
        listed=flagged[:size],
        beyond=flagged[size:],
        set_aside=[student for student in everyone if student.person_id in aside],
        compared_with=earlier,
        new=new,
        recovered=recovered,
        histories=done,
    )


def _set_aside(done: Mapping[int, History], moment: datetime) -> set[int]:
    return {person_id for person_id, history in done.items() if history.set_aside(moment)}


def _flagged(everyone: list[Standing], aside: set[int]) -> list[Standing]:
    return [each for each in everyone if each.band in LISTED and each.person_id not in aside]


def _week_before(session: Session, viewer: Viewer, week: date) -> date | None:
    return session.scalar(
        select(func.max(Prediction.week)).where(
            Prediction.course_id == viewer.course.id,
            Prediction.week < week,
            Prediction.band != Band.UNKNOWN,
        )
    )
