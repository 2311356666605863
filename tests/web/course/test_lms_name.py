import pytest

from courselight.roles import Role
from tests.support.clients import client_of, text_of
from tests.support.factories import enrol, make_course, make_deployment
from tests.support.site import sqlite_only


@sqlite_only
@pytest.mark.parametrize(
    ("product", "name"), [("moodle", "Moodle"), ("canvas", "Canvas"), ("other", "The LMS")]
)
def test_a_courses_pages_name_its_lms_and_leave_peoples_words_alone(app, site, product, name):
    course = make_course(site, make_deployment(site, product=product), title="Using the LMS")
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))

    page = text_of(teacher.get(f"/courses/{course.id}/settings/"))

    assert f"{name} does not send Courselight its class list" in page
    assert "Using the LMS" in teacher.get(f"/courses/{course.id}/settings/").text
