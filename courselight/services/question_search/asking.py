"""The questions and answers nearest to what someone asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

from sqlalchemy import ColumnElement, Row, func, or_, select
from sqlalchemy.orm import Session

from courselight.analytics.search import features, similarity
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.content import Content, read_content
from courselight.practice.questions.details import Material
from courselight.practice.quizzes.modes import Mode
from courselight.services.access import Permission, Viewer
from courselight.services.courses.calendar import not_ended_by
from courselight.services.features import Feature, course_features
from courselight.services.jobs.queue import enqueue_each
from courselight.services.question_search.index import IS_UP_TO_DATE, index_some
from courselight.services.questions.bank import usable_questions
from courselight.services.questions.materials import study_links
from courselight.services.quizzes.pause import pausing_attempt, refuse_during_exam
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.insights import IndexedQuestion, QuestionFeature
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic
from courselight.store.tables.quizzes import Quiz

LONGEST_QUERY = 300
MOST_MATCHES = 8
_MOST_FEATURES = 24
_INDEXED_ON_THE_SPOT = 60  # a larger import is left to a job


@dataclass(frozen=True)
class Match:
    similarity: float  # 0 where only the explanation shares words with the query
    course: Course
    topic_key: str
    topic_title: str
    content: Content
    materials: Sequence[Material]

    @property
    def solution(self) -> object:
        """What the feedback shows to someone who gave no answer."""
        return self.content.review({}, Random(0))


@dataclass(frozen=True)
class Search:
    matches: list[Match]
    other_courses: int  # that could be searched too
    complete: bool = True  # false while many new questions wait to be indexed


def ask(site: Site, viewer: Viewer, query: str, *, everywhere: bool = False) -> Search:
    viewer.require(Permission.PRACTISE, Feature.PRACTICE)
    if len(query) > LONGEST_QUERY:
        raise InputError(_("Ask in at most %d characters.") % LONGEST_QUERY)
    now, wanted = site.now(), features(query)[:_MOST_FEATURES]
    with site.database.read() as session:
        refuse_during_exam(session, viewer, now)
        others = _other_courses(session, viewer, now)
    if not wanted:
        return Search([], len(others))
    courses = {course.id: course for course in [viewer.course, *(others if everywhere else ())]}
    usable = or_(*(usable_questions(course_id, now) for course_id in courses))
    complete = index_some(site, usable, _INDEXED_ON_THE_SPOT)
    if not complete:
        with site.database.write() as session:
            enqueue_each(site, session, "index_questions", courses)
    with site.database.read() as session:
        unexamined = Question.key.not_in(_set_in_exams(session, list(courses), now))
        rows = _nearest(session, list(courses), usable & unexamined, wanted)
    matches = [
        Match(
            float(row.similarity),
            courses[row.course_id],
            row.key,
            row.title,
            read_content(row.content),
            study_links(site, row.course_id, row.materials),
        )
        for row in rows
    ]
    return Search(matches, len(others), complete)


def _set_in_exams(session: Session, course_ids: list[int], now: datetime) -> set[str]:
    """The keys of the questions chosen for exams that somebody may still sit."""
    to_come = select(Quiz.question_keys).where(
        Quiz.course_id.in_(course_ids),
        Quiz.mode == Mode.EXAM,
        or_(Quiz.last_close_at.is_(None), Quiz.last_close_at > now),
    )
    return {key for keys in session.scalars(to_come) for key in keys}


def _other_courses(session: Session, viewer: Viewer, now: datetime) -> list[Course]:
    """Those under way. Before and after, the LMS may keep a course closed to its students."""
    enrolled = session.execute(
        select(Course, Membership)
        .join(Membership)
        .where(Membership.person_id == viewer.person_id, Membership.left_at.is_(None))
        .where(Course.id != viewer.course.id, Course.replayed_at.is_(None))
        .where(Course.starts_at.is_(None) | (Course.starts_at <= now))
        .where(not_ended_by(now))
    ).all()
    there = [Viewer(c, member, member.role, course_features(session, c)) for c, member in enrolled]
    return [
        one.course
        for one in there
        if one.can(Permission.PRACTISE, Feature.PRACTICE)
        and not pausing_attempt(session, one.course.id, now, viewer.person_id)
    ]


def _nearest(
    session: Session, course_ids: list[int], usable: ColumnElement[bool], wanted: list[str]
) -> Sequence[Row[*tuple[Any, ...]]]:
    """One statement ranks, filters and reads, so what is shown is usable as it is shown."""
    hits = (
        select(
            QuestionFeature.question_id,
            func.count().filter(QuestionFeature.asked).label("shared"),
            func.count().label("mentioned"),
        )
        .where(QuestionFeature.course_id.in_(course_ids), QuestionFeature.feature.in_(wanted))
        .group_by(QuestionFeature.question_id)
        .subquery()
    )
    nearness = similarity(hits.c.shared, IndexedQuestion.size, len(wanted))
    ranking = nearness.label("similarity"), hits.c.mentioned
    best = (
        select(Question.id, *ranking)
        .join_from(hits, Question, Question.id == hits.c.question_id)
        .join(IndexedQuestion, IS_UP_TO_DATE)
        .where(usable)
        .order_by(*(column.desc() for column in ranking), Question.id)
        .limit(MOST_MATCHES)
        .subquery()
    )
    return session.execute(
        select(best.c.similarity, Question.course_id, Question.materials, Topic.key, Topic.title)
        .add_columns(QuestionVersion.content)
        .join_from(best, Question, Question.id == best.c.id)
        .join(Topic, Topic.id == Question.topic_id)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .order_by(best.c.similarity.desc(), best.c.mentioned.desc(), best.c.id)
    ).all()
