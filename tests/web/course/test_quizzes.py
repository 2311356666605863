"""The quiz pages as plain forms, without their scripts."""

from datetime import UTC, datetime

import pytest

from courselight.services.competition.taking_part import join
from courselight.services.quizzes import shelves
from courselight.services.quizzes.starting import start_quiz
from courselight.store.tables.questions import Question
from courselight.store.tables.quizzes import Attempt, Quiz
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import make_course, rows
from tests.support.questions import fill_with_each_type
from tests.support.quizzes import RIGHT, Classroom
from tests.support.site import sqlite_only

pytestmark = sqlite_only


@pytest.fixture
def room(site):
    return Classroom(site, make_course(site, timezone="Europe/Vienna"))


@pytest.fixture
def visit(app, room):
    def visiting(viewer, path, data=None):
        method = "GET" if data is None else "POST"
        return client_of(app, viewer.membership).open(
            f"/courses/{room.course.id}/{path}", method=method, data=data, follow_redirects=True
        )

    return visiting


def filled_in(form):
    """What a browser would send."""
    sent = {}
    for control in form.select("input[name], select[name]"):
        if control.name == "select":
            option = control.select_one("[selected]") or control.option
            value = option.get("value", option.text)
        else:
            idle = control["type"] in ("radio", "checkbox") and not control.has_attr("checked")
            value = "" if idle else control.get("value", "")
        if value and control["name"] != "csrf_token":
            sent.setdefault(control["name"], []).append(value)
    return sent


def test_an_exam_is_written_in_the_courses_zone_and_a_mistake_loses_nothing(site, room, visit):
    keys = room.stock(3)
    form = {
        "title": ["Final <b>"],
        "question_keys": keys[:1],
        f"draw-{room.topic_key('Cells')}": ["2"],
        "opens_at": ["2040-07-01T09:00"],
        "closes_at": ["2040-07-01T08:00"],
        "minutes": ["45"],
        "attempts": ["2"],
        "score_release": ["by_hand"],
        "answer_release": ["never"],
        "published": ["on"],
    }
    refused = visit(room.teacher, "quizzes/new/exam", form)
    assert "must close after it opens" in text_of(refused)
    assert filled_in(page_of(refused).form) == form

    form["closes_at"] = ["2040-07-01T10:00"]
    assert page_of(visit(room.teacher, "quizzes/new/exam", form)).h1.text == "Final <b>"
    [quiz] = rows(site, Quiz)
    assert quiz.opens_at == datetime(2040, 7, 1, 7, tzinfo=UTC)
    assert filled_in(page_of(visit(room.teacher, f"quizzes/{quiz.key}/edit")).form) == form


def test_a_large_bank_is_browsed_by_topic_and_no_tick_is_lost(site, room, visit, monkeypatch):
    monkeypatch.setattr(shelves, "MOST_LISTED", 3)
    cells, genes = room.stock(2), room.stock(2, "Genes")

    def listed(page):
        return [box["value"] for box in page.select("[name=question_keys]")]

    first = page_of(visit(room.teacher, "quizzes/new/exercise"))
    assert listed(first) == []
    form = {"title": ["Quiz"], "question_keys": cells[:1]}
    browsing = {"browse": first.select("[name=browse]")[-1]["value"]}
    second = page_of(visit(room.teacher, "quizzes/new/exercise", form | browsing))
    assert listed(second) == [cells[0], *genes]
    assert filled_in(second.form) == form
    assert rows(site, Quiz) == []


@pytest.mark.parametrize(
    "mistake",
    [{"title": " "}, {"minutes": "0"}, {"closes_at": "0001-01-01T00:00"}, {"draw-x": "many"}],
)
def test_bad_input_is_refused_in_the_editor(site, room, visit, mistake):
    reply = visit(room.teacher, "quizzes/new/exam", {"title": "Final"} | mistake)
    assert (reply.status_code, rows(site, Quiz)) == (400, [])
    assert page_of(reply).select_one(".alert.danger")


