"""The stored report of the students whom one member of staff may see, with today's names."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer, visible_analysed
from courselight.services.features import Feature
from courselight.services.insights.reports import (
    STALE_AFTER,
    Doubt,
    Figures,
    Report,
    audience_of,
    coming_exams,
    fewest_for_staff,
    read_report,
    request_reports,
)
from courselight.services.practice.settings import ExamDay, practice_settings
from courselight.services.practice.topics import topic_titles
from courselight.services.questions.bank import in_bank
from courselight.services.questions.flags import Flag, open_flags
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.store.tables.insights import CheckedVersion
from courselight.store.tables.practice import PracticeSession
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion
from courselight.store.upsert import add_missing

_FRESH_FOR = timedelta(minutes=10)


@dataclass(frozen=True)
class Named:
    id: int
    excerpt: str
    topic_id: int


@dataclass(frozen=True)
class ClassKnowledge:
    students: int  # whom the viewer may see
    report: Report | None  # None until the job has made one that may be shown
    pending: bool  # a newer one has been asked for
    exams: list[ExamDay]
    topics: dict[int, str]
    questions: dict[int, Named]  # those spoken of, unless they have been removed
    doubts: dict[int, Doubt]  # by question, until it is edited or found sound
    flags: dict[int, list[Flag]]

    @property
    def to_check(self) -> list[int]:
        """Flagged questions first, and among them those that also look faulty."""
        flagged = sorted(self.flags, key=lambda question_id: question_id not in self.doubts)
        return [one for one in dict.fromkeys([*flagged, *self.doubts]) if one in self.questions]


def class_knowledge(site: Site, viewer: Viewer) -> ClassKnowledge:
    viewer.require(Permission.SEE_STUDENTS, Feature.PRACTICE)
    course, now = viewer.course, site.now()
    with site.database.read() as session:
        visible = select(Membership.person_id).where(visible_analysed(session, viewer))
        students = session.scalars(visible).all()
        settings = practice_settings(session, course.id)
        report = read_report(session, course.id, audience_of(viewer), students)
        if report and report.figures.fewest != fewest_for_staff(settings):
            report = None
        figures = report.figures if report else Figures(fewest=0)
        doubts, flags = _open_doubts(session, figures.doubts), open_flags(session, viewer)
        named = select(Question.id, Question.excerpt, Question.topic_id).where(
            in_bank(course.id),
            Question.id.in_({*doubts, *flags, *(q.id for q in figures.questions)}),
        )
        questions = {row.id: Named(*row) for row in session.execute(named)}
        topics = {topic.id: topic.title for topic in topic_titles(session, course.id)}
        outdated = report is None or _is_outdated(session, course.id, report, now)
    exams = coming_exams(settings, course.day_of(now))
    pending = outdated or figures.exam_ids != [exam.id for exam in exams]
    if pending:
        request_reports(site, course.id)
    return ClassKnowledge(len(students), report, pending, exams, topics, questions, doubts, flags)


def mark_as_sound(site: Site, viewer: Viewer, version_id: int) -> None:
    """This version is no longer listed as looking faulty, for any of the staff."""
    viewer.require(Permission.SEE_STUDENTS, Feature.PRACTICE)
    ours = select(QuestionVersion.id).filter_by(id=version_id).join(Question)
    with site.database.write() as session:
        if session.scalar(ours.where(in_bank(viewer.course.id))) is None:
            raise NotFoundError(_("There is no such question in this course."))
        add_missing(session, CheckedVersion, [{"version_id": version_id, "checked_at": site.now()}])


def _is_outdated(session: Session, course_id: int, report: Report, now: datetime) -> bool:
    age = now - report.made_at
    if age < _FRESH_FOR and report.figures.students:
        return False
    since = select(PracticeSession.id).where(
        PracticeSession.course_id == course_id, PracticeSession.started_at > report.made_at
    )
    return age > STALE_AFTER or session.scalar(since.limit(1)) is not None


def _open_doubts(session: Session, doubts: list[Doubt]) -> dict[int, Doubt]:
    still_open = session.execute(
        select(QuestionVersion.id, Question.id)
        .join(Question, IS_CURRENT_VERSION)
        .outerjoin(CheckedVersion)
        .where(QuestionVersion.id.in_([doubt.version_id for doubt in doubts]))
        .where(CheckedVersion.version_id.is_(None))
    )
    question_of = dict(still_open.all())
    return {question_of[one.version_id]: one for one in doubts if one.version_id in question_of}
