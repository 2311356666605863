import csv
from datetime import timedelta

import pytest

from courselight.errors import NotFoundError
from courselight.practice.quizzes.plan import Allowance
from courselight.roles import Role
from courselight.services import paging
from courselight.services.questions.copying import copy_bank
from courselight.services.quizzes.copying import copy_quizzes
from courselight.services.quizzes.editing import change_quiz, set_released
from courselight.services.quizzes.export import export_results
from courselight.services.quizzes.extensions import set_extension
from courselight.services.quizzes.results import results_of, student_outcome
from courselight.services.quizzes.scores import quiz_scores
from courselight.store.tables.quizzes import Attempt, Extension, Quiz
from tests.support.factories import rows
from tests.support.quizzes import RIGHT, WRONG, Classroom


def gradebook(site):
    with site.database.read() as session:
        return quiz_scores(session, rows(site, Quiz)[0], site.now())


def test_staff_see_their_own_students_and_no_trial(site, room):
    key = room.exam(attempts=2)
    ours, theirs = room.person(groups=["a"]), room.person(groups=["b"])
    assistant = room.person(Role.ASSISTANT, groups=["a"])
    room.sit(ours, key, RIGHT), room.sit(ours, key, WRONG)
    hidden = room.sit(theirs, key, RIGHT, RIGHT)
    room.sit(room.teacher, key), room.sit(room.person(test_user=True), key)

    whole, part = results_of(site, room.teacher, key), results_of(site, assistant, key)
    assert (whole.finishers, whole.mean, part.finishers, part.mean) == (2, 0.75, 1, 0.5)
    assert [(one.excerpt, one.mean) for one in whole.questions] == [
        ("Prompt Sealed 2", 0.5),
        ("Prompt Sealed 1", 1),
    ]
    assert [student.person.id for student in part.students.rows] == [ours.person_id]
    with pytest.raises(NotFoundError):
        student_outcome(site, assistant, key, hidden)
    with pytest.raises(NotFoundError):
        set_extension(site, assistant, key, theirs.person_id, Allowance(minutes=5))


def test_a_page_or_a_search_shows_some_students_beside_the_figures_of_all(site, room, monkeypatch):
    monkeypatch.setattr(paging, "STUDENTS_A_PAGE", 2)
    key = room.exam()
    for name, answers in (("Émile Roy", [RIGHT, RIGHT]), ("ada", [RIGHT]), ("Bo", [WRONG])):
        room.sit(room.person(name=name), key, *answers)
    first, found = results_of(site, room.teacher, key), results_of(site, room.teacher, key, "emile")
    assert [one.person.name for one in first.students.rows] == ["ada", "Bo"]
    assert found.students.rows[0].best.share == 1
    assert found.students.total == 1
    assert (first.finishers, first.mean) == (found.finishers, found.mean) == (3, 0.5)


def test_in_the_csv_text_stays_text(site, room):
    key = room.exam()
    room.sit(room.person(name="=SUM(A1)", lms_id="007"), key, RIGHT)
    room.person(name='Zoë "Z", Ng')
    lines = export_results(site, room.teacher, key).decode("utf-8-sig").splitlines()
    sat, absent = csv.DictReader(lines)
    assert (sat["Name"], sat["LMS id"], sat["Per cent"]) == ("'=SUM(A1)", "'007", "50")
    assert (absent["Name"], absent["State"], absent["Marks"]) == ('Zoë "Z", Ng', "Not started", "")


def test_in_an_anonymous_course_no_name_or_grade_comes_out_even_later(site, room):
    room.choose(anonymous=True)
    key = room.exam()
    set_released(site, room.teacher, key, released=True)
    attempts = [room.sit(room.person(), key, RIGHT) for _ in range(4)]
    few = results_of(site, room.teacher, key)
    assert (few.students, few.mean, few.questions) == (None, None, [])
    room.sit(room.person(), key, RIGHT)
    assert results_of(site, room.teacher, key).mean == 0.5
    assert gradebook(site) == {}
    with pytest.raises(NotFoundError):
        export_results(site, room.teacher, key)

    change_quiz(site, room.teacher, key, room.plan(named=True))
    told = room.person()
    room.sit(told, key, RIGHT, RIGHT)
    named = results_of(site, room.teacher, key)
    assert [one.person.id for one in named.students.rows if one.attempts] == [told.person_id]
    assert (named.mean, gradebook(site)) == (1, {told.person_id: 100})
    with pytest.raises(NotFoundError):
        student_outcome(site, room.teacher, key, attempts[0])


def test_a_copy_keeps_keys_but_no_dates_students_or_release(site, room, clock):
    room.stock(3, "Genes")
    exam = room.exam(draws={room.topic_key("Genes"): 2}, opens_at=clock(), minutes=20)
    exercise, student = room.exercise(), room.person()
    room.sit(student, exam), set_released(site, room.teacher, exam, released=True)
    set_extension(site, room.teacher, exam, student.person_id, Allowance(minutes=5))
    copy = Classroom(site)
    copy.stock(1, "Genes", prefix="Own")
    with site.database.write() as session:
        copy_bank(site, session, room.course.id, copy.course.id)
        assert [copy_quizzes(session, room.course.id, copy.course.id) for _ in range(2)] == [2, 0]

    copied = {quiz.key: quiz for quiz in rows(site, Quiz, course_id=copy.course.id)}
    new = copied[exam]
    assert (new.opens_at, new.closes_at, new.minutes) == (None, None, 20)
    assert (new.published, new.released_by_hand, copied[exercise].published) == (False, False, True)
    assert rows(site, Attempt, quiz_id=new.id) == rows(site, Extension, quiz_id=new.id) == []
    [trial] = rows(site, Attempt, id=copy.sit(copy.teacher, exam))
    assert (trial.length, trial.deadline) == (2, clock() + timedelta(minutes=20))
