from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from random import Random
from threading import Barrier

import pytest
from sqlalchemy import delete, select, update

from courselight.analytics.memory.state import in_days
from courselight.errors import NotFoundError
from courselight.practice.planning import SESSION_LENGTH, Aim
from courselight.practice.steps import Asked
from courselight.roles import Role
from courselight.services.practice.answering import resume
from courselight.services.practice.overview import overview
from courselight.services.practice.rebuilding import rebuild_memories
from courselight.services.practice.starting import start_session
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.memory_model import LearnerTally, QuestionTally, TopicTally
from courselight.store.tables.practice import Answer, Memory
from tests.support.factories import enrol, make_course, stored, viewer_of
from tests.support.practising import practise, reply
from tests.support.questions import fill_topic, make_question, revise_question


@pytest.fixture
def course(site, clock):
    clock.now = datetime(2030, 3, 4, 12, tzinfo=UTC)
    return make_course(site)


@pytest.fixture
def student(site, course):
    return viewer_of(site, enrol(site, course))


def rows(site, table):
    with site.database.read() as session:
        return session.execute(select(table.__table__).order_by(*table.__table__.primary_key)).all()


def state(site):
    """Every stored figure of the memory model, with times in days."""
    return [
        in_days(value) if isinstance(value, datetime) else float(value)
        for table in (Memory, QuestionTally, LearnerTally, TopicTally)
        for row in rows(site, table)
        for value in row
    ]


def at_once(*actions):
    barrier = Barrier(len(actions))

    def run(action):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def test_new_questions_come_in_the_order_of_the_bank_a_session_at_a_time(site, course, student):
    fill_topic(site, course, SESSION_LENGTH + 1)

    assert practise(site, student) == [f"Cells {n + 1}" for n in range(SESSION_LENGTH)]
    assert practise(site, student) == [f"Cells {SESSION_LENGTH + 1}"]
    assert start_session(site, student) is None


def test_a_missed_question_rests_twenty_minutes_and_then_comes_first(site, clock, course, student):
    fill_topic(site, course, 3)
    practise(site, student, missing={"Cells 2"})
    clock.advance(minutes=19, seconds=59)
    assert practise(site, student) == []
    assert overview(site, student).chosen.resting == 1

    clock.advance(seconds=1)
    fill_topic(site, course, 1, "Atoms")
    assert practise(site, student) == ["Cells 2", "Atoms 1"]


def test_the_misses_of_one_session_can_be_tried_at_once(site, course, student):
    fill_topic(site, course, 2)
    practise(site, student, missing={"Cells 1"})
    fill_topic(site, course, 2, "Atoms")
    latest = start_session(site, student)
    practise(site, student, missing={"Atoms 2"})

    assert practise(site, student, aim=Aim.MISSED, among_session=latest) == ["Atoms 2"]
    assert practise(site, student, aim=Aim.MISSED) == ["Cells 1"]


def test_known_questions_return_at_growing_gaps(site, clock, course, student):
    fill_topic(site, course, 1)
    days = []
    for day in range(30):
        if practise(site, student):
            days.append(day)
        clock.advance(days=1)

    assert days == [0, 2, 24]


def test_a_question_is_due_from_midnight_in_the_course_zone(site, clock, course):
    course = make_course(site, timezone="Asia/Tokyo")
    student = viewer_of(site, enrol(site, course))
    fill_topic(site, course, 1)
    practise(site, student)  # at 21:00 on 4 March there, so due on the 6th

    clock.now = datetime(2030, 3, 5, 14, 59, tzinfo=UTC)
    assert overview(site, student).chosen.due == 0
    clock.advance(minutes=1)
    assert practise(site, student) == ["Cells 1"]


def test_the_most_forgotten_question_comes_first(site, clock, course, student):
    fill_topic(site, course, 2)
    practise(site, student, missing={"Cells 2"})
    practise(site, student, aim=Aim.MISSED)
    clock.advance(hours=1)

    assert practise(site, student, aim=Aim.AHEAD) == ["Cells 2", "Cells 1"]


def test_a_topic_narrows_the_session_and_an_unknown_one_does_not(site, course, student):
    fill_topic(site, course, 1)
    fill_topic(site, course, 1, "Atoms")
    fill_topic(site, course, 1, "Stars")

    assert practise(site, student, topic_key=overview(site, student).topics[1].key) == ["Atoms 1"]
    assert practise(site, student, topic_key="gone") == ["Cells 1", "Stars 1"]


