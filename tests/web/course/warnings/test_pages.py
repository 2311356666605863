from datetime import timedelta

import pytest
from sqlalchemy import event, update

from courselight.roles import Role
from courselight.services import paging
from courselight.services.warning_models.serving import ServingFacts
from courselight.services.warnings import status
from courselight.services.warnings.actions import record_contact
from courselight.store.tables.courses import Membership
from courselight.store.tables.warnings import Prediction
from tests.support.browser import give_session
from tests.support.clients import client_of, page_of, session_token, text_of
from tests.support.factories import enrol, make_course, viewer_of
from tests.support.jobs import run_due_jobs
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.site import sqlite_only
from tests.support.warnings import (
    QUIET,
    START,
    analysed_course,
    connected_course,
    predictions,
    press,
    rank,
    write_class,
)


@pytest.fixture
def visit(app, site):
    def visit(course, path="", role=Role.INSTRUCTOR, **membership):
        client = client_of(app, enrol(site, course, role, **membership))
        return client.get(f"/courses/{course.id}/students{path}")

    return visit


def id_of(site, course, lms_id):
    return predictions(site, course, lms_id)[0].person_id


def names(response):
    return [link.text for link in page_of(response).select(".student-link")]


def test_the_list_gives_a_band_reasons_a_chart_and_the_data_date(course, visit):
    response = visit(course)
    (row,) = page_of(response).select(".student-row")
    for words in ("Fictional 0", "Contact first", "No activity for 31 days", "1 of 1 assessment"):
        assert words in row.text
    weeks = [[cell.text for cell in week.select("th, td")] for week in row.select("tbody tr")]
    assert weeks[:2] == [["Week 1", "35", "35"], ["Week 2", "0", "35"]]
    assert weeks[-1] == ["Week 6 so far", "0", "15"]
    text = text_of(response)
    assert "On your list 1 of 12" in text
    assert "Data up to Mar 11, 2026" in text
    assert "general model" in text
    assert "%" not in text
    assert "data stops" not in text


def test_every_student_has_a_page(site, course, visit):
    quiet, steady = (text_of(visit(course, f"/{id_of(site, course, who)}")) for who in (QUIET, "1"))
    assert "No activity for 31 days" in quiet
    assert "Active weeks 1 of 6" in quiet
    assert "essay Feb 22, 2026 Nothing" in quiet
    assert "essay Feb 22, 2026 Feb 21, 2026 This comes" in steady
    assert "Not flagged" in steady
    assert "Clicks in week 5 35 Class median 35" in steady


@sqlite_only
def test_someone_who_joined_after_the_analysis_has_too_little_data(site, course, visit):
    assert "Too little data" in text_of(visit(course, f"/{enrol(site, course).person_id}"))


@sqlite_only
def test_weeks_before_a_late_enrolment_are_not_shown_as_idle(site, course, visit):
    late = enrol(site, course, enrolled_at=START + timedelta(weeks=4))
    text = text_of(visit(course, f"/{late.person_id}"))
    assert "Week 4 No data 35 Week 5 0 35" in text
    assert "Active weeks 0 of 2" in text


@sqlite_only
@pytest.mark.parametrize(("name", "shown"), [("", "Student 0"), ("<b>%s {}", "<b>%s 0")])
def test_a_name_may_be_missing_or_look_like_markup(site, folder, visit, name, shown):
    course = analysed_course(site, write_class(folder, name=name))
    assert names(visit(course)) == [shown]
    assert page_of(visit(course, f"/{id_of(site, course, QUIET)}")).h1.text == shown


@sqlite_only
def test_the_class_is_searched_without_regard_to_case_or_accents(app, site, course):
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))

    def search(words):
        reply = press(teacher, f"/courses/{course.id}/students/all", "Find", search=words)
        assert "NUNEZ" not in reply.request.url
        return reply

    enrol(site, course, name="Bo Núñez")
    assert names(search("NUNEZ bo")) == ["Bo Núñez"]
    assert "No student has that name" in text_of(search("%"))


@sqlite_only
def test_pages_of_the_class_miss_nobody(course, visit, monkeypatch):
    monkeypatch.setattr(paging, "STUDENTS_A_PAGE", 5)
    pages = [names(visit(course, f"/all?page={number}")) for number in ("x", 2, 99)]
    assert [len(page) for page in pages] == [5, 5, 2]
    assert len({name for page in pages for name in page}) == 12


def test_an_assistant_sees_only_their_own_groups(site, course, visit):
    with site.database.write() as session:
        ours = update(Membership).filter_by(person_id=id_of(site, course, "1"))
        session.execute(ours.values(groups=["a"]))
    assistant = {"role": Role.ASSISTANT, "groups": ["a"], "limited_to_groups": True}
    assert "Nobody stands out" in text_of(visit(course, **assistant))
    assert names(visit(course, "/all", **assistant)) == ["Fictional 1"]
    assert visit(course, f"/{id_of(site, course, QUIET)}", **assistant).status_code == 404


@sqlite_only
def test_an_assistant_whose_groups_are_unknown_is_told_why_nobody_shows(course, visit):
    assert "Your groups are not known yet" in text_of(visit(course, role=Role.ASSISTANT))
    assert names(visit(course, "/all", Role.ASSISTANT)) == []


