"""One student's four scales, as they and their instructors see them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import select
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

_BALANCED = 3 / LARGEST_SCORE  # as the Index reads its own scores
_SUGGESTED = 3
_READINGS = TypeAdapter(list[Reading])
_SUGGESTIONS = TypeAdapter(list[Suggestion])


@dataclass(frozen=True)
class Scale:
    """What a student says outranks what we estimate."""

    estimate: Reading
    said: StyleScore | None

    @property
    def dimension(self) -> str:
        return self.estimate.dimension

    @property
    def leaning(self) -> float | None:
        return self.said.score / LARGEST_SCORE if self.said else self.estimate.leaning

    @property
    def side(self) -> int | None:
        """-1 or 1 for a pole, 0 for balanced."""
        if self.leaning is None:
            return None
        return (self.leaning > _BALANCED) - (self.leaning < -_BALANCED)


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
        profile, scales = _load(session, viewer.course.id, viewer.person_id)
        suggested = _suggested(session, profile, scales) if profile else []
        return OwnHabits(scales, suggested, session.get(StyleRun, viewer.course.id))


def student_habits(site: Site, viewer: Viewer, person_id: int) -> tuple[Person, list[Scale]]:
    with site.database.read() as session:
        person = visible_student(session, viewer, person_id).person
        if has_opted_out(session, person_id):
            raise NotFoundError(_("This student has opted out of analysis."))
        return person, _load(session, viewer.course.id, person_id)[1]


def scales_of(readings: Sequence[object] | None, scores: Iterable[StyleScore]) -> list[Scale]:
    """The student's own latest word stands, even over a later upload."""
    ranked = sorted(scores, key=lambda one: (one.origin is not Origin.UPLOAD, one.given_at))
    said = {one.dimension: one for one in ranked}
    estimates = _READINGS.validate_python(readings or [(name, "habits") for name in DIMENSIONS])
    return [Scale(estimate, said.get(estimate.dimension)) for estimate in estimates]


def _load(
    session: Session, course_id: int, person_id: int
) -> tuple[StyleProfile | None, list[Scale]]:
    key = {"course_id": course_id, "person_id": person_id}
    profile = session.get(StyleProfile, key)
    scores = session.scalars(select(StyleScore).filter_by(**key))
    return profile, scales_of(profile.readings if profile else None, scores)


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
