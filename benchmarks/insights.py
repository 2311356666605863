"""Asking, the pages about knowledge, and their jobs, on simulated courses."""

from itertools import accumulate
from random import Random
from statistics import median
from time import perf_counter, process_time

from sqlalchemy import text

from benchmarks.answer_history import PAST_ANSWERS, QUESTIONS, STUDENTS, make_class
from benchmarks.databases import on_each_database
from courselight.roles import Role
from courselight.services.insights.making import make_reports
from courselight.services.practice.settings import (
    PracticeSettings,
    add_exam_date,
    save_practice_settings,
)
from courselight.services.question_search.index import index_course
from courselight.services.questions.saving import add_questions
from courselight.web.app import create_app
from tests.support.clients import client_of
from tests.support.factories import enrol, make_course, viewer_of
from tests.support.questions import make_question

SEARCHED = 20_000
REPEATS = 15


def timed(name, action, repeats=1):
    wall, cpu = [], []
    for _ in range(repeats):
        began = perf_counter(), process_time()
        action()
        wall.append(perf_counter() - began[0])
        cpu.append(process_time() - began[1])
    print(f"  {name:<28} {median(wall) * 1e3:6.0f} ms, {median(cpu) * 1e3:6.0f} ms of own CPU")


def time_page(name, client, course_id, path):
    def get():
        assert client.get(f"/courses/{course_id}/{path}").status_code == 200

    timed(name, get, REPEATS)


def knowledge(site, app):
    student = make_class(site)[0]
    course = viewer_of(site, student).course
    teacher = enrol(site, course, Role.INSTRUCTOR)
    viewer = viewer_of(site, teacher)
    save_practice_settings(site, viewer, PracticeSettings(show_class_figures=True))
    add_exam_date(site, viewer, "Final", course.ends_at.date())
    timed("the job", lambda: make_reports(site, course.id))
    time_page("Knowledge", client_of(app, teacher), course.id, "knowledge")
    time_page("Questions to check", client_of(app, teacher), course.id, "knowledge/questions")
    time_page("What you know", client_of(app, student), course.id, "practice/knowledge")


def asking(site, app):
    """Made-up words, as unevenly frequent as real ones."""
    random, course = Random(0), make_course(site)
    words = ["".join(random.choices("bdfgklmnprtaeiou", k=7)) for _ in range(15_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def some(count):
        return " ".join(random.choices(words, cum_weights=weights, k=count))

    questions = [make_question(prompt=some(12), explanation=some(25)) for _ in range(SEARCHED)]
    add_questions(site, course.id, "Everything", questions)
    timed("indexing", lambda: index_course(site, course.id))
    with site.database.write() as session:
        if not site.database.is_sqlite:
            session.execute(text("ANALYZE"))
    client = client_of(app, enrol(site, course))
    for count in (2, 5, 12, 30):
        time_page(f"asking in {count} words", client, course.id, f"practice/ask?q={some(count)}")


def main():
    for name, site in on_each_database():
        app = create_app(site)
        print(f"{name}: {STUDENTS} students, {QUESTIONS} questions, {PAST_ANSWERS} answers")
        knowledge(site, app)
        print(f"{name}: {SEARCHED} questions")
        asking(site, app)


if __name__ == "__main__":
    main()
