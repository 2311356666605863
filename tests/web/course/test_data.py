from datetime import UTC, datetime

import pytest
from jinja2 import ChoiceLoader, DictLoader

from courselight.roles import Role
from courselight.services.sources import connect_source
from tests.support.bundles import write_bundle
from tests.support.clients import client_of, text_of
from tests.support.factories import enrol, make_course
from tests.support.jobs import run_due_jobs, stored_jobs
from tests.support.site import sqlite_only


@pytest.fixture
def course(site, clock):
    clock.now = datetime(2026, 4, 1, tzinfo=UTC)
    return make_course(site, starts_at=datetime(2026, 2, 2, tzinfo=UTC))


@pytest.fixture
def teacher(app, site, course):
    return client_of(app, enrol(site, course, Role.INSTRUCTOR))


@pytest.fixture
def url(course):
    return f"/courses/{course.id}/data"


def sync_bundle(site, course, folder, **tables):
    connect_source(
        site, course.id, "bundle", {"folder": write_bundle(folder, **tables), "course": "BIO"}
    )
    run_due_jobs(site, only=["sync_course"], tolerate_failures=True)


@sqlite_only
def test_without_a_source_it_says_what_each_kind_of_data_would_add(teacher, url):
    text = text_of(teacher.get(url))
    assert "No source is connected" in text
    assert "Clicks Unknown With them, a student who goes quiet is noticed" in text
    assert "Refresh now" not in text


def test_it_says_what_a_source_gave_dropped_and_lacks(site, course, teacher, url, tmp_path):
    sync_bundle(site, course, tmp_path / "bundle", items=None)
    text = text_of(teacher.get(url))
    assert "Class list 2 students" in text
    assert "9 clicks by students, up to Mar 30, 2026" in text
    assert "Last read just now." in text
    assert "Deadlines 2 assignments and quizzes" in text
    assert "1 row left out Not enrolled: 1" in text
    assert "The bundle has no items table." in text


@sqlite_only
def test_a_failure_shows_beside_the_last_good_data(site, course, teacher, url, tmp_path):
    sync_bundle(site, course, tmp_path / "bundle")
    sync_bundle(site, course, tmp_path / "bundle", events="course,learner\nBIO,8\n")
    text = text_of(teacher.get(url))
    assert 'has no column "time"' in text
    assert "What was read before is still here." in text
    assert "9 clicks by students" in text


@sqlite_only
def test_refreshing_twice_queues_one_sync_that_the_page_follows(
    site, course, teacher, url, tmp_path
):
    sync_bundle(site, course, tmp_path / "bundle")
    for _press in range(2):
        page = teacher.post(f"{url}/refresh", follow_redirects=True)
    assert "Fetching what is new" in text_of(page)
    assert len(stored_jobs(site, kind="sync_course", state="waiting")) == 1
    run_due_jobs(site, only=["sync_course"])
    assert "Fetching what is new" not in text_of(teacher.get(url))


@sqlite_only
def test_kinds_of_source_add_their_own_controls(app, site, course, teacher, url, tmp_path):
    own = {
        "sources/bundle.html": "Controls of {{ source.label }}",
        "sources/offers/carrier_pigeon.html": "Send a pigeon",
    }
    app.jinja_env.loader = ChoiceLoader([DictLoader(own), app.jinja_env.loader])
    sync_bundle(site, course, tmp_path / "bundle")
    text = text_of(teacher.get(url))
    assert text.index("Controls of Data bundle") < text.index("Get more data")
    assert text.index("Get more data") < text.index("Send a pigeon")


@sqlite_only
@pytest.mark.parametrize("role", [Role.STUDENT, Role.ASSISTANT])
def test_only_instructors_open_it(app, site, course, url, role):
    client = client_of(app, enrol(site, course, role))
    assert client.get(url).status_code == 403
    assert client.post(f"{url}/refresh").status_code == 403
