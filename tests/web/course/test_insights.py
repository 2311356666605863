from datetime import timedelta

import pytest
from sqlalchemy import update

from courselight.roles import Role
from courselight.services.insights.making import make_reports
from courselight.services.insights.own import own_knowledge
from courselight.services.insights.staff import class_knowledge
from courselight.services.practice.settings import (
    PracticeSettings,
    add_exam_date,
    save_practice_settings,
)
from courselight.store.tables.courses import Membership
from courselight.store.tables.questions import Question
from tests.support.answer_logs import practised
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.practising import answer_rightly, person_recall
from tests.support.questions import fill_topic, make_question, revise_question
from tests.support.quizzes import RIGHT, Classroom
from tests.support.site import sqlite_only


class Class:
    def __init__(self, site):
        self.site, self.course = site, make_course(site)
        self.teacher = enrol(site, self.course, Role.INSTRUCTOR)
        self.cells = fill_topic(site, self.course, 4)
        self.genes = fill_topic(site, self.course, 4, "Genes")
        self.path = f"/courses/{self.course.id}"

    def students(self, count, chosen=None, *, days_ago=1, **columns):
        members = [enrol(self.site, self.course, **columns) for _ in range(count)]
        practised(self.site, members, chosen or dict.fromkeys(self.cells, 0), days_ago=days_ago)
        return members

    def choose(self, **settings):
        viewer = viewer_of(self.site, self.teacher)
        save_practice_settings(self.site, viewer, PracticeSettings(**settings))

    def figures(self, member=None):
        make_reports(self.site, self.course.id)
        return self.known(member).report.figures

    def known(self, member=None):
        return class_knowledge(self.site, viewer_of(self.site, member or self.teacher))

    def own(self, student):
        return own_knowledge(self.site, viewer_of(self.site, student))

    def recall(self, student, at=None):
        with self.site.database.read() as session:
            return person_recall(session, self.course.id, student.person_id, self.site.now(), at)

    def change(self, member, **columns):
        with self.site.database.write() as session:
            session.execute(
                update(Membership).filter_by(person_id=member.person_id).values(columns)
            )


@pytest.fixture
def room(site):
    return Class(site)


def test_a_past_point_is_what_the_student_was_shown_on_that_day(site, room, clock):
    (student,) = room.students(1, dict.fromkeys(room.cells[:2], 0), days_ago=0.5)
    recall, then = room.recall(student), site.now().date()
    everything, cells, genes = room.own(student)
    assert cells.today == pytest.approx(sum(recall[one] for one in room.cells[:2]) / 4)
    assert (everything.today, genes.today) == (pytest.approx(cells.today / 2), 0)
    clock.advance(days=6)
    practised(site, [student], dict.fromkeys(room.cells, 0), days_ago=0.5)
    room.figures()
    curve = room.own(student)[1].own
    assert curve[then] == pytest.approx(cells.today, abs=0.001)
    before, *pause, today = curve.values()
    assert before == 0
    assert today > pause[0] > pause[-1]
    assert pause == sorted(pause, reverse=True)


@sqlite_only
def test_students_see_the_class_only_if_allowed_and_only_over_five(app, room):
    student, *_ = room.students(4, dict.fromkeys(room.cells + room.genes, 0))
    (fifth,) = room.students(1)
    room.figures()

    def compared():
        return [topic.class_today is not None for topic in room.own(student)]

    assert compared() == [False, False, False]
    room.choose(show_class_figures=True)
    assert compared() == [True, True, False]
    page = client_of(app, student).get(f"{room.path}/practice/knowledge")
    assert "The class" in text_of(page)
    room.change(fifth, left_at=room.site.now())
    assert compared() == [False, False, False]