@sqlite_only
def test_students_and_other_courses_staff_are_kept_out(site, course, visit):
    quiet = f"/{id_of(site, course, QUIET)}"
    assert {visit(course, path, Role.STUDENT).status_code for path in ("", "/all", quiet)} == {403}
    assert visit(make_course(site), quiet).status_code == 404
    assert visit(make_course(site, features_off=["warnings"])).status_code == 403


@sqlite_only
def test_each_step_before_the_first_list_is_explained(site, folder, visit):
    bare = make_course(site)
    assert "No activity data is connected" in text_of(visit(bare))
    assert page_of(visit(bare)).select_one(".empty-state a")["href"].endswith("/data")
    assert not page_of(visit(bare, role=Role.ASSISTANT, groups=[])).select(".empty-state a")
    course = connected_course(site, write_class(folder))
    assert "Reading the course for the first time" in text_of(visit(course))
    run_due_jobs(site, only=["sync_course"])
    assert "Working out the first list" in text_of(visit(course))


@sqlite_only
def test_a_course_is_not_judged_before_or_just_after_its_start(site, folder, visit, clock):
    clock.now = START - timedelta(days=3)
    course = connected_course(site, write_class(folder, days=2, work=False))
    assert "It starts on Feb 2, 2026" in text_of(visit(course))
    clock.advance(days=5)
    run_due_jobs(site)
    assert "Too little data to judge yet" in text_of(visit(course))


@sqlite_only
def test_a_first_sync_that_fails_says_so(site, folder, visit):
    (write_class(folder, work=False) / "events.parquet").write_text("damaged")
    course = connected_course(site, folder)
    run_due_jobs(site, tolerate_failures=True)
    text = text_of(visit(course))
    assert "the latest update failed" in text
    assert "No activity has arrived" in text


@sqlite_only
def test_work_alone_gives_a_list_without_charts(site, folder, visit):
    (write_class(folder) / "events.parquet").unlink()
    course = analysed_course(site, folder)
    response = visit(course)
    assert names(response) == ["Fictional 0"]
    assert not page_of(response).select(".chart")
    assert "No clicks are known" in text_of(visit(course, f"/{id_of(site, course, QUIET)}"))


@sqlite_only
def test_stale_data_is_called_stale(course, visit, clock):
    clock.advance(weeks=2)
    text = text_of(visit(course))
    assert "The data stops on Mar 11, 2026" in text
    assert "No activity for 31 days" in text


@sqlite_only
def test_a_larger_class_and_list_take_no_more_queries(site, course, visit, tmp_path):
    larger = analysed_course(site, write_class(tmp_path / "larger", students=60))
    with site.database.write() as session:
        session.execute(update(Prediction).filter_by(course_id=larger.id).values(band="high"))
    statements = []
    event.listen(site.database.engine, "before_cursor_execute", lambda *call: statements.append(1))

    def queries(course, path):
        path = path.format(id_of(site, course, QUIET))
        statements.clear()
        assert visit(course, path).status_code == 200
        return len(statements)

    for each in (course, larger):
        teacher = viewer_of(site, enrol(site, each, Role.INSTRUCTOR))
        for prediction in predictions(site, each):
            record_contact(site, teacher, prediction.person_id, 0)
    for path in ("", "/all", "/contacted", "/export.csv", "/{}", "/{}/message"):
        assert queries(larger, path) == queries(course, path)


@sqlite_only
def test_the_pages_fit_a_small_phone(site, folder, page, tool_url):
    course = analysed_course(site, write_class(folder, name="Fictional" * 8 + "{}"))
    give_session(page, tool_url, session_token(site, enrol(site, course, Role.INSTRUCTOR)))
    page.set_viewport_size({"width": 320, "height": 600})
    quiet = f"/{id_of(site, course, QUIET)}"
    for path in ("", "/all", "/preferences", quiet, f"{quiet}/message", f"{quiet}/set-aside"):
        assert page.goto(f"{tool_url}/courses/{course.id}/students{path}").ok
        assert page.evaluate("document.documentElement.scrollWidth") == 320


@sqlite_only
@pytest.mark.parametrize(
    ("kind", "calibrated", "words"),
    [("adapted", True, "checked against 4 finished courses"), ("rule", False, "a simple rule")],
)
def test_the_page_names_what_serves_and_gives_percentages_only_when_calibrated(
    site, course, visit, monkeypatch, kind, calibrated, words
):
    monkeypatch.setattr(status, "serving_facts", lambda *_: ServingFacts(kind, calibrated, 4))
    rank(site, course, 6, QUIET)
    for path in ("", f"/{id_of(site, course, QUIET)}"):
        text = text_of(visit(course, path))
        assert words in text
        assert ("90% chance of not passing" in text) == calibrated


@sqlite_only
def test_each_reason_has_a_step_and_practice_is_evidence(site, course, quiet, visit):
    fill_unshuffled(site, course, 3)
    answer_rightly(site, quiet, 2)
    response = visit(course, f"/{quiet.person_id}")
    findings = [" ".join(each.text.split()) for each in page_of(response).select(".findings li")]
    assert any("1 of 1 assessment missing To suggest: Hand in" in each for each in findings)
    assert sum("To suggest: Practise “Cells”" in each for each in findings) == 1
    assert all("To suggest: " in each for each in findings)
    assert "Cells 2 of 3 2 of 2" in text_of(response)
