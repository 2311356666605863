"""Whether a course has warnings to show, and what they rest on."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum, auto

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.services.access import Viewer
from courselight.services.courses.calendar import course_now
from courselight.services.site import Site
from courselight.services.sync.freshness import Freshness, freshness
from courselight.services.warning_models.serving import ServingFacts, serving_facts
from courselight.services.warnings.timing import data_date, is_stale, monday_of
from courselight.store.tables.warnings import Prediction


class Stage(StrEnum):
    GROUPS_UNKNOWN = auto()  # of staff who may be limited to them
    NO_SOURCE = auto()
    NOT_STARTED = auto()
    SYNCING = auto()
    NOTHING_READ = auto()  # every source has been tried, and none gave clicks or work
    ANALYSING = auto()
    READY = auto()


@dataclass(frozen=True)
class Analysis:
    week: date
    as_of: datetime
    model: str


@dataclass(frozen=True)
class Status:
    stage: Stage
    freshness: Freshness
    analysis: Analysis | None
    ended: bool
    stale: bool
    serving: ServingFacts
    now: datetime  # by the course's clock

    @property
    def week(self) -> date | None:
        return self.analysis.week if self.analysis else None

    @property
    def as_of(self) -> datetime | None:
        return self.analysis.as_of if self.analysis else None


def status_of(site: Site, session: Session, viewer: Viewer) -> Status:
    course, now = viewer.course, course_now(site, viewer.course)
    fresh = freshness(session, course)
    known_until = data_date(site, course, fresh)
    analysis = _latest(session, course.id, monday_of(course, known_until)) if known_until else None
    if not viewer.sees_whole_class and viewer.membership.groups is None:
        stage = Stage.GROUPS_UNKNOWN
    elif not fresh.sources:
        stage = Stage.NO_SOURCE
    elif course.starts_at and now < course.starts_at:
        stage = Stage.NOT_STARTED
    elif known_until:
        stage = Stage.READY if analysis else Stage.ANALYSING
    elif all(source.succeeded_at or source.error for source in fresh.sources):
        stage = Stage.NOTHING_READ
    else:
        stage = Stage.SYNCING
    return Status(
        stage,
        fresh,
        analysis if stage is Stage.READY else None,
        ended=course.ends_at is not None and course.ends_at < now,
        stale=analysis is not None and is_stale(course, analysis.as_of, now),
        serving=serving_facts(session, course),
        now=now,
    )


def _latest(session: Session, course_id: int, week: date) -> Analysis | None:
    row = session.execute(
        select(Prediction.week, Prediction.as_of, Prediction.model)
        .where(Prediction.course_id == course_id, Prediction.week <= week)
        .order_by(Prediction.week.desc())
        .limit(1)
    ).first()
    return Analysis(*row) if row else None
