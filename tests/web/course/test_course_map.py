from datetime import timedelta

from flask import url_for
from sqlalchemy import update

from courselight.roles import Role
from courselight.store.tables.courses import Course, Membership
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course
from tests.support.jobs import run_due_jobs
from tests.support.knowledge import SimulatedTerms, refresh_maps
from tests.support.site import sqlite_only
from tests.support.warnings import connected_course, write_class

pytestmark = sqlite_only


def address(app, course, page="show", **query):
    with app.test_request_context():
        return url_for(f"course_map.{page}", course_id=course.id, **query)


def test_with_history_every_drawing_has_its_table_and_statistics_stay_folded(app, site, tmp_path):
    terms = SimulatedTerms(site, tmp_path / "bundle", students=100, weeks=10, weeks_in=9)
    terms.add("statistics-past-1")
    course = terms.add("statistics")
    refresh_maps(site)
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))

    page = page_of(teacher.get(address(app, course)))

    figures = page.select("figure")
    assert len(figures) == 4
    assert all(figure.svg and figure.select("details tbody tr") for figure in figures)
    assert "RMSEA" in page.select_one("details.method").extract().get_text()
    assert "RMSEA" not in page.get_text()
    flagged = teacher.get(page.find("a", string="See who")["href"])
    assert "paper's rule" in text_of(flagged)
    assert teacher.get(page_of(flagged).select_one("tbody a")["href"]).status_code == 200
    concept = teacher.get(page.select_one(".concept a")["href"])
    assert "Most who passed had opened it by week 1." in text_of(concept)


def test_a_first_visit_starts_the_work_and_a_first_term_is_told_plainly(app, site, tmp_path):
    course = connected_course(site, write_class(tmp_path / "bundle"))
    run_due_jobs(site, only=["sync_course"])
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))

    assert "being worked out" in text_of(teacher.get(address(app, course)))
    assert run_due_jobs(site, only=["map_course"]) == ["map_course"]
    text = text_of(teacher.get(address(app, course)))
    assert "No course has finished on this site yet." in text
    assert "Active days of a typical student" in text


def test_an_instructor_builds_a_graph_whose_names_stay_text(app, site):
    course = make_course(site)
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))

    def add(title):
        form = {"title": title, "concept_class": "difficulty"}
        added = teacher.post(address(app, course, "add_concept"), data=form, follow_redirects=True)
        return added.request.args["key"]

    def link(key, relation, other, **more):
        form = {"relation": relation, "other": other, **more}
        return teacher.post(address(app, course, "change_link", key=key), data=form)

    first, _second, third = map(add, ["<b>A</b> 100%", "B", "C"])
    assert link(third, "-isPrerequisiteTo", first).status_code == 303
    refused = link(third, "isPrerequisiteTo", first)
    page = page_of(teacher.get(address(app, course)))

    assert refused.status_code == 400
    assert "C → <b>A</b> 100% → C" in text_of(refused)
    assert link(third, "resembles", first).status_code == 400
    assert page.b is None
    assert "Builds on: <b>A</b> 100%" in page.select(".concept")[2].get_text()
    assert len(page.select(".beside")) == 3

    link(first, "isPrerequisiteTo", third, remove="yes")
    assert not page_of(teacher.get(address(app, course))).select(".beside")


def test_assistants_only_look_and_students_stay_out(app, site):
    course = make_course(site)
    assistant = client_of(app, enrol(site, course, Role.ASSISTANT))
    student = client_of(app, enrol(site, course))

    assert page_of(assistant.get(address(app, course))).select("main form") == []
    assert assistant.post(address(app, course, "add_concept")).status_code == 403
    for page in ("show", "flagged", "concept"):
        assert student.get(address(app, course, page)).status_code == 403


def test_courses_without_dates_students_or_a_first_week_still_have_a_map(app, site, tmp_path):
    terms = SimulatedTerms(site, tmp_path / "bundle", students=30, weeks=4, weeks_in=2)
    terms.add("statistics-past-1")
    undated, unbegun, empty = (terms.add("statistics") for _ in range(3))
    run_due_jobs(site, only=["sync_course"])
    with site.database.write() as session:
        session.execute(
            update(Course).filter_by(id=undated.id).values(starts_at=None, ends_at=None)
        )
        later = {"starts_at": site.now() + timedelta(7), "ends_at": site.now() + timedelta(70)}
        session.execute(update(Course).filter_by(id=unbegun.id).values(later))
        session.execute(update(Membership).filter_by(course_id=empty.id).values(excluded=True))
    refresh_maps(site)

    for course in (undated, unbegun, empty):
        teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))
        assert "The path of students who passed" in text_of(teacher.get(address(app, course)))
