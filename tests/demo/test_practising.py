from courselight.demo.catalogue import simulated_catalogue
from courselight.demo.practising import add_practice
from courselight.demo.question_banks import pictures_in, read_bank
from courselight.services.insights.staff import class_knowledge
from courselight.services.practice.overview import overview
from courselight.services.questions.saving import add_questions
from courselight.services.quizzes.starting import start_quiz
from courselight.store.tables.practice import Answer
from courselight.store.tables.quizzes import Quiz
from tests.support.factories import make_deployment, rows, viewer_of
from tests.support.jobs import run_due_jobs
from tests.support.knowledge import bundle_course
from tests.support.quizzes import Classroom
from tests.support.site import sqlite_only
from tests.support.warnings import member


@sqlite_only
def test_the_class_has_practised_once_and_the_student_to_play_never(site, tmp_path):
    catalogue = simulated_catalogue(tmp_path / "bundle", site.now())
    offering = next(iter(catalogue.offerings.values()))
    course = bundle_course(site, catalogue.folder, offering.course, make_deployment(site))
    for title, questions in read_bank(offering.course).items():
        add_questions(site, course.id, title, questions, pictures_in(questions))

    add_practice(site, course.id, offering, catalogue.folder)
    answers = len(rows(site, Answer))
    add_practice(site, course.id, offering, catalogue.folder)
    run_due_jobs(site, only=["sync_course", "report_knowledge"])

    assert len(rows(site, Answer)) == answers
    known = class_knowledge(site, Classroom(site, course).teacher)
    assert known.report.figures.students == 24
    student = viewer_of(site, member(site, course, offering.student.subject))
    assert overview(site, student).chosen.seen == 0
    [exercise] = rows(site, Quiz)
    assert start_quiz(site, student, exercise.key)
