"""The habits of the students whom a member of staff may see."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import select

from courselight.analytics.styles.results import Push, Reading, Verdict
from courselight.services.access import Viewer, visible_analysed
from courselight.services.site import Site
from courselight.services.styles.students import READINGS, Scale, said_in, scales_of
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.styles import StyleProfile, StyleRun

_TRAITS = 3


class Student(NamedTuple):
    id: int
    name: str
    group: int | None
    scales: list[Scale]


@dataclass(frozen=True)
class Group:
    number: int | None  # None for those who are in none
    students: list[Student]

    @property
    def traits(self) -> list[Push]:
        """The habits that set it apart, the weightiest first."""
        pushes = (
            _mean(same)
            for scales in zip(*(student.scales for student in self.students), strict=True)
            for same in by_habit(scale.estimate for scale in scales)
        )
        unusual = (push for push in pushes if push.level != "usual")
        ranked = sorted(unusual, key=lambda push: -abs(push.value))
        return list({push.features: push for push in ranked}.values())[:_TRAITS]


@dataclass(frozen=True)
class ClassHabits:
    students: list[Student]
    run: StyleRun | None

    @property
    def verdicts(self) -> dict[str, Verdict]:
        stored = self.run.verdicts if self.run else {}
        return {name: Verdict.model_validate(verdict) for name, verdict in stored.items()}

    @cached_property
    def with_scores(self) -> int:
        return sum(any(scale.said for scale in student.scales) for student in self.students)

    @property
    def groups(self) -> list[Group]:
        numbers = {student.group for student in self.students}
        return [
            Group(number, [student for student in self.students if student.group == number])
            for number in sorted(numbers, key=lambda number: (number is None, number))
        ]

    def scales(self, dimension: str) -> list[Scale]:
        return self._by_dimension.get(dimension, [])

    def scored(self, dimension: str) -> int:
        return sum(scale.said is not None for scale in self.scales(dimension))

    @cached_property
    def _by_dimension(self) -> dict[str, list[Scale]]:
        columns = zip(*(student.scales for student in self.students), strict=True)
        return {scales[0].dimension: list(scales) for scales in columns}

    def sides(self, dimension: str) -> Counter[int | None]:
        return Counter(scale.side for scale in self.scales(dimension))

    def pushes(self, dimension: str) -> list[list[Push]]:
        return by_habit(scale.estimate for scale in self.scales(dimension))


def by_habit(readings: Iterable[Reading]) -> list[list[Push]]:
    """Everyone's pushes, habit by habit, with the weightiest habit first."""
    found = defaultdict(list)
    for reading in readings:
        for push in reading.pushes:
            found[push.features].append(push)
    return sorted(found.values(), key=lambda pushes: -sum(abs(push.value) for push in pushes))


def _mean(same_habit: list[Push]) -> Push:
    features, values, standings = zip(*same_habit, strict=True)
    return Push(features[0], fmean(values), fmean(standings))


def class_habits(site: Site, viewer: Viewer) -> ClassHabits:
    course_id = viewer.course.id
    with site.database.read() as session:
        said = said_in(session, course_id)
        rows = session.connection().execute(
            select(Person.id, Person.name, Person.lms_id)
            .add_columns(StyleProfile.group_number, READINGS)
            .join(Membership, Membership.person_id == Person.id)
            .outerjoin(
                StyleProfile,
                (StyleProfile.course_id == course_id) & (StyleProfile.person_id == Person.id),
            )
            .where(visible_analysed(session, viewer))
            .order_by(Person.name, Person.id)
        )
        students = [
            Student(person_id, name or lms_id, group, scales_of(readings, said[person_id]))
            for person_id, name, lms_id, group, readings in rows.all()
        ]
        return ClassHabits(students, session.get(StyleRun, course_id))
