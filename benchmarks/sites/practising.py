"""A course's questions, and a term of its students' answers, written in bulk."""

from datetime import timedelta
from itertools import cycle

import numpy as np
import polars as pl
from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from courselight.practice.planning import SESSION_LENGTH, Aim
from courselight.practice.questions.details import Details
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.plan import Plan
from courselight.services.practice.rebuilding import rebuild_memories
from courselight.services.questions.bank import new_key
from courselight.services.questions.saving import Entry, save_questions
from courselight.services.site import Site
from courselight.store.frames import append
from courselight.store.tables.base import Base
from courselight.store.tables.competition import Competitor
from courselight.store.tables.courses import Course
from courselight.store.tables.practice import Answer, PracticeSession, PracticeStep
from courselight.store.tables.questions import Question, QuestionVersion
from courselight.store.tables.quizzes import Attempt, AttemptQuestion, Quiz
from tests.support.questions import PICTURE, make_question, one_of_each

_SYLLABLES = [first + second for first in "bdfgklmnprst" for second in "aeiou"]
_WORDS = np.array(["".join(w) for w in np.random.default_rng(0).choice(_SYLLABLES, (15_000, 3))])
_EXAM_LENGTH = 20


def add_bank(site: Site, course: Course, size: int, random: np.random.Generator) -> pl.DataFrame:
    """In made-up words, as unevenly frequent as real ones. Gives the single choices."""
    topics, others = int(np.clip(size**0.5 / 2, 4, 60)), cycle(one_of_each().values())

    def some(count: int) -> str:
        return " ".join(_WORDS[(len(_WORDS) ** random.random(count)).astype(int) - 1])

    def entry(number: int) -> Entry:
        if number % 10 == 9:
            other = next(others)
            content = other.model_copy(update={"prompt": f"{some(6)}. {other.prompt}"})
        else:
            options = [{"text": f"{some(3)} {n}", "fraction": int(n == 0)} for n in range(4)]
            content = make_question(prompt=f"{some(14)}?", explanation=some(25), options=options)
        details = Details(exam_only=number % 10 == 8)
        return Entry(f"Topic {1 + number * topics // size}", content, details, f"q{number}")

    save_questions(site, course.id, map(entry, range(size)), [PICTURE])
    choices = select(Question.key, QuestionVersion.id, Question.exam_only).join(QuestionVersion)
    ours = choices.where(Question.course_id == course.id, Question.type == "single_choice")
    with site.database.read() as session:
        found = list(map(tuple, session.execute(ours.order_by(Question.id))))
    bank = pl.DataFrame(found, ["key", "version_id", "exam_only"], orient="row")
    return bank.with_columns(difficulty=random.normal(0, 0.9, bank.height))


