from datetime import timedelta

import pytest

from courselight.practice.quizzes.terms import Release
from courselight.roles import Role
from courselight.services.courses.link_targets import PRACTICE
from courselight.services.grades.marking import update_scores
from courselight.services.people import Identity, record_people
from courselight.services.privacy.erasure import erase_course
from courselight.services.privacy.opting import opt_in, opt_out
from courselight.services.warning_models.versions import models_of
from courselight.store.tables.activity import ActivityDay, Submission
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.grades import GradeColumn, Score
from courselight.store.tables.memory_model import QuestionTally
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.practice import Memory
from courselight.store.tables.privacy import OptOut
from courselight.store.tables.warnings import Band
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, make_deployment, rows, stored, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.privacy import ADMIN
from tests.support.quizzes import RIGHT, Classroom
from tests.support.site import sqlite_only
from tests.support.warning_models import finished_course, look_for_finished_courses
from tests.support.warnings import START, analysed_course, member, predictions, press, write_class


@pytest.fixture
def course(site, clock, tmp_path):
    clock.now = START + timedelta(days=38)
    return analysed_course(site, write_class(tmp_path / "class"))


def go_on(site, clock, tmp_path, course, days):
    clock.now = START + timedelta(days=days)
    write_class(tmp_path / "class", days=days)
    queue_job(site, "sync_course", course_id=course.id)
    run_due_jobs(site)


def test_a_student_who_opts_out_is_neither_collected_nor_called_inactive(
    app, site, clock, tmp_path, course
):
    student, home = member(site, course, "3"), f"/courses/{course.id}"
    own = client_of(app, student)
    press(own, f"{home}/my-data/opt-out", "Opt out")
    tabs = [tab.text for tab in page_of(own.get(f"{home}/practice/")).select(".tabs a")]
    assert not {"My progress", "Study habits", "Next courses"} & set(tabs)
    assert "You have opted out" in text_of(own.get(f"{home}/progress"))

    go_on(site, clock, tmp_path, course, 52)

    assert predictions(site, course, "4")
    assert not predictions(site, course, "3")
    assert not rows(site, ActivityDay, person_id=student.person_id)
    assert not rows(site, Submission, person_id=student.person_id)
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    assert "1 student has opted out" in text_of(teacher.get(f"{home}/students"))
    page = text_of(teacher.get(f"{home}/students/{student.person_id}"))
    assert "Opted out of analysis" in page
    assert not any(word in page for word in ("Too little", "Active weeks", "Work so far"))
    draft = page_of(teacher.get(f"{home}/students/{student.person_id}/message")).textarea.text
    assert "The records" not in draft


def test_opting_back_in_counts_from_then_and_leaves_no_false_absence(site, clock, tmp_path, course):
    student = member(site, course, "3")
    opt_out(site, viewer_of(site, student))
    go_on(site, clock, tmp_path, course, 60)
    opt_in(site, viewer_of(site, student))

    for days in (61, 75):
        go_on(site, clock, tmp_path, course, days)
        assert predictions(site, course, "3")[-1].band in (Band.LOW, Band.UNKNOWN)

    assert predictions(site, course, "3")[-1].band is Band.LOW
    visits = rows(site, ActivityDay, person_id=student.person_id)
    assert min(visit.day for visit in visits) == (START + timedelta(days=60)).date()
    assert rows(site, Submission, person_id=student.person_id)


def test_they_still_practise_sit_exams_and_are_graded_but_teach_no_model(site):
    room = Classroom(site)
    fill_unshuffled(site, room.course, 4)
    student = room.person()
    opt_out(site, student)
    exam = room.exam(score_release=Release.AT_ONCE)
    for target in (PRACTICE, f"quiz/{exam}"):
        stored(site, GradeColumn(course_id=room.course.id, target=target, label=target))

    answer_rightly(site, student.membership, 2)
    room.sit(viewer_of(site, student.membership), exam, RIGHT, RIGHT)
    update_scores(site, room.course.id)

    assert sorted(score.value for score in rows(site, Score)) == [50, 100]
    assert len(rows(site, Memory)) == 2
    assert rows(site, QuestionTally) == []


@sqlite_only
def test_what_their_answers_taught_the_class_model_is_taken_back(site):
    room = Classroom(site)
    fill_unshuffled(site, room.course, 2)
    students = [room.person(), room.person()]
    for student in students:
        answer_rightly(site, student.membership, 2)
    assert {tally.firsts for tally in rows(site, QuestionTally)} == {2}
    opt_out(site, students[0])
    run_due_jobs(site, only=["refit_memory"])
    assert {tally.firsts for tally in rows(site, QuestionTally)} == {1}


@sqlite_only
def test_no_warning_model_that_learnt_from_them_is_left(site, clock, tmp_path):
    clock.now = START + timedelta(days=38)
    deployment = make_deployment(site)
    past = finished_course(site, deployment, tmp_path, seed=1)
    look_for_finished_courses(site)

    def learnt_from():
        versions = models_of(site, deployment.platform_id).versions
        return [sum(version.learnt_from[str(past.id)].values()) for version in versions]

    [before] = learnt_from()
    opt_out(site, viewer_of(site, rows(site, Membership, outcome="pass")[0]))
    run_due_jobs(site, only=["adapt_warning_model"])
    assert learnt_from() == [before - 1]


def test_the_choice_outlives_their_course_and_follows_them_to_another_deployment(site):
    first = make_deployment(site)
    owner = {"platform_id": first.platform_id, "created_at": site.now()}
    second = stored(site, Deployment(lti_id="2", approved=True, **owner))
    course = make_course(site, first)
    opt_out(site, viewer_of(site, enrol(site, course, lms_id="7")))
    erase_course(site, course.id, ADMIN)
    assert [(person.lms_id, person.name) for person in rows(site, Person)] == [("7", None)]

    with site.database.write() as session:
        ids = [Identity("7"), Identity(lms_id="bundle:7"), Identity("8")]
        people = record_people(site, session, second.id, ids)

    assert [bool(rows(site, OptOut, person_id=one.id)) for one in people] == [True, True, False]


@sqlite_only
def test_a_teacher_in_a_students_role_changes_nothing(app, site):
    course = make_course(site)
    preview = client_of(app, enrol(site, course, Role.INSTRUCTOR), Role.STUDENT)
    assert preview.post(f"/courses/{course.id}/my-data/opt-out").status_code == 403
    assert rows(site, OptOut) == []
