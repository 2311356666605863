"""What the job stores for pages, and when a stored report may still be shown."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pydantic import BaseModel
from sqlalchemy.orm import Session

from courselight.analytics.item_quality import Sign
from courselight.services.access import SMALLEST_GROUP, Viewer
from courselight.services.jobs.queue import enqueue
from courselight.services.practice.settings import ExamDay, PracticeSettings
from courselight.services.site import Site
from courselight.store.tables.insights import ClassReport

WHOLE_CLASS = "class"
ALL_TOPICS = 0  # in place of a topic's id
BANDS = (0.5, 0.7, 0.85)  # of a student's forecast
STALE_AFTER = timedelta(hours=12)
_EXAMS_FORECAST = 3


class History(BaseModel):
    """Knowledge by topic id, with an entry for each day. The last is the day it was made."""

    days: list[date] = []
    shares: dict[int, list[float | None]] = {}

    def of(self, topic_id: int) -> dict[date, float | None]:
        return dict(zip(self.days, self.shares.get(topic_id, ()), strict=False))


class Slipping(BaseModel):
    """Of a topic or a question."""

    id: int
    students: int  # who last got it, or any of its questions, right
    forgotten: float  # the share of those right answers that would be wrong now


class ExamForecast(BaseModel):
    exam_id: int
    recall: float
    seen: float  # the share of the questions that a student has met, on average
    students_by_band: list[int]
    topics: dict[int, float]


class Doubt(BaseModel):
    version_id: int
    signs: tuple[Sign, ...]
    answers: int
    right: int
    rival: str | None  # as plain text, where it can be put in a few words
    rival_count: int


class Figures(BaseModel):
    fewest: int  # people behind any figure
    students: int = 0  # who have practised
    knowledge: History = History()
    knowledge_for_students: History = History()  # never over fewer than five
    topics: list[Slipping] = []  # the most forgotten first
    questions: list[Slipping] = []
    exam_ids: list[int] = []  # for which a forecast was tried
    exams: list[ExamForecast] = []
    doubts: list[Doubt] = []
    judged: int = 0  # questions with enough answers to tell whether they look faulty


@dataclass(frozen=True)
class Report:
    figures: Figures
    made_at: datetime


def audience_of(viewer: Viewer) -> str:
    """The same for staff who see the same students."""
    groups = sorted(viewer.membership.groups or ())
    return WHOLE_CLASS if viewer.sees_whole_class else json.dumps(groups)


def fewest_for_staff(settings: PracticeSettings) -> int:
    """In anonymous practice, a figure over a few people could name them."""
    return SMALLEST_GROUP if settings.anonymous else 1


def coming_exams(settings: PracticeSettings, today: date) -> list[ExamDay]:
    return [exam for exam in settings.exams if exam.day >= today][:_EXAMS_FORECAST]


def read_report(
    session: Session, course_id: int, audience: str, students: Collection[int]
) -> Report | None:
    """None also if it covers anyone who is no longer among these students."""
    stored = session.get(ClassReport, (course_id, audience))
    if stored is None or not set(stored.person_ids) <= set(students):
        return None
    return Report(Figures.model_validate(stored.figures), stored.made_at)


def request_reports(site: Site, course_id: int) -> None:
    with site.database.write() as session:
        enqueue(site, session, "report_knowledge", course_id=course_id)
