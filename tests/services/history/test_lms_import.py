import pytest
from sqlalchemy import delete

from courselight.adapters.moodle.web_services.needs import Function
from courselight.services.history import catalogue
from courselight.services.history.finished import finished_course_ids
from courselight.services.sync.course import sync_course
from courselight.services.warning_models.loading import history_records
from courselight.store.records import load_records
from courselight.store.tables.courses import Course
from tests.support import moodle
from tests.support.canvas import canvas  # noqa: F401
from tests.support.jobs import run_due_jobs
from tests.support.site import sqlite_only


@sqlite_only
def test_a_concluded_canvas_course_becomes_history(site, canvas):  # noqa: F811
    canvas.term["end_at"] = canvas.ago(days=1)
    canvas.course["workflow_state"] = "completed"
    canvas.enrol("15", state="completed", grades={"current_score": 71.5})
    canvas.click("15", canvas.ago(weeks=3))
    canvas.install(admin_token=True)
    with site.database.write() as session:
        session.execute(delete(Course))  # it never ran with Courselight

    catalogue.list_ended_courses(site, canvas.deployment.id)
    assert catalogue.choose_courses(site, canvas.deployment.id, None, 50) == 1
    run_due_jobs(site, only=["import_past_course"])

    with site.database.read() as session:
        history = load_records(session, finished_course_ids(session, canvas.deployment.platform_id))
    outcomes = dict(history.enrolments["outcome"].value_counts().rows())
    assert outcomes == {"pass": 1, "fail": 3, "withdrawn": 1}
    passed = history.enrolments.filter(outcome="pass")
    assert history.activity.join(passed, "learner", "semi")["count"].sum() == 1
    assert history.submissions.height


@sqlite_only
@pytest.mark.parametrize(("first_kept", "known"), [(-400, True), (5, False)])
def test_clicks_from_a_log_that_was_purged_in_mid_term_teach_nothing(
    site, serve, clock, first_kept, known
):
    lms, clock.now = moodle.served(serve), moodle.NOW
    lms.functions.add(Function.LOG)
    lms.log = [row for row in lms.log if row["timecreated"] >= moodle.day(first_kept)]
    course = moodle.connected_course(site, lms, ends_at=moodle.NOW)
    sync_course(site, course.id)
    with site.database.read() as session:
        assert load_records(session, [course.id]).activity.height
        history = history_records(session, [course.id])
    assert history.submissions.height
    assert bool(history.activity.height) is known
