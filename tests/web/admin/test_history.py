import shutil
from datetime import UTC, datetime, timedelta
from io import BytesIO
from pathlib import Path

import pytest
from sqlalchemy import select

from courselight.adapters.interface import Adapter, Roster
from courselight.errors import LastingError
from courselight.records.catalogue import CatalogueCourse
from courselight.records.members import Member
from courselight.roles import Role
from courselight.services import lms
from courselight.services.history.finished import finished_course_ids
from courselight.services.history.own_courses import queue_ended_courses
from courselight.services.history.removal import remove_from_history
from courselight.services.lms import FinalResult
from courselight.services.sources import SourceKind, known_kinds
from courselight.store.tables.courses import Course, Membership, Person
from tests.support.bundles import write_bundle
from tests.support.clients import admin_client, page_of, text_of
from tests.support.factories import enrol, make_course, make_deployment
from tests.support.jobs import run_due_jobs, stored_jobs
from tests.support.site import sqlite_only

URL = "/admin/past-terms/"
START, END = datetime(2026, 2, 2, tzinfo=UTC), datetime(2026, 5, 29, tzinfo=UTC)
JOBS = [
    "list_ended_courses",
    "import_past_course",
    "import_uploaded_bundle",
    "remove_past_course",
    "delete_closed_course",
]


class School(Adapter):
    """An LMS in which every course has the same four students."""

    def __init__(self):
        self.refusal = None
        self.results = [
            FinalResult("ada", 81.0, True),
            FinalResult("bo", 49.999, False),
            FinalResult("cy", None, False),
        ]

    def has_site_access(self, session, deployment_id):
        return True

    def catalogue(self, site, deployment_id):
        dates = {"starts_at": START, "ends_at": END}
        return [
            CatalogueCourse(lms_id="1", context_id="one", title="Biology", **dates),
            CatalogueCourse(lms_id="2", title="Art", category="Humanities", **dates),
            CatalogueCourse(
                lms_id="3", title="Running", starts_at=START, ends_at=site.now() + timedelta(days=1)
            ),
            CatalogueCourse(lms_id="4", title="Sandbox"),
        ]

    def final_results(self, site, course):
        return self.results

    def roster(self):
        if self.refusal:
            raise LastingError(self.refusal)
        staying = (Member(lms_id=name, role=Role.STUDENT) for name in ("ada", "bo", "cy"))
        return Roster([*staying, Member(lms_id="di", role=Role.STUDENT, left_at=START)])


@pytest.fixture
def deployment(site, clock):
    clock.now = END + timedelta(days=7)
    return make_deployment(site)


@pytest.fixture
def school(monkeypatch):
    school = School()
    monkeypatch.setattr(lms, "_accounts", lambda: [school])
    kind = SourceKind(label="School", open=lambda *_: school, applies=lambda *_: True)
    monkeypatch.setitem(known_kinds(), "school", kind)
    return school


@pytest.fixture
def admin(app, deployment):
    return admin_client(app)


@pytest.fixture
def post(site, admin):
    """Sends a form, lets the worker run, and gives the text of the page that it led to."""

    def post(path, **fields):
        reply = admin.post(URL + path, data=fields)
        assert reply.status_code == 303, text_of(reply)
        run_due_jobs(site, only=JOBS, tolerate_failures=True)
        return text_of(admin.get(reply.location))

    return post


@pytest.fixture
def choose(post, deployment, school):
    post(f"lms/{deployment.id}/list")
    return lambda **fields: post(f"lms/{deployment.id}", **{"basis": "grade", "mark": 50} | fields)


def outcomes(site):
    with site.database.read() as session:
        return dict(
            session.execute(select(Person.lms_id, Membership.outcome).join(Membership)).all()
        )


def finished(site, deployment):
    with site.database.read() as session:
        return finished_course_ids(session, deployment.platform_id)


def contexts(site):
    with site.database.read() as session:
        return set(session.scalars(select(Course.context_id)))


def test_only_ended_courses_are_offered_and_only_until_imported(admin, deployment, choose):
    def offered():
        page = admin.get(f"{URL}lms/{deployment.id}")
        assert "1 course is not offered" in text_of(page)
        return [box["value"] for box in page_of(page).select("[name=course]")]

    assert offered() == ["2", "1"]
    choose(everything="on", search="human")
    assert offered() == ["1"]


