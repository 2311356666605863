"""The job that makes the reports: one for the class, and one for each part that staff see."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from math import ceil

import numpy as np
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from courselight.analytics.item_quality import FirstAnswer
from courselight.analytics.memory.replay import Log
from courselight.analytics.memory.state import in_days
from courselight.analytics.topic_knowledge import Met, Past, recalled
from courselight.practice.repetition import DAY
from courselight.roles import Role
from courselight.services.access import (
    SMALLEST_GROUP,
    Permission,
    Viewer,
    analysed_ids,
    visible_analysed,
)
from courselight.services.courses.locking import lock_course
from courselight.services.insights import sums
from courselight.services.insights.doubts import find_doubts, first_answers
from courselight.services.insights.reports import (
    STALE_AFTER,
    WHOLE_CLASS,
    Figures,
    audience_of,
    coming_exams,
    fewest_for_staff,
    request_reports,
)
from courselight.services.practice.answer_log import read_log
from courselight.services.practice.recall import ClassMemory, class_memory
from courselight.services.practice.settings import PracticeSettings, practice_settings
from courselight.services.practice.states import course_weights
from courselight.services.questions.bank import usable_questions
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.insights import ClassReport, KnowledgeHistory
from courselight.store.tables.practice import PracticeSession

_MOST_STEPS = 14  # along a curve
_AT_MOST_EVERY = timedelta(minutes=55)
_SESSION_LASTS = timedelta(hours=1)
_IN_USE_FOR = timedelta(days=30)  # after that, only opening a page brings a report up to date


def queue_reports(site: Site) -> None:
    now, started = site.now(), func.max(PracticeSession.started_at)
    with site.database.read() as session:
        in_use = session.execute(
            select(PracticeSession.course_id, started)
            .where(PracticeSession.started_at > now - _IN_USE_FOR)
            .group_by(PracticeSession.course_id)
        ).all()
        made = select(ClassReport.course_id, ClassReport.made_at).filter_by(audience=WHOLE_CLASS)
        made_at = dict(session.execute(made).all())
    for course_id, started_at in in_use:
        last = made_at.get(course_id)
        changed = last is None or started_at > last - _SESSION_LASTS
        if last is None or now - last >= (_AT_MOST_EVERY if changed else STALE_AFTER):
            request_reports(site, course_id)


@dataclass(frozen=True)
class _Evidence:
    course: Course
    now: datetime
    settings: PracticeSettings
    memory: ClassMemory
    curves: sums.Curves
    met: Met  # as of now
    firsts: list[FirstAnswer]


def make_reports(site: Site, course_id: int) -> None:
    now = site.now()
    with site.database.read() as session:
        course = session.get_one(Course, course_id)
        evidence = _gather(session, course, now)
        reports = [
            _report(session, evidence, audience, students)
            for audience, students in _audiences(session, course).items()
        ]
    histories = {
        person_id: evidence.curves.own(row).model_dump(mode="json")
        for row, person_id in enumerate(evidence.curves.people.tolist())
    }
    with site.database.write() as session:
        lock_course(session, course_id)
        analysed = set(analysed_ids(session, course_id))
        for table in ClassReport, KnowledgeHistory:
            session.execute(delete(table).filter_by(course_id=course_id))
        session.add_all(one for one in reports if analysed.issuperset(one.person_ids))
        session.add_all(
            KnowledgeHistory(course_id=course_id, person_id=person_id, history=histories[person_id])
            for person_id in session.scalars(
                select(Membership.person_id).filter_by(course_id=course_id)
            ).all()
            if person_id in histories
        )


def _gather(session: Session, course: Course, now: datetime) -> _Evidence:
    _ids, log = read_log(session.connection(), course.id)
    memory = class_memory(session, course.id, now, np.unique(log.learner).tolist())
    past, topics = (
        Past(log, course_weights(session.connection(), course.id)),
        np.unique(memory.topics),
    )
    days: list[date] = []
    sums_by_day = []
    for moment in _moments(log, now):
        met = past.on(in_days(moment))
        met = met.only(np.isin(met.question, memory.questions) & np.isin(met.topic, topics))
        days.append(course.day_of(moment))
        sums_by_day.append(recalled(met, memory.people, topics))
    curves = sums.Curves.of(days, memory, np.array(sums_by_day))
    firsts = first_answers(session, course.id, usable_questions(course.id, now))
    settings = practice_settings(session, course.id)
    return _Evidence(course, now, settings, memory, curves, met, firsts)


def _moments(log: Log, now: datetime) -> list[datetime]:
    """Whole days apart, from before the first answer until now."""
    span = max(ceil(in_days(now) - log.day.min(initial=in_days(now))), 1)
    step = ceil(span / _MOST_STEPS)
    return [now - DAY * step * back for back in range(ceil(span / step), -1, -1)]


def _audiences(session: Session, course: Course) -> dict[str, list[int]]:
    members = select(Membership.person_id)
    audiences = {WHOLE_CLASS: analysed_ids(session, course.id)}
    staff = select(Membership).filter_by(course_id=course.id, left_at=None)
    for member in session.scalars(staff.where(Membership.role != Role.STUDENT)).all():
        viewer = Viewer(course, member, member.role, frozenset())
        if viewer.can(Permission.SEE_STUDENTS) and audience_of(viewer) not in audiences:
            visible = members.where(visible_analysed(session, viewer))
            audiences[audience_of(viewer)] = list(session.scalars(visible))
    return audiences


def _report(
    session: Session, evidence: _Evidence, audience: str, students: list[int]
) -> ClassReport:
    course, zone = evidence.course, evidence.course.zone
    met = evidence.met.only(evidence.met.counts & np.isin(evidence.met.learner, students))
    people = np.unique(met.learner).tolist()
    exams = coming_exams(evidence.settings, course.day_of(evidence.now))
    fewest = fewest_for_staff(evidence.settings)
    figures = Figures(fewest=fewest, exam_ids=[exam.id for exam in exams])
    if len(people) >= fewest:
        forecasts = (sums.exam_forecast(evidence.memory, people, exam, zone) for exam in exams)
        figures.students = len(people)
        figures.knowledge = evidence.curves.mean(people, fewest)
        figures.knowledge_for_students = evidence.curves.mean(people, SMALLEST_GROUP)
        figures.topics = sums.slipping_topics(met, fewest)
        figures.questions = sums.slipping_questions(met, fewest)
        figures.exams = list(filter(None, forecasts))
        figures.doubts, figures.judged = find_doubts(session, evidence.firsts, set(people))
    return ClassReport(
        course_id=course.id,
        audience=audience,
        person_ids=people,
        figures=figures.model_dump(mode="json"),
        made_at=evidence.now,
    )