def test_starting_twice_finds_one_session_until_it_is_stale(site, clock, course, student):
    fill_topic(site, course, 2)
    [session_id] = set(at_once(*[lambda: start_session(site, student)] * 4))
    clock.advance(days=1)

    assert start_session(site, student) != session_id


def test_an_answer_sent_many_times_at_once_counts_once(site, course, student):
    fill_topic(site, course, 2)
    asked = resume(site, student, start_session(site, student))

    results = at_once(*[lambda n=n: reply(site, student, asked, n % 2) for n in range(6)])
    results.append(reply(site, student, asked, not results[0].marked.right))

    [logged], live = rows(site, Answer), state(site)
    assert all(result == results[0] for result in results)
    assert results[0].marked.right == (logged.score == 1)
    rebuild_memories(site, course.id)
    assert state(site) == pytest.approx(live, abs=1e-6)


def test_one_question_answered_in_two_tabs_at_once_loses_neither_answer(site, course, student):
    fill_topic(site, course, 1)
    keys = [None, overview(site, student).topics[0].key] * 2
    tabs = [resume(site, student, start_session(site, student, topic_key=key)) for key in keys]

    at_once(*[lambda asked=asked: reply(site, student, asked, False) for asked in tabs])

    live = state(site)
    rebuild_memories(site, course.id)
    assert len(rows(site, Answer)) == 4
    assert state(site) == pytest.approx(live, abs=1e-6)


def test_state_rebuilt_from_the_log_equals_the_live_state(site, clock, course, student):
    elsewhere = make_course(site)
    membership = Membership(course_id=elsewhere.id, person_id=student.person_id, role=Role.STUDENT)
    viewers = [
        student,
        *(viewer_of(site, m) for m in (enrol(site, course), stored(site, membership))),
    ]
    questions = fill_topic(site, course, 4)
    fill_topic(site, elsewhere, 2)
    random = Random(0)
    for _ in range(25):
        missing = {f"Cells {number}" for number in random.sample(range(1, 5), 2)}
        practise(
            site,
            random.choice(viewers),
            missing,
            aim=random.choice([Aim.DUE, Aim.MISSED, Aim.AHEAD]),
        )
        clock.advance(minutes=random.choice([1, 30, 2000, 9000]), microseconds=7)
    live = state(site)
    with site.database.write() as session:
        session.execute(delete(Memory).filter_by(question_id=questions[0]))
        session.execute(update(Memory).filter_by(question_id=questions[1]).values(stability=99))

    rebuild_memories(site, course.id)

    assert len(rows(site, Answer)) > 2 * len(rows(site, Memory)) == 20
    assert state(site) == pytest.approx(live, abs=1e-6)


def test_an_answer_is_marked_against_the_version_that_was_shown(site, course, student):
    [question] = fill_topic(site, course, 1)
    asked = resume(site, student, start_session(site, student))
    options = [{"text": "Beta", "fraction": 1}, {"text": "Alpha"}]
    revise_question(site, course.id, question, make_question("revised", options=options))

    assert reply(site, student, asked).marked.right
    assert practise(site, student, aim=Aim.AHEAD) == ["revised"]
    first, second = rows(site, Answer)
    assert (first.score, second.score) == (1, 0)
    assert first.version_id != second.version_id


def test_only_real_students_answers_count(site, course, student):
    fill_topic(site, course, 1)
    practise(site, student)
    practise(site, viewer_of(site, enrol(site, course, Role.INSTRUCTOR)))
    practise(site, viewer_of(site, enrol(site, course, test_user=True)))
    practise(site, viewer_of(site, enrol(site, course, Role.INSTRUCTOR), Role.STUDENT))

    assert [logged.counts for logged in rows(site, Answer)] == [True, False, False, False]


def test_a_session_is_open_only_to_its_student_in_its_course(site, course, student):
    fill_topic(site, course, 1)
    asked = resume(site, student, start_session(site, student))
    elsewhere = Membership(
        course_id=make_course(site).id, person_id=student.person_id, role=Role.STUDENT
    )

    for membership in (enrol(site, course), stored(site, elsewhere)):
        with pytest.raises(NotFoundError):
            resume(site, viewer_of(site, membership), asked.heading.session_id)
        with pytest.raises(NotFoundError):
            reply(site, viewer_of(site, membership), asked)
    assert isinstance(resume(site, student, asked.heading.session_id), Asked)


@pytest.mark.parametrize("owner", [Course, Person])
def test_answers_and_memories_go_with_their_course_or_person(site, course, student, owner):
    fill_topic(site, course, 1)
    assert practise(site, student)
    with site.database.write() as session:
        session.execute(delete(owner))

    assert rows(site, Answer) == rows(site, Memory) == []