def add_practice(
    site: Site, course: Course, bank: pl.DataFrame, visits: pl.DataFrame, random
) -> None:
    """`visits` has `person_id`, `time` and `skill`. Some become sessions, of the keen more."""
    keenness = (pl.col("skill") * 0.15 + 0.3) * (pl.col("person_id") % 10 < 7)
    sessions = visits.filter(keenness > pl.Series(random.random(visits.height))).sort("time")
    bank = bank.filter(~pl.col("exam_only"))
    with site.database.write() as session:
        sessions = _append_numbered(
            session,
            PracticeSession,
            sessions.with_columns(
                course_id=course.id,
                aim=pl.lit(Aim.DUE.value),
                newcomer=False,
                length=SESSION_LENGTH,
                seed=pl.int_range(pl.len()),
                started_at="time",
            ),
        )
        steps = _positions(sessions, SESSION_LENGTH).rename({"id": "session_id"})
        # Each student works through the bank from a place of their own, and often looks back.
        reached = steps.select(pl.int_range(pl.len()).over("person_id")).to_series().to_numpy()
        back = random.geometric(0.05, steps.height) * (random.random(steps.height) < 0.5)
        start = steps["person_id"].to_numpy() * 7919 % 16 * (bank.height // 16)
        steps = _answered(steps, bank[(start + abs(reached // 2 - back)) % bank.height], random)
        _append(session, PracticeStep, steps)
        at = pl.col("time") + pl.duration(seconds=20 * pl.col("position"))
        _append_numbered(session, Answer, steps.with_columns(counts=True, answered_at=at))
    rebuild_memories(site, course.id)


def add_quizzes(
    site: Site, course: Course, bank: pl.DataFrame, visits: pl.DataFrame, random
) -> None:
    """Three exercises, an exam that is over and one that is open, self-tests and a competition."""
    now, students = site.now(), visits.unique("person_id", keep="last", maintain_order=True)
    sealed, usable = bank.filter("exam_only"), bank.filter(~pl.col("exam_only"))
    exercises = [(f"Exercise {n + 1}", usable.slice(8 * n, 8), None, 0.6) for n in range(3)]
    midterm = ("Midterm", sealed.head(_EXAM_LENGTH), now - timedelta(days=9), 0.95)
    test = ("Open test", sealed.tail(_EXAM_LENGTH), now + timedelta(days=30), 0.4)
    with site.database.write() as session:

        def attempt(share: float, questions: pl.DataFrame, mode: Mode, quiz: Quiz | None = None):
            takers = students.filter(random.random(students.height) < share)
            if quiz and quiz.closes_at:
                takers = takers.with_columns(time=min(quiz.closes_at, now) - timedelta(hours=2))
            _add_attempts(session, course, takers, questions, mode, quiz, random)
            return takers

        for title, questions, closes_at, share in (*exercises, midterm, test):
            keys = questions["key"].to_list()
            plan = Plan(title=title, published=True, question_keys=keys, closes_at=closes_at)
            mode = Mode.EXAM if closes_at else Mode.EXERCISE
            quiz = Quiz(course_id=course.id, key=new_key(), mode=mode, **plan.model_dump())
            quiz.last_close_at = closes_at
            session.add(quiz)
            session.flush()
            attempt(share, questions, mode, quiz)
        attempt(0.3, usable.tail(10), Mode.SELF_TEST)
        rivals = pl.concat(attempt(0.2, usable.slice(5 * n, 5), Mode.COMPETITION) for n in range(4))
        named = rivals.unique("person_id").with_columns(
            course_id=course.id, nickname=pl.format("Player {}", "person_id")
        )
        _append(session, Competitor, named)


def _add_attempts(session, course, takers, questions, mode, quiz, random) -> None:
    asked = _positions(takers, questions.height)
    asked = _answered(asked, questions[asked["position"] - 1], random)
    marks = asked.group_by("person_id").agg(marks=pl.sum("score"))
    attempts = takers.join(marks, "person_id", maintain_order="left").with_columns(
        course_id=course.id,
        quiz_id=pl.lit(quiz and quiz.id, pl.Int64),
        mode=pl.lit(mode.value),
        length=questions.height,
        seed=pl.col("person_id"),
        trial=False,
        anonymous=quiz is None,
        pauses_practice=False,
        started_at="time",
        closed_at=pl.col("time") + timedelta(minutes=12),
    )
    ids = _append_numbered(session, Attempt, attempts).select("person_id", attempt_id="id")
    fields = pl.format('{{"choice": ["{}"]}}', "option")
    _append(
        session, AttemptQuestion, asked.join(ids, "person_id").with_columns(fields=fields, stamp=0)
    )


def _positions(rows: pl.DataFrame, length: int) -> pl.DataFrame:
    return rows.join(pl.DataFrame({"position": range(1, length + 1)}), how="cross")


def _answered(steps: pl.DataFrame, questions: pl.DataFrame, random) -> pl.DataFrame:
    steps = steps.hstack(questions.select("version_id", "difficulty"))
    met = pl.int_range(pl.len()).over("person_id", "version_id")
    logit = 0.5 + pl.col("skill") - pl.col("difficulty") + 0.6 * met
    right = logit > pl.Series(random.logistic(size=steps.height))
    option = pl.when(right).then(0).otherwise(pl.Series(random.integers(1, 4, steps.height)))
    return steps.with_columns(
        option=option, score=right.cast(pl.Float64), response=pl.format('{{"option": {}}}', option)
    )


def _append(session: Session, table: type[Base], rows: pl.DataFrame) -> None:
    append(session, table, rows.select(c.name for c in table.__table__.c if c.name in rows))


def _append_numbered(session: Session, table: type[Base], rows: pl.DataFrame) -> pl.DataFrame:
    """Gives the rows with their new ids."""
    last = session.scalar(select(func.max(table.id))) or 0
    rows = rows.with_columns(id=pl.int_range(pl.len()) + last + 1)
    _append(session, table, rows)
    if session.get_bind().dialect.name == "postgresql" and rows.height:
        session.execute(text(f"SELECT setval('{table.__tablename__}_id_seq', {rows['id'][-1]})"))
    return rows
