from datetime import UTC, date, datetime

import pytest

from courselight.practice.planning import Aim
from courselight.practice.strategies import Strategy
from courselight.roles import Role
from courselight.services.practice.answering import resume
from courselight.services.practice.daily_time import set_daily_minutes
from courselight.services.practice.importance import rate_questions
from courselight.services.practice.overview import overview
from courselight.services.practice.settings import (
    PracticeSettings,
    add_exam_date,
    save_practice_settings,
)
from courselight.services.practice.starting import start_session
from tests.support.factories import enrol, make_course, viewer_of
from tests.support.practising import practise, reply
from tests.support.questions import fill_topic


@pytest.fixture
def course(site, clock):
    clock.now = datetime(2030, 3, 4, 12, tzinfo=UTC)
    return make_course(site)


@pytest.fixture
def student(site, course):
    return viewer_of(site, enrol(site, course))


@pytest.fixture
def instructor(site, course):
    return viewer_of(site, enrol(site, course, Role.INSTRUCTOR))


def key_of(site, viewer, title):
    return next(topic.key for topic in overview(site, viewer).topics if topic.title == title)


def spend_the_day(site, clock, viewer):
    """Half a minute a question, until nothing more is offered. Returns how many."""
    count = 0
    while session_id := start_session(site, viewer):
        asked = resume(site, viewer, session_id)
        while asked:
            clock.advance(seconds=30)
            asked, count = reply(site, viewer, asked).following, count + 1
    return count


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_newcomer_starts_with_what_classmates_got_right_first(
    site, course, student, instructor, anonymous
):
    save_practice_settings(site, instructor, PracticeSettings(anonymous=anonymous))
    fill_topic(site, course, 2)
    fill_topic(site, course, 1, "Atoms")
    practise(site, instructor)
    classmate = viewer_of(site, enrol(site, course))
    practise(site, classmate, topic_key=key_of(site, classmate, "Atoms"))
    practise(site, classmate, missing={"Cells 1"})

    assert practise(site, student) == ["Atoms 1", "Cells 2", "Cells 1"]


def test_a_miss_rests_as_long_as_the_instructor_says(site, clock, course, student, instructor):
    save_practice_settings(site, instructor, PracticeSettings(rest_minutes=5))
    fill_topic(site, course, 1)
    practise(site, student, missing={"Cells 1"})
    clock.advance(minutes=4)
    assert practise(site, student) == []
    clock.advance(minutes=1)
    assert practise(site, student) == ["Cells 1"]


def test_by_utility_what_the_class_finds_important_comes_first(
    site, clock, course, student, instructor
):
    save_practice_settings(site, instructor, PracticeSettings(strategy=Strategy.UTILITY))
    first, _second, third = fill_topic(site, course, 3)
    practise(site, student)
    practise(site, instructor)
    rate_questions(site, student, {first: 1, third: 2})
    rate_questions(site, student, {third: 4})
    rate_questions(site, instructor, {first: 5, third: 1})
    assert practise(site, student) == []
    assert overview(site, student).chosen.next_due_at == datetime(2030, 3, 5, tzinfo=UTC)

    clock.advance(days=1)
    assert practise(site, student) == ["Cells 3", "Cells 2", "Cells 1"]


def test_the_day_ends_with_the_students_time_even_after_weeks_away(site, clock, course, student):
    fill_topic(site, course, 30)
    set_daily_minutes(site, student, 5)
    assert spend_the_day(site, clock, student) == 10
    assert len(practise(site, student, aim=Aim.EXTRA)) == 10

    clock.advance(days=21)
    set_daily_minutes(site, student, 5)
    standing = overview(site, student)
    assert (standing.chosen.due, standing.today.minutes_for(standing.planned)) == (20, 5)
    asked = practise(site, student)
    assert asked[-3:] == ["Cells 21", "Cells 22", "Cells 23"]  # the backlog blocks nothing new


def test_the_topics_of_the_nearest_exam_come_first(site, course, student, instructor):
    for title in ("Cells", "Atoms", "Stars"):
        fill_topic(site, course, 1, title)
    add_exam_date(site, instructor, "Final", date(2030, 6, 1), [key_of(site, student, "Atoms")])
    add_exam_date(site, instructor, "Test", date(2030, 4, 1), [key_of(site, student, "Stars")])

    assert practise(site, student) == ["Stars 1", "Atoms 1", "Cells 1"]


def test_an_exams_questions_come_back_in_its_final_week(site, clock, course, student, instructor):
    fill_topic(site, course, 1)
    fill_topic(site, course, 1, "Atoms")
    add_exam_date(site, instructor, "Test", date(2030, 3, 17), [key_of(site, student, "Atoms")])
    asked = {}
    for day in range(4, 19):
        asked[day] = practise(site, student)
        clock.advance(days=1)

    assert {day: names for day, names in asked.items() if day > 8 and names} == {10: ["Atoms 1"]}
