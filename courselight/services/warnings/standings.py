"""Students in sight with one week's predictions: what every page for staff starts from."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from courselight.i18n import N_, _
from courselight.services.access import Viewer, visible_students
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.privacy import HAS_OPTED_OUT
from courselight.store.tables.warnings import Band, Prediction

BAND_NAMES = {
    Band.HIGH: N_("Contact first"),
    Band.MEDIUM: N_("Keep an eye on"),
    Band.LOW: N_("Not flagged"),
    Band.UNKNOWN: N_("Too little data"),
}

Reason = dict[str, Any]


@dataclass(frozen=True)
class Standing:
    person_id: int
    lms_id: str
    name: str
    enrolled_at: datetime | None
    band: Band
    risk: float | None  # to be shown only where the model is calibrated locally
    watched_from: datetime | None = None
    opted_out: bool = False

    @property
    def band_name(self) -> str:
        return _("Opted out of analysis") if self.opted_out else _(BAND_NAMES[self.band])


def standings(
    session: Session, viewer: Viewer, week: date | None, *only: ColumnElement[bool]
) -> list[Standing]:
    """Highest risk first. Someone who joined after the analysis has too little data."""
    theirs = and_(_of_week(viewer, week), Prediction.person_id == Membership.person_id)
    rows = session.connection().execute(
        select(Person.id, Person.lms_id, Person.name, Membership.enrolled_at)
        .add_columns(Prediction.band, Prediction.risk, Membership.watched_from, HAS_OPTED_OUT)
        .select_from(Membership)
        .join(Membership.person)
        .outerjoin(Prediction, theirs)
        .where(visible_students(session, viewer), *only)
        .order_by(Prediction.risk.desc().nulls_last(), Person.id)
    )
    return [
        Standing(
            person_id,
            lms_id,
            student_name(name, lms_id),
            enrolled_at,
            band or Band.UNKNOWN,
            None if band is Band.UNKNOWN else risk,
            watched_from,
            opted_out,
        )
        for person_id, lms_id, name, enrolled_at, band, risk, watched_from, opted_out in rows.all()
    ]


def student_name(name: str | None, lms_id: str) -> str:
    return name or _("Student %s") % lms_id


def reasons_of(
    session: Session, viewer: Viewer, week: date | None, students: list[Standing]
) -> dict[int, list[Reason]]:
    """By person id, weightiest first."""
    reasons: dict[int, list[Reason]] = {student.person_id: [] for student in students}
    stored = select(Prediction.person_id, Prediction.reasons).where(
        _of_week(viewer, week), Prediction.person_id.in_(list(reasons))
    )
    return reasons | dict(session.execute(stored).all())


def _of_week(viewer: Viewer, week: date | None) -> ColumnElement[bool]:
    return and_(Prediction.course_id == viewer.course.id, Prediction.week == week)
