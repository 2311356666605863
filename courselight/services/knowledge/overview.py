"""What staff see of the course map."""

from dataclasses import dataclass
from statistics import median_low

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.analytics.knowledge.graph import Concept, Content, Graph
from courselight.analytics.knowledge.lesson import ClassSoFar, Lesson, Stage
from courselight.services.access import (
    Permission,
    Viewer,
    analysed_students,
    visible_analysed,
    visible_students,
)
from courselight.services.features import Feature
from courselight.services.knowledge.basis import Basis
from courselight.services.knowledge.graphs import load_graph
from courselight.services.knowledge.schedule import queue_first_map
from courselight.services.paging import Paged, page_of_students
from courselight.services.site import Site
from courselight.services.sync.freshness import Freshness, freshness
from courselight.services.warnings.standings import student_name
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.knowledge import CourseMap, PathFlag


@dataclass(frozen=True)
class Material:
    content: Content
    opened: float | None  # the share of the class that has; None where the source does not say
    path_week: int | None  # by which most who passed had opened it
    overdue: bool  # that week is over, and most of this class have not


@dataclass(frozen=True)
class Overview:
    freshness: Freshness
    graph: Graph
    materials: dict[str, list[Material]]  # by concept
    basis: Basis | None  # None until the first job has run
    lesson: Lesson | None
    this_class: ClassSoFar | None
    in_sight: int
    flagged: int  # of those in sight

    def path_week(self, concept: str) -> int | None:
        """When those who passed reached a concept."""
        weeks = [one.path_week for one in self.materials[concept] if one.path_week]
        return median_low(weeks) if weeks else None

    def reached_in(self, stage: Stage) -> list[Concept]:
        concepts = self.graph.concepts.values()
        return [concept for concept in concepts if stage.holds(self.path_week(concept.key))]

    @property
    def key_weeks_counted(self) -> bool:
        """Without any, that nobody is flagged says nothing."""
        weeks = self.this_class.kept if self.this_class else ()
        return self.lesson is not None and any(map(self.lesson.is_key, weeks))

    @property
    def features_in_use(self) -> set[str]:
        """The feature classes that a tenth of either group used in some week."""
        groups = [group.habits for group in (self.lesson, self.this_class) if group]
        shares = (
            pair for group in groups for week in group.values() for pair in week.shares.items()
        )
        return {feature for feature, share in shares if share >= 0.1}


@dataclass(frozen=True)
class FlaggedStudent:
    person_id: int
    name: str
    on_track: bool
    intervals: list[list[int]]  # for each key interval, the weeks kept and the weeks counted


def overview(site: Site, viewer: Viewer) -> Overview:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    course = viewer.course
    with site.database.read() as session:
        fresh = freshness(session, course)
        stored = session.get(CourseMap, course.id) if fresh.sources else None
        graph, _edits = load_graph(session, course.id)
        students = select(func.count()).select_from(Membership)
        in_sight = students.where(visible_analysed(session, viewer))
        size, seen, flagged = (
            session.execute(query).scalar_one()
            for query in (
                students.where(analysed_students(course.id)),
                in_sight,
                in_sight.join(PathFlag),
            )
        )
    if fresh.sources and stored is None:
        queue_first_map(site, course)
    this_class = ClassSoFar(**stored.this_class) if stored and stored.this_class else None
    path, openers = (stored.path_items, stored.openers) if stored else ({}, {})
    items_known = size and any(content.item in openers for content in graph.contents.values())

    def material(content: Content) -> Material:
        opened = min(1, openers.get(content.item, 0) / size) if items_known else None
        week = path.get(content.name)
        due = week is not None and this_class is not None and week <= this_class.weeks_over
        return Material(content, opened, week, due and opened is not None and opened <= 0.5)

    return Overview(
        freshness=fresh,
        graph=graph,
        materials={key: list(map(material, graph.contents_of(key))) for key in graph.all_concepts},
        basis=Basis(**stored.basis) if stored else None,
        lesson=Lesson(**stored.lesson) if stored and stored.lesson else None,
        this_class=this_class,
        in_sight=seen,
        flagged=flagged,
    )


def flagged_students(site: Site, viewer: Viewer, page: int = 1) -> Paged[FlaggedStudent]:
    """Those furthest from the path first."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        connected = freshness(session, viewer.course).sources
        students = sorted(_flagged(session, viewer), key=_nearness) if connected else []
    return page_of_students(students, page)


def _flagged(session: Session, viewer: Viewer) -> list[FlaggedStudent]:
    rows = session.execute(
        select(Person.id, Person.name, Person.lms_id, PathFlag.on_track, PathFlag.intervals)
        .select_from(Membership)
        .join(Membership.person)
        .join(PathFlag)
        .where(visible_students(session, viewer))
    )
    return [
        FlaggedStudent(person_id, student_name(name, lms_id), on_track, intervals)
        for person_id, name, lms_id, on_track, intervals in rows
    ]


def _nearness(student: FlaggedStudent) -> tuple[bool, float, str, int]:
    kept, counted = map(sum, zip(*student.intervals, strict=True))
    return student.on_track, kept / counted, student.name, student.person_id
