"""Where one student stands: what is ready now, and when more will be."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, case, func, literal, select

from courselight.practice.daily_time import Today
from courselight.practice.repetition import DAY, start_of_day
from courselight.practice.strategies import Strategy
from courselight.services.access import Viewer
from courselight.services.practice.daily_time import read_today
from courselight.services.practice.due import is_due
from courselight.services.practice.settings import ExamDay, PracticeSettings, practice_settings
from courselight.services.practice.starting import OpenSession, find_open_session
from courselight.services.questions.bank import usable_questions
from courselight.services.site import Site
from courselight.store.tables.practice import Memory
from courselight.store.tables.questions import Question, Topic


class TopicSize(NamedTuple):
    id: int
    key: str
    title: str
    total: int  # of the questions that may be asked


@dataclass(frozen=True)
class Standing:
    """Counts of questions, in the topic with this key or, without one, in all topics."""

    key: str | None
    title: str | None
    total: int
    seen: int = 0
    missed: int = 0
    due: int = 0
    resting: int = 0  # missed, and not due yet
    next_due_at: datetime | None = None  # among those that are not due yet

    @property
    def new(self) -> int:
        return self.total - self.seen

    @property
    def known(self) -> int:
        return self.seen - self.missed

    @property
    def ready(self) -> int:
        return self.due + self.new


@dataclass(frozen=True)
class Overview:
    chosen: Standing
    topics: list[Standing]  # those with questions
    open_session: OpenSession | None
    today: Today
    settings: PracticeSettings
    exam: ExamDay | None  # the next

    @property
    def planned(self) -> int:
        """The questions still to do today. Show students this, never how many are overdue."""
        return min(self.chosen.ready, self.today.questions_left)


def topic_sizes(connection: Connection, course_id: int, now: datetime) -> list[TopicSize]:
    sizes = (
        select(Topic.id, Topic.key, Topic.title, func.count(Question.id))
        .outerjoin(Question, (Question.topic_id == Topic.id) & usable_questions(course_id, now))
        .where(Topic.course_id == course_id)
        .group_by(Topic.id)
        .order_by(Topic.id)
    )
    return [TopicSize(*row) for row in connection.execute(sizes)]


def overview(
    site: Site, viewer: Viewer, topic_key: str | None = None, sizes: list[TopicSize] | None = None
) -> Overview:
    """An unknown `topic_key` means all topics: a copied link may outlive its topic.

    Whoever asks for a whole class passes `sizes`, so that the bank is counted once.
    """
    now, course = site.now(), viewer.course
    with site.database.read() as session:
        connection, settings = session.connection(), practice_settings(session, course.id)
        sizes = sizes or topic_sizes(connection, course.id, now)
        topics = _topics(connection, viewer, sizes, settings, now)
        open_session = find_open_session(connection, viewer, now)
        today = read_today(connection, viewer, now)
    chosen = next((topic for topic in topics if topic.key == topic_key), None)
    if chosen and open_session and open_session.topic_key != chosen.key:
        open_session = None
    filled = [topic for topic in topics if topic.total]
    exam = settings.next_exam(course.day_of(now))
    return Overview(chosen or _together(topics), filled, open_session, today, settings, exam)


def _topics(
    connection: Connection,
    viewer: Viewer,
    sizes: list[TopicSize],
    settings: PracticeSettings,
    now: datetime,
) -> list[Standing]:
    course = viewer.course
    due, due_at = is_due(now, course.zone, settings), Memory.due_at.expression
    if settings.strategy is Strategy.UTILITY:
        due_at = case(
            (Memory.missed, due_at),
            else_=literal(start_of_day(now, course.zone) + DAY, due_at.type),
        )
    by_topic = (
        select(
            Question.topic_id,
            func.count(),
            func.count().filter(Memory.missed),
            func.count().filter(due),
            func.count().filter(Memory.missed, ~due),
            func.min(due_at).filter(~due),
        )
        .select_from(Memory)
        # With an inner join, SQLite would go through the whole bank.
        .outerjoin(Question, (Question.id == Memory.question_id) & usable_questions(course.id, now))
        .where(Memory.person_id == viewer.person_id)
        .group_by(Question.topic_id)
    )
    own = {topic_id: figures for topic_id, *figures in connection.execute(by_topic)}
    return [Standing(one.key, one.title, one.total, *own.get(one.id, ())) for one in sizes]


def _together(topics: list[Standing]) -> Standing:
    return Standing(
        key=None,
        title=None,
        total=sum(topic.total for topic in topics),
        seen=sum(topic.seen for topic in topics),
        missed=sum(topic.missed for topic in topics),
        due=sum(topic.due for topic in topics),
        resting=sum(topic.resting for topic in topics),
        next_due_at=min(filter(None, (topic.next_due_at for topic in topics)), default=None),
    )