@sqlite_only
def test_the_topic_left_longest_is_the_most_forgotten(app, site, room):
    students = room.students(3, dict.fromkeys(room.genes, 0), days_ago=40)
    practised(site, students, dict.fromkeys(room.cells, 0))
    figures, recall = room.figures(), room.recall(students[0])
    assert {question.id for question in figures.questions[:4]} == set(room.genes)
    expected = 1 - sum(recall[one] for one in room.genes) / 4
    assert figures.topics[0].forgotten == pytest.approx(expected, abs=0.02)
    page = page_of(client_of(app, room.teacher).get(f"{room.path}/knowledge"))
    assert [cell.text for cell in page.select(".forgetting tbody th")] == ["Genes", "Cells"]


def test_the_forecast_is_the_models_recall_on_exam_day(app, site, room):
    students = room.students(2) + room.students(1, dict.fromkeys(room.cells, 1))
    room.figures()
    day = site.now().date() + timedelta(days=30)
    add_exam_date(site, viewer_of(site, room.teacher), "Final", day)
    assert room.known().pending
    run_due_jobs(site, only=["report_knowledge"])
    known = room.known()
    (forecast,), at = known.report.figures.exams, known.exams[0].moment(room.course.zone)
    chances = [chance for one in students for chance in room.recall(one, at).values()]
    assert forecast.recall == pytest.approx(sum(chances) / len(chances))
    assert (forecast.seen, sum(forecast.students_by_band), known.pending) == (0.5, 3, False)
    assert "Forecast for Final" in text_of(
        client_of(app, room.teacher).get(f"{room.path}/knowledge")
    )


@sqlite_only
def test_only_current_students_answers_to_open_questions_count(site, room):
    room.students(2)
    genes = dict.fromkeys(room.genes, 0)
    for columns in {"left_at": site.now()}, {"test_user": True}, {"excluded": True}:
        room.students(1, genes, **columns)
    practised(site, [room.teacher, enrol(site, room.course)], genes, counts=False)
    with site.database.write() as session:
        session.execute(update(Question).filter_by(id=room.cells[0]).values(exam_only=True))
    figures = room.figures()
    assert (figures.students, len(figures.topics)) == (2, 1)
    assert {question.id for question in figures.questions} == set(room.cells[1:])


def test_an_assistants_figures_cover_only_their_own_students(site, room):
    assistant = enrol(site, room.course, Role.ASSISTANT, groups=["a"], limited_to_groups=True)
    moved, _ = room.students(2, groups=["a"])
    room.students(20, dict.fromkeys(room.genes, 1), groups=["b"])
    theirs, everyones = room.figures(assistant), room.figures()
    assert (theirs.students, len(theirs.doubts)) == (2, 0)
    assert (everyones.students, len(everyones.doubts)) == (22, 4)
    room.change(moved, groups=["b"])
    assert room.known(assistant).report is None
    run_due_jobs(site, only=["report_knowledge"])
    assert room.known(assistant).report.figures.students == 1


@sqlite_only
def test_anonymous_practice_shows_staff_no_figure_over_fewer_than_five(room):
    room.students(4, dict.fromkeys(room.cells + room.genes, 0))
    assert room.figures().students == 4
    room.choose(anonymous=True)
    assert room.known().report is None
    assert not room.figures().topics
    room.students(1)
    assert [topic.students for topic in room.figures().topics] == [5]


@sqlite_only
def test_a_faulty_question_is_listed_until_it_is_edited_or_found_sound(app, site, room):
    edited, sound, *_ = room.cells
    students = room.students(20, {edited: 1, sound: 1}, days_ago=2)
    practised(site, students, {edited: 0, sound: 0})  # having been told what is marked right
    room.figures()
    client, path = client_of(app, room.teacher), f"{room.path}/knowledge/questions"
    assert text_of(client.get(path)).count("20 of 20 answered “Beta”, which is marked wrong") == 2
    assert (
        client.get(page_of(client.get(path)).select_one(".to-check a")["href"]).status_code == 200
    )
    revise_question(site, room.course.id, edited, make_question("mended"))
    assert room.known().to_check == [sound]
    submit(client, page_of(client.get(path)).select_one(".to-check form"))
    room.figures()
    assert room.known().to_check == []


