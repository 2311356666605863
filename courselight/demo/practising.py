"""Simulated practice and an exercise, so that Knowledge and Quizzes have something to show."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from math import exp
from pathlib import Path
from random import Random
from typing import NamedTuple

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.adapters.bundle.tables import read_table
from courselight.demo.catalogue import Offering
from courselight.practice.questions.choices import SingleChoice
from courselight.practice.questions.content import read_content
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.plan import Plan
from courselight.roles import Role
from courselight.services.jobs.queue import enqueue
from courselight.services.practice.recording import GivenAnswer, record_answers
from courselight.services.questions.bank import new_key
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.practice import PracticeSession
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion
from courselight.store.tables.quizzes import Quiz
from courselight.store.upsert import find_or_add

_PRACTISERS, _SESSIONS, _LENGTH = 24, 4, 8
_EXERCISE_LENGTH = 5


class _Choice(NamedTuple):
    key: str
    version_id: int
    content: SingleChoice
    difficulty: float


def add_practice(site: Site, course_id: int, offering: Offering, bundle: Path) -> None:
    """Only in a course where nobody has practised. The student to play is left a newcomer."""
    random = Random(offering.course)
    with site.database.write() as session:
        if session.scalar(select(PracticeSession.id).filter_by(course_id=course_id).limit(1)):
            return
        deployment_id = session.get_one(Course, course_id).deployment_id
        bank = _single_choices(session, course_id, random)
        for learner, visits in _visits(bundle, offering):
            key = {"deployment_id": deployment_id, "lms_id": learner}
            person, skill = find_or_add(session, Person, key, {}), random.gauss(0.4, 0.8)
            member = {"course_id": course_id, "person_id": person.id}
            find_or_add(session, Membership, member, {"role": Role.STUDENT})  # ahead of the sync
            for done, time in enumerate(sorted(random.sample(visits, min(_SESSIONS, len(visits))))):
                asked = random.sample(bank, _LENGTH)
                answers = [_answer(question, skill + 0.3 * done, random) for question in asked]
                record_answers(session, course_id, person.id, answers, counts=True, now=time)
        session.add(_exercise(course_id, bank))
        enqueue(site, session, "report_knowledge", course_id=course_id)


def _single_choices(session: Session, course_id: int, random: Random) -> list[_Choice]:
    rows = session.execute(
        select(Question.key, QuestionVersion.id, QuestionVersion.content)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(Question.course_id == course_id)
        .order_by(Question.id)
    )
    return [
        _Choice(key, version_id, content, random.gauss(0, 0.8))
        for key, version_id, stored in rows
        if isinstance(content := read_content(stored), SingleChoice)
    ]


def _visits(bundle: Path, offering: Offering) -> Iterator[tuple[str, list[datetime]]]:
    """Students practise on days when they came anyway, so whoever has faded stays quiet."""
    others = read_table(bundle, "enrolments").filter(
        pl.col("left_at").is_null(),
        pl.col("learner") != offering.student.subject,
        course=offering.course,
    )
    days = (
        read_table(bundle, "events")
        .join(others, ["course", "learner"], "semi")
        .group_by("learner", day=pl.col("time").dt.date())
        .agg(pl.min("time"))
    )
    students = days.group_by("learner").agg(pl.col("time").sort()).sort("learner")
    return students.head(_PRACTISERS).iter_rows()


def _answer(question: _Choice, skill: float, random: Random) -> GivenAnswer:
    right = random.random() < 1 / (1 + exp(question.difficulty - skill))
    options = enumerate(question.content.options)
    fitting = [index for index, option in options if (option.fraction > 0) == right]
    response = {"option": random.choice(fitting)}
    return GivenAnswer(question.version_id, response, question.content.mark(response))


def _exercise(course_id: int, bank: Sequence[_Choice]) -> Quiz:
    keys = [question.key for question in bank[:_EXERCISE_LENGTH]]
    plan = Plan.model_validate({"title": "Warm-up", "published": True, "question_keys": keys})
    return Quiz(course_id=course_id, key=new_key(), mode=Mode.EXERCISE, **plan.model_dump())
