from dataclasses import replace

import pytest

from courselight.errors import LastingError
from courselight.services.lms_accounts.moodle import account
from courselight.services.recommendations import administration, lms_reading
from courselight.services.recommendations.listings import series_from_title
from courselight.store.tables.recommendations import ListedEnrolment, Listing
from tests.support import moodle
from tests.support.canvas import canvas  # noqa: F401
from tests.support.factories import rows
from tests.support.recommendations import work
from tests.support.site import sqlite_only


def learners(site):
    return {one.learner for one in rows(site, ListedEnrolment)}


def test_moodle_gives_the_catalogue_and_its_students(site, serve):
    deployment_id = moodle.connected_course(site, moodle.served(serve)).deployment_id

    for _ in range(2):
        administration.use_lms(site, deployment_id)
        work(site)

    [listing] = rows(site, Listing)
    assert listing.url.endswith(f"/course/view.php?id={moodle.COURSE}")
    assert learners(site) >= {"5", "6", "7", "8"}
    assert administration.overview(site, deployment_id).contents.report


@sqlite_only
def test_a_long_catalogue_is_read_in_turns_past_courses_that_refuse(site, serve, monkeypatch):
    deployment_id = moodle.connected_course(site, moodle.served(serve)).deployment_id
    [real], students = account.catalogue(site, deployment_id), account.students
    locked = [replace(real, lms_id=f"0{n}", context_id=None) for n in range(2)]

    def refusing(self, site, deployment_id, lms_id):
        if lms_id != real.lms_id:
            raise LastingError("No access")
        return students(site, deployment_id, lms_id)

    monkeypatch.setattr(lms_reading, "COURSES_A_TURN", 1)
    monkeypatch.setattr(type(account), "catalogue", lambda *_: [*locked, real])
    monkeypatch.setattr(type(account), "students", refusing)
    administration.use_lms(site, deployment_id)
    work(site)

    assert "5" in learners(site)
    assert administration.overview(site, deployment_id).contents.catalogue.unread == 2


@sqlite_only
def test_a_canvas_course_is_not_taken_to_be_open_unasked(site, canvas):  # noqa: F811
    canvas.install(admin_token=True)

    administration.use_lms(site, canvas.deployment.id)
    work(site)

    contents = administration.overview(site, canvas.deployment.id).contents
    assert (contents.courses, contents.offered, contents.unsure) == (1, 0, 1)
    assert learners(site) == {"11", "12", "13", "14"}


@pytest.mark.parametrize(
    "title",
    [
        "Statistics 1 (2026)",
        "Statistics 1, Spring 2027",
        "2025/26 statistics 1",
        "Statistics 1 2026-S2",
    ],
)
def test_runs_are_known_by_their_title_without_the_term(title):
    assert series_from_title(title) == series_from_title("Statistics 1")
    assert series_from_title(title) != series_from_title("Statistics 2")