@sqlite_only
def test_a_course_that_ends_at_midnight_ran_until_the_day_before(admin, deployment, choose):
    ran = "Feb 2, 2026 to May 28, 2026"
    assert ran in text_of(admin.get(f"{URL}lms/{deployment.id}"))
    assert ran in choose(course=["1"])


def test_outcomes_come_from_the_pass_mark_which_can_be_changed(site, deployment, choose, post):
    assert "4 50% Final grade, pass mark 50" in choose(course=["1", "2"])
    assert contexts(site) == {"one", "past:2"}
    assert outcomes(site) == {"ada": "pass", "bo": "pass", "cy": "fail", "di": "withdrawn"}
    assert len(finished(site, deployment)) == 2
    assert stored_jobs(site, kind="analyse_course") == []
    assert "4 25% Final grade, pass mark 60" in post(
        "pass-mark", everything="on", basis="grade", mark=60
    )
    assert "4 25% Completion" in post("pass-mark", everything="on", basis="completion")


@sqlite_only
def test_completion_decides_where_there_are_no_grades(school, choose):
    school.results = [FinalResult("ada", None, True), FinalResult("bo", None, False)]
    assert "4 33% Completion" in choose(course="1")


@sqlite_only
def test_a_course_that_nobody_would_pass_is_not_learnt_from(site, deployment, choose):
    assert "Not used Nobody reaches the pass mark" in choose(course="1", mark=95)
    assert finished(site, deployment) == []


@sqlite_only
def test_a_course_that_cannot_be_read_says_why_and_can_be_read_again(
    site, deployment, school, choose, post
):
    school.refusal = "The token was revoked."
    assert "Not used The token was revoked." in choose(course="1")
    assert finished(site, deployment) == []
    school.refusal = None
    assert "Not used" not in post("again", everything="on")
    assert len(finished(site, deployment)) == 1


def test_removing_asks_first_and_spares_a_course_that_people_use(
    site, admin, deployment, choose, post
):
    own = make_course(site, deployment, context_id="hash", lms_id="2", starts_at=START, ends_at=END)
    enrol(site, own, lms_id="ada")
    choose(everything="on")
    asked = admin.post(URL + "remove", data={"everything": "on"})
    assert "Remove 2 past courses?" in text_of(asked)
    ids = [field["value"] for field in page_of(asked).select("[name=course]")]
    assert "No past terms yet" in post("remove", course=ids, confirmed="")
    assert (contexts(site), set(outcomes(site).values())) == ({"hash"}, {None})


def test_a_course_that_ran_here_becomes_history_once_unless_removed(
    site, clock, deployment, school
):
    own = make_course(site, deployment, starts_at=START, ends_at=END)

    def a_day_passes():
        queue_ended_courses(site)
        return run_due_jobs(site, only=JOBS)

    assert a_day_passes() == []
    clock.now = END + timedelta(days=29)
    assert (a_day_passes(), a_day_passes()) == (["import_past_course"], [])
    assert finished(site, deployment) == [own.id]
    remove_from_history(site, own.id)
    assert (a_day_passes(), finished(site, deployment)) == ([], [])


def test_a_zipped_bundle_is_imported_and_keeps_its_outcomes(deployment, post, tmp_path):
    zipped = shutil.make_archive(tmp_path / "spring", "zip", write_bundle(tmp_path / "bundle"))
    file = (BytesIO(Path(zipped).read_bytes()), "spring.zip")
    text = post("bundles", platform=deployment.platform_id, file=file)
    assert "Imported 2 courses." in text
    assert "Biology Feb 2, 2026 to May 28, 2026 3 33% A bundle" in text
    text = post("pass-mark", everything="on", basis="grade", mark=10)
    assert "Changed 0 courses. Courses from a bundle keep its outcomes." in text


@sqlite_only
def test_mistakes_get_their_message(admin, deployment, post):
    file = (BytesIO(b"course\n"), "courses.csv")
    assert "courses.csv is not a zip" in post("bundles", platform=deployment.platform_id, file=file)
    for fields, message in [
        ({"basis": "grade", "mark": 50}, "Tick at least one course"),
        ({"everything": "on", "basis": "grade"}, "Give a pass mark"),
        ({"everything": "on", "basis": "grade", "mark": "nan"}, "Pass mark:"),
    ]:
        assert message in text_of(admin.post(URL + "pass-mark", data=fields))
    assert admin.post(f"{URL}lms/{deployment.id}/list").status_code == 409
