"""While someone sits an exam that shares questions with practice, practice could tell answers."""

from datetime import datetime

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session

from courselight.errors import NotAllowedError
from courselight.i18n import N_, _
from courselight.practice.quizzes.terms import GRACE
from courselight.services.access import Viewer
from courselight.services.site import Site
from courselight.store.prepared import Prepared
from courselight.store.tables.quizzes import Attempt

PAUSED = N_("Practice is paused until you hand in your exam.")

_IN_COURSE = (
    select(Attempt.id)
    .filter_by(course_id=bindparam("course"), pauses_practice=True)
    .where(or_(Attempt.deadline.is_(None), Attempt.deadline >= bindparam("since")))
    .limit(1)
)
_OF_PERSON = _IN_COURSE.where(Attempt.person_id == bindparam("person"))
_OF_ANYONE = Prepared(lambda _dialect: _IN_COURSE)


def anyone_is_paused(site: Site, course_id: int) -> bool:
    """Asked before every answer in practice."""
    which = {"course": course_id, "since": site.now() - GRACE}
    with site.database.read_prepared() as connection:
        return bool(_OF_ANYONE.rows(connection, which))


def pausing_attempt(session: Session, course_id: int, now: datetime, person_id: int) -> int | None:
    """The id of this person's running exam."""
    which = {"course": course_id, "since": now - GRACE, "person": person_id}
    return session.connection().scalar(_OF_PERSON, which)


def refuse_during_exam(session: Session, viewer: Viewer, now: datetime) -> None:
    if pausing_attempt(session, viewer.course.id, now, viewer.person_id):
        raise NotAllowedError(_(PAUSED))