@sqlite_only
def test_reports_are_made_again_hourly_while_students_practise(site, room, clock):
    def made():
        queue_job(site, "queue_knowledge_reports")
        ran = run_due_jobs(site, only=["queue_knowledge_reports", "report_knowledge"])
        return "report_knowledge" in ran

    assert not made()
    room.students(1)
    assert made()
    clock.advance(hours=1)
    assert not made()
    room.students(1, days_ago=0.01)
    assert made()


@sqlite_only
def test_opening_the_page_renews_figures_that_practice_has_overtaken(room, clock):
    room.figures()
    clock.advance(minutes=2)
    room.students(1, days_ago=0.001)
    assert room.known().pending
    room.figures()
    clock.advance(minutes=11)
    assert not room.known().pending
    room.students(1, days_ago=0.001)
    assert room.known().pending


@sqlite_only
def test_a_course_without_answers_says_so(app, site, room):
    room.figures()
    student = enrol(site, room.course)
    for member, path in (room.teacher, "knowledge"), (student, "practice/knowledge"):
        assert "Nothing to show yet" in text_of(client_of(app, member).get(f"{room.path}/{path}"))


def submit(client, form):
    fields = {field["name"]: field["value"] for field in form.select("input[type=hidden]")}
    assert client.post(form["action"], data=fields).status_code == 303


def flag(app, room, student, **fields):
    answer_rightly(room.site, student, 1)
    client = client_of(app, student)
    home = page_of(client.get(f"{room.path}/practice/"))
    feedback = page_of(client.get(home.find("a", string="Continue")["href"] + "/1"))
    path = feedback.find("a", string="Flag this question")["href"]
    assert "Prompt Cells 1" in text_of(client.get(path))
    return client.post(path, data={"reason": "unclear"} | fields), path


def test_staff_read_flags_without_names_and_resolve_those_they_saw(app, site, room, clock):
    student = enrol(site, room.course, name="Named Person")
    reply, path = flag(app, room, student, note="<b>Which</b> cell?")
    assert reply.status_code == 303
    client_of(app, student).post(path, data={"reason": "broken", "note": "<b>Which</b> one?"})
    client = client_of(app, room.teacher)
    shown = client.get(f"{room.path}/knowledge/questions")
    assert "1 flag" in text_of(shown)
    assert "<b>Which</b> one?" in text_of(shown)
    assert "Named" not in shown.text
    clock.advance(minutes=1)
    flag(app, room, enrol(site, room.course), note="Later")
    submit(client, page_of(shown).select_one(".to-check form"))
    assert [one.note for one in room.known().flags[room.cells[0]]] == ["Later"]


@sqlite_only
def test_an_assistant_neither_reads_nor_resolves_other_students_flags(app, site, room):
    assistant = enrol(site, room.course, Role.ASSISTANT, groups=["a"], limited_to_groups=True)
    flag(app, room, enrol(site, room.course, groups=["b"]))
    assert room.known(assistant).flags == {}
    path = f"{room.path}/knowledge/questions/{room.cells[0]}"
    client_of(app, assistant).post(path, data={"flags_until": site.now().isoformat()})
    assert room.known().to_check == [room.cells[0]]


@sqlite_only
def test_a_flag_needs_ones_own_answer_and_a_reason(app, site, room):
    reply, path = flag(app, room, enrol(site, room.course), reason="other")
    assert (reply.status_code, "Say in a few words" in reply.text) == (400, True)
    reply, _ = flag(app, room, enrol(site, room.course), note="x" * 501)
    assert (reply.status_code, "x" * 501 in reply.text) == (400, True)
    assert client_of(app, enrol(site, room.course)).get(path).status_code == 404
    assert room.known().flags == {}


@sqlite_only
def test_an_exams_answers_move_no_figure(site, room):
    hall = Classroom(site, room.course)
    exam = hall.exam(question_keys=hall.stock(1, "Shared"))
    (student,) = room.students(1)
    before = room.figures(), room.own(student)
    hall.sit(viewer_of(site, student), exam, RIGHT)
    assert (room.figures(), room.own(student)) == before
