from datetime import UTC, datetime, timedelta
from random import Random

import numpy as np
import polars as pl
import pytest
from sqlalchemy import select, update

from courselight.analytics.memory.backtest import backtest
from courselight.errors import NotFoundError
from courselight.roles import Role
from courselight.services.practice.answering import resume
from courselight.services.practice.overview import overview
from courselight.services.practice.recall import class_memory
from courselight.services.practice.recording import GivenAnswer, record_answers
from courselight.services.practice.refitting import queue_refits, refit
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.jobs import Job
from courselight.store.tables.memory_model import MemoryFit, QuestionTally
from courselight.store.tables.practice import Answer, Memory, PracticeSession
from courselight.store.tables.questions import QuestionVersion
from tests.support.factories import enrol, make_course, rows, viewer_of
from tests.support.practising import person_recall
from tests.support.questions import fill_topic


@pytest.fixture
def course(site, clock):
    clock.now = datetime(2030, 3, 4, 12, tzinfo=UTC)
    return make_course(site)


def enter(site, session, member, scores):
    versions = dict(session.execute(select(QuestionVersion.question_id, QuestionVersion.id)).all())
    answers = [GivenAnswer(versions[question], {}, score) for question, score in scores.items()]
    whose = member.course_id, member.person_id
    record_answers(session, *whose, answers, counts=member.is_student, now=site.now())


def give(site, member, scores):
    with site.database.write() as session:
        enter(site, session, member, scores)


def recall(site, member, days=0):
    with site.database.read() as session:
        at = site.now() + timedelta(days=days)
        return person_recall(session, member.course_id, member.person_id, site.now(), at)


def test_an_answer_given_elsewhere_comes_back_in_practice(site, clock, course):
    first, second = fill_topic(site, course, 2)
    student = enrol(site, course)
    give(site, student, {first: 1, second: 0.5})
    clock.advance(minutes=20)

    standing = overview(site, viewer_of(site, student))
    assert (standing.chosen.seen, standing.chosen.due) == (2, 1)
    assert (standing.open_session, standing.today.answered) == (None, 0)
    with pytest.raises(NotFoundError):
        resume(site, viewer_of(site, student), rows(site, PracticeSession)[0].id)


def test_answers_given_elsewhere_fall_with_the_callers_transaction(site, course):
    [question], student = fill_topic(site, course, 1), enrol(site, course)
    with site.database.write() as session:
        enter(site, session, student, {question: 1})
        session.rollback()

    assert rows(site, Answer) == rows(site, Memory) == rows(site, QuestionTally) == []


def test_classmates_tell_how_hard_a_question_is_and_staff_do_not(site, course):
    easy, hard = fill_topic(site, course, 2)
    newcomer = enrol(site, course)
    give(site, enrol(site, course, Role.INSTRUCTOR), {easy: 1, hard: 0})
    assert recall(site, newcomer)[easy] == recall(site, newcomer)[hard]

    for _ in range(3):
        give(site, enrol(site, course), {easy: 1, hard: 0})
    assert recall(site, newcomer)[easy] > recall(site, newcomer)[hard] + 0.2


def test_the_class_has_each_students_own_recall_and_it_fades(site, course):
    questions = fill_topic(site, course, 2) + fill_topic(site, course, 1, "Atoms")
    strong, weak, idle = students = [enrol(site, course) for _ in range(3)]
    give(site, strong, {questions[0]: 1, questions[2]: 1})
    give(site, weak, {questions[0]: 0})
    give(site, enrol(site, course, left_at=site.now()), {questions[1]: 1})
    with site.database.read() as session:
        memory = class_memory(session, course.id, site.now())
        nobody = class_memory(session, make_course(site).id, site.now())
    soon, later = (memory.recall(site.now() + timedelta(days=days)) for days in (1, 30))

    assert memory.people.tolist() == [student.person_id for student in students]
    assert memory.seen.tolist() == [[True, False, True], [True, False, False], [False] * 3]
    assert soon == pytest.approx(
        np.array([[*recall(site, one, 1).values()] for one in students]), abs=1e-5
    )
    assert np.all(later[memory.seen] < soon[memory.seen])
    assert recall(site, strong)[questions[1]] > recall(site, idle)[questions[1]]
    assert nobody.recall(site.now()).shape == (0, 0)


def test_the_service_predicts_what_a_replay_of_its_log_does(site, clock, course):
    """Through a refit, on a class that gets nothing right at first sight."""
    topics = {q: title for title in ("Cells", "Atoms") for q in fill_topic(site, course, 30, title)}
    students, random, log, served = [enrol(site, course) for _ in range(3)], Random(0), [], []
    with site.database.write() as session:
        session.execute(update(Course).values(launched_at=site.now() + timedelta(days=90)))
    for _ in range(23):
        queue_refits(site)
        if rows(site, Job, kind="refit_memory") and not rows(site, MemoryFit):
            refit(site, course.id)
        student, asked = random.choice(students), sorted(random.sample([*topics], 10))
        met = {question for who, question, *_ in log if who == student.person_id}
        served.append(recall(site, student)[asked[0]])
        give(site, student, {question: int(question in met) for question in asked})
        log += [(student.person_id, q, topics[q], site.now(), q in met) for q in asked]
        clock.advance(hours=random.choice([1, 5, 30, 80]))
    answers = pl.DataFrame(log, ["learner", "question", "topic", "time", "correct"], orient="row")
    answers = answers.with_columns(pl.col("learner", "question").cast(str), course=pl.lit("c"))

    [fit] = rows(site, MemoryFit)
    assert (fit.answers, fit.weights["seen"] > 1) == (200, True)
    replayed = backtest(answers, pl.col("row") >= 0)["p_correct"][::10].to_list()
    assert served == pytest.approx(replayed, abs=1e-5)


def test_a_refit_forgets_the_answers_of_someone_who_is_not_a_student(site, course):
    [question] = fill_topic(site, course, 1)
    give(site, enrol(site, course), {question: 0})
    give(site, tutor := enrol(site, course), {question: 1})
    with site.database.write() as session:
        session.execute(
            update(Membership).filter_by(person_id=tutor.person_id).values(excluded=True)
        )

    refit(site, course.id)

    [tally] = rows(site, QuestionTally)
    assert (tally.firsts, tally.first_rights) == (1, 0)
