"""One student's four scales, as they and their instructors see them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Text, cast, select
from sqlalchemy.orm import Session

from courselight.addresses import web_address
from courselight.analytics.styles.results import Ground, Reading, Suggestion
from courselight.analytics.styles.vocabulary import DIMENSIONS, LARGEST_SCORE
from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.access import Viewer, has_opted_out, visible_student
from courselight.services.site import Site
from courselight.store.tables.activity import Item
from courselight.store.tables.courses import Person
from courselight.store.tables.styles import Origin, StyleProfile, StyleRun, StyleScore

READINGS = cast(StyleProfile.readings, Text)  # parsed and checked in one pass, by `scales_of`

_BALANCED = 3 / LARGEST_SCORE  # as the Index reads its own scores
_SUGGESTED = 3
_READINGS = TypeAdapter(list[Reading])
_UNREAD = [Reading(dimension, "habits") for dimension in DIMENSIONS]
_SUGGESTIONS = TypeAdapter(list[Suggestion])


class Said(NamedTuple):
    score: float
    origin: Origin


class Scale(NamedTuple):
    """What a student says outranks what we estimate."""

    estimate: Reading
    said: Said | None

    @property
    def dimension(self) -> str:
        return self.estimate.dimension

    @property
    def leaning(self) -> float | None:
        return self.said.score / LARGEST_SCORE if self.said else self.estimate.leaning

    @property
    def side(self) -> int | None:
        """-1 or 1 for a pole, 0 for balanced."""
        leaning = self.leaning
        return None if leaning is None else (leaning > _BALANCED) - (leaning < -_BALANCED)


@dataclass(frozen=True)
class Suggested:
    title: str
    section: str | None
    url: str | None
    ground: Ground


@dataclass(frozen=True)
class OwnHabits:
    scales: list[Scale]
    suggested: list[Suggested]
    run: StyleRun | None


def own_habits(site: Site, viewer: Viewer) -> OwnHabits:
    with site.database.read() as session:
        profile = session.get(StyleProfile, (viewer.course.id, viewer.person_id))
        scales = _scales(session, viewer.course.id, viewer.person_id)
        suggested = _suggested(session, profile, scales) if profile else []
        return OwnHabits(scales, suggested, session.get(StyleRun, viewer.course.id))


def student_habits(site: Site, viewer: Viewer, person_id: int) -> tuple[Person, list[Scale]]:
    with site.database.read() as session:
        person = visible_student(session, viewer, person_id).person
        if has_opted_out(session, person_id):
            raise NotFoundError(_("This student has opted out of analysis."))
        return person, _scales(session, viewer.course.id, person_id)


def said_in(
    session: Session, course_id: int, *only: ColumnElement[bool]
) -> dict[int, dict[str, Said]]:
    """By person id and dimension. A student's latest word stands, even over a later upload."""
    rows = session.connection().execute(
        select(StyleScore.person_id, StyleScore.dimension, StyleScore.score, StyleScore.origin)
        .where(StyleScore.course_id == course_id, *only)
        .order_by(StyleScore.origin != Origin.UPLOAD, StyleScore.given_at)
    )
    said: dict[int, dict[str, Said]] = defaultdict(dict)
    for person_id, dimension, score, origin in rows.all():
        said[person_id][dimension] = Said(score, origin)
    return said


def scales_of(readings: str | None, said: Mapping[str, Said]) -> list[Scale]:
    """From `READINGS`, which is None for a student without a profile."""
    estimates = _READINGS.validate_json(readings) if readings else _UNREAD
    return [Scale(estimate, said.get(estimate.dimension)) for estimate in estimates]


def _scales(session: Session, course_id: int, person_id: int) -> list[Scale]:
    readings = session.scalar(
        select(READINGS).where(
            StyleProfile.course_id == course_id, StyleProfile.person_id == person_id
        )
    )
    said = said_in(session, course_id, StyleScore.person_id == person_id)
    return scales_of(readings, said[person_id])


def _suggested(session: Session, profile: StyleProfile, scales: Sequence[Scale]) -> list[Suggested]:
    """Style only orders suggestions that have the same ground."""
    leanings = {scale.dimension: scale.leaning or 0.0 for scale in scales}
    stored = _SUGGESTIONS.validate_python(profile.suggestions)
    still_shown = select(Item).where(
        Item.course_id == profile.course_id,
        Item.item.in_([one.item for one in stored]),
        Item.visible.is_not(False),
    )
    items = {item.item: item for item in session.scalars(still_shown)}
    return [
        Suggested(item.title, item.section, web_address(item.url), one.ground)
        for one in sorted(stored, key=lambda one: (one.ground, -one.fit(leanings)))
        if (item := items.get(one.item)) and item.title
    ][:_SUGGESTED]
