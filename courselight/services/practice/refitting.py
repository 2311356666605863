"""Fitting the memory model to each course whose log has grown."""

from datetime import timedelta

from sqlalchemy import delete, func, insert, select

from courselight.analytics.memory.fitting import examples, fit
from courselight.analytics.memory.learning import after_answer
from courselight.analytics.memory.replay import replay
from courselight.analytics.memory.schedule import next_fit_at
from courselight.records.periods import BEGINNING
from courselight.services.jobs.queue import enqueue_each
from courselight.services.practice.answer_log import read_log
from courselight.services.practice.rebuilding import tally_rows
from courselight.services.site import Site
from courselight.store import upsert
from courselight.store.tables.courses import Course
from courselight.store.tables.memory_model import MemoryFit, QuestionTally
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import Question, QuestionVersion

_LATELY = timedelta(days=7)


def queue_refits(site: Site) -> None:
    """Counts only the sessions begun since each fit. An erasure asks for a refit by itself."""
    in_use = (
        select(Course.id, func.coalesce(MemoryFit.answers, 0), MemoryFit.fitted_at)
        .outerjoin(MemoryFit, MemoryFit.course_id == Course.id)
        .where(Course.launched_at > site.now() - _LATELY)
    )
    answers = select(func.count()).join_from(PracticeSession, Answer)
    due = []
    with site.database.read() as session:
        for course_id, fitted_on, fitted_at in session.execute(in_use).all():
            since = answers.where(
                PracticeSession.course_id == course_id,
                PracticeSession.started_at > (fitted_at or BEGINNING),
            )
            if fitted_on + session.scalars(since).one() >= next_fit_at(fitted_on):
                due.append(course_id)
    with site.database.write() as session:
        enqueue_each(site, session, "refit_memory", due)


def refit(site: Site, course_id: int) -> None:
    """Also recounts the class's figures, which drops those who were erased or are not students."""
    with site.database.read() as session:
        ids, log = read_log(session.connection(), course_id)
    if not len(ids):
        return
    before = replay(log)
    result = {**fit(examples(log, before))._asdict(), "answers": len(ids), "fitted_at": site.now()}
    tallies = list(tally_rows(log, after_answer(before, log.outcome)))
    answered_since = (
        select(QuestionVersion.id)
        .join(Answer)
        .where(QuestionVersion.question_id == Question.id, Answer.id > int(ids[-1]))
    )
    # With NOT IN, PostgreSQL would go through the whole site's later answers for each question.
    settled = select(Question.id).where(Question.course_id == course_id, ~answered_since.exists())
    with site.database.write() as session:
        if session.get(Course, course_id) is None:
            return
        session.execute(delete(MemoryFit).filter_by(course_id=course_id))
        session.execute(insert(MemoryFit).values(course_id=course_id, **result))
        questions = set(session.scalars(settled))
        session.execute(delete(QuestionTally).where(QuestionTally.question_id.in_(settled)))
        if rows := [row for row in tallies if row["question_id"] in questions]:
            adding = upsert.insert(session, QuestionTally).on_conflict_do_nothing()
            session.connection().execute(adding, rows)
