from datetime import timedelta

import pytest

from courselight.roles import Role
from tests.support.clients import client_of
from tests.support.factories import enrol
from tests.support.warnings import QUIET, START, analysed_course, member, write_class


@pytest.fixture(autouse=True)
def _in_the_sixth_week(clock):
    clock.now = START + timedelta(days=38)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "bundle"


@pytest.fixture
def course(site, folder):
    return analysed_course(site, write_class(folder))


@pytest.fixture
def teacher(site, course):
    return enrol(site, course, Role.INSTRUCTOR, name="Fictional Teacher")


@pytest.fixture
def staff(app, teacher):
    return client_of(app, teacher)


@pytest.fixture
def quiet(site, course):
    return member(site, course, QUIET)


@pytest.fixture
def the_list(course):
    return f"/courses/{course.id}/students"
