"""A simulated class with a term of practice behind it."""

from datetime import timedelta
from random import Random

from sqlalchemy import insert, select, text

from courselight.practice.planning import SESSION_LENGTH, Aim
from courselight.services.practice.rebuilding import rebuild_memories
from courselight.services.questions.saving import add_questions
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.store.tables.practice import Answer, PracticeSession, PracticeStep
from courselight.store.tables.questions import QuestionVersion
from tests.support.factories import enrol, make_course
from tests.support.questions import make_question

STUDENTS = 400
TOPICS = 20
QUESTIONS = 2_000
PAST_SESSIONS = 50  # for each student
PAST_ANSWERS = STUDENTS * PAST_SESSIONS * SESSION_LENGTH


def make_class(site: Site) -> list[Membership]:
    course = make_course(site)
    for topic in range(TOPICS):
        names = [f"{topic}.{number}" for number in range(QUESTIONS // TOPICS)]
        add_questions(site, course.id, f"Topic {topic}", map(_question, names))
    students = [enrol(site, course) for _ in range(STUDENTS)]
    random = Random(0)
    for days_ago in range(PAST_SESSIONS, 0, -1):
        _practise(site, students, days_ago, random)
    rebuild_memories(site, course.id)
    if not site.database.is_sqlite:
        with site.database.write() as session:
            session.execute(text("ANALYZE"))  # as autovacuum would have done during the term
    return students


def _question(name: str):
    """No two share a text, so that none profits from another's cached Markdown."""
    return make_question(
        prompt=f"In study {name}, a few very high incomes join a sample. What changes **least**?",
        options=[
            {"text": f"Measure `{n}` of study {name}", "fraction": int(n == 0)} for n in range(4)
        ],
        explanation=f"In study {name} it depends only on the *middle* of the ordered values. " * 3,
    )


def _practise(site: Site, students: list[Membership], days_ago: int, random: Random) -> None:
    when = site.now() - timedelta(days=days_ago)
    alike = {"aim": Aim.DUE, "length": SESSION_LENGTH, "seed": days_ago, "started_at": when}
    with site.database.write() as session:
        versions = session.scalars(select(QuestionVersion.id).order_by(QuestionVersion.id)).all()
        started = session.scalars(
            insert(PracticeSession).returning(PracticeSession.id),
            [{"course_id": s.course_id, "person_id": s.person_id, **alike} for s in students],
        ).all()
        steps = [
            {"session_id": session_id, "position": position, "version_id": version}
            for session_id in started
            for position, version in enumerate(random.sample(versions, SESSION_LENGTH), start=1)
        ]
        answers = []
        for step in steps:
            right = random.random() < 0.75
            given = {"response": {"option": 0 if right else 1}, "score": float(right)}
            answers.append({**step, **given, "counts": True, "answered_at": when})
        session.connection().execute(insert(PracticeStep), steps)
        session.connection().execute(insert(Answer), answers)