def test_every_type_shows_its_saved_answer_again_and_no_right_one(site, room, visit):
    answers = {
        "single_choice": {"choice": ["2"]},
        "multiple_choice": {"choice": ["0", "2"]},
        "true_false": {"choice": ["1"]},
        "short_answer": {"text": ['"><b>a & b']},
        "numeric": {"text": ["4,9 m"]},
        "gaps": {"gap1": ["1"], "gap2": ["sugar"], "gap3": ["six"], "gap4": ["0", "1"]},
        "matching": {"gap2": ["1"]},
        "sequencing": {"place0": ["4"], "place1": ["3"], "place2": ["2"], "place3": ["1"]},
        "image_areas": {"x1": ["25.0"], "y1": ["50.5"]},
    }
    student, key = room.person(), room.exam(question_keys=[*fill_with_each_type(site, room.course)])
    path = f"quizzes/attempts/{start_quiz(site, student, key)}"
    for position, fields in enumerate(answers.values(), start=1):
        reply = visit(student, f"{path}/{position}/save", fields | {"go": position + 1})
    assert "9 of 9 answered" in text_of(reply)
    assert [filled_in(form) for form in page_of(reply).find("template").find_all("form")] == [
        *answers.values()
    ]
    assert "Secret" not in reply.text

    receipt = visit(student, f"{path}/hand-in", {})
    assert ("Handed in" in receipt.text, "Secret" in receipt.text) == (True, False)
    visit(room.teacher, f"quizzes/{key}/release", {})
    assert "Secret explanation" in visit(student, path).text


def test_one_button_takes_an_exams_questions_and_no_others_out_of_practice(site, room, visit):
    room.stock(2)
    before = {question.key for question in rows(site, Question, exam_only=True)}
    key = room.exam(question_keys=["Cells 1"])
    assert "Take it out of practice" in visit(room.teacher, f"quizzes/{key}/").text
    assert "also meet" not in visit(room.teacher, f"quizzes/{key}/exam-only", {}).text
    assert {one.key for one in rows(site, Question, exam_only=True)} == before | {"Cells 1"}


@pytest.mark.parametrize("shared", [True, False])
def test_practice_pauses_during_an_exam_that_it_could_answer(site, room, visit, shared):
    student, other, exercise = room.person(), room.person(), room.exercise()
    earlier = room.drill(student, start_quiz(site, student, exercise), RIGHT, RIGHT)
    key = room.exam(question_keys=["Cells 1"]) if shared else room.exam()
    assert ("also meet 1" in text_of(visit(room.teacher, f"quizzes/{key}/"))) is shared
    room.sit(student, key, finish=False)
    for path in ("practice/", f"quizzes/attempts/{earlier}", f"quizzes/attempts/{earlier}/1"):
        assert ("Practice is paused" in visit(student, path).text) is shared
    assert "Practice is paused" not in visit(other, "practice/").text
    room.sit(student, key)
    assert "Practice is paused" not in visit(student, "practice/").text


def test_an_exercise_and_a_self_test_run_to_their_results(site, room, visit):
    student, key = room.person(), room.exercise()
    assert "Prompt Cells 1" in visit(student, f"quizzes/{key}/start", {}).text
    path = f"quizzes/attempts/{rows(site, Attempt)[0].id}"
    assert visit(student, f"{path}/1", {}).status_code == 400
    assert "Because of Cells 1" in visit(student, f"{path}/1", RIGHT).text
    assert "Because of Cells 2" not in visit(student, f"{path}/2").text
    visit(student, f"{path}/2", {"pass": "1"})
    assert "50% 1 of 2" in text_of(visit(student, path))
    assert "Attempt 1: 50%" in text_of(visit(room.teacher, f"quizzes/{key}/results"))

    assert "at least one topic" in visit(student, "quizzes/self-test", {}).text
    paper = visit(student, "quizzes/self-test", {"topics": room.topic_key("Cells")})
    assert ("Question 1 of 2" in paper.text, "Because" in paper.text) == (True, False)


def test_the_competition_names_nobody_even_to_staff(site, room, visit):
    room.choose(competition=True)
    for _ in range(5):
        join(site, room.person(name="Real Name"))
    page = visit(room.teacher, "quizzes/competition")
    assert (len(page_of(page).select("tbody tr")), "Real Name" in page.text) == (5, False)
