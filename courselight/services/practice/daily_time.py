"""A student's time for a day's practice, and how much of it is spent."""

from datetime import datetime

import numpy as np
from sqlalchemy import Connection, bindparam, select

from courselight.analytics.memory.state import SECONDS_A_DAY, in_days
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.daily_time import DEFAULT_MINUTES, MINUTES_ON_OFFER, Today, measure_day
from courselight.practice.planning import Aim
from courselight.practice.repetition import start_of_day
from courselight.services.access import Viewer
from courselight.services.practice import states
from courselight.services.site import Site
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.practice_settings import DailyTime
from courselight.store.upsert import put

_SESSIONS_FOR_PACE = 5

_MINUTES = select(DailyTime.minutes).filter_by(
    course_id=bindparam("course"), person_id=bindparam("person")
)
_OWN = (
    PracticeSession.person_id == bindparam("person"),
    PracticeSession.course_id == bindparam("course"),
    PracticeSession.aim != Aim.ELSEWHERE,
)
_LATEST = select(PracticeSession.id).where(*_OWN).order_by(PracticeSession.id.desc())
_TIMES = (
    select(
        Answer.session_id,
        states.in_days(PracticeSession.started_at),
        states.in_days(Answer.answered_at),
    )
    .join_from(PracticeSession, Answer)
    .where(
        *_OWN,
        (PracticeSession.started_at >= bindparam("midnight"))
        | PracticeSession.id.in_(_LATEST.limit(_SESSIONS_FOR_PACE).correlate(None)),
    )
    .order_by(Answer.session_id, Answer.id)
)


def read_today(connection: Connection, viewer: Viewer, now: datetime) -> Today:
    whose = {"person": viewer.person_id, "course": viewer.course.id}
    midnight = start_of_day(now, viewer.course.zone)
    sessions, started, answered = states.read_columns(
        connection, _TIMES, midnight=midnight, **whose
    )
    shown = np.where(np.diff(sessions, prepend=0) != 0, started, np.roll(answered, 1))
    minutes = connection.scalar(_MINUTES, whose) or DEFAULT_MINUTES
    return measure_day(minutes, (answered - shown) * SECONDS_A_DAY, answered >= in_days(midnight))


def set_daily_minutes(site: Site, viewer: Viewer, minutes: int) -> None:
    if minutes not in MINUTES_ON_OFFER:
        raise InputError(_("Choose a time from the list."))
    whose = {"course_id": viewer.course.id, "person_id": viewer.person_id}
    with site.database.write() as session:
        put(session, DailyTime, whose, {"minutes": minutes})
