from datetime import UTC, date, datetime
from io import BytesIO

import polars as pl
import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select

from courselight.adapters.activity_upload import LARGEST_FILE
from courselight.roles import Role
from courselight.services.sync.freshness import freshness
from courselight.store.records import load_records
from courselight.store.tables.activity import Source
from courselight.store.tables.uploads import UploadChunk
from tests.support.browser import give_session
from tests.support.clients import client_of, page_of, session_token, text_of
from tests.support.factories import enrol, make_course
from tests.support.jobs import run_due_jobs
from tests.support.site import sqlite_only

HEADER = (
    "Time,User full name,Affected user,Event context,Component,Event name,Description,Origin,"
    "IP address\n"
)
JOBS = ["read_activity_upload", "remove_uploaded"]


def log_row(time, user=7, name="Ada Quill", origin="web"):
    return (
        f'"{time}",{name},-,Page: Cells,Page,Course module viewed,'
        f"The user with id '{user}' viewed the 'page' activity with course module id '31'.,"
        f"{origin},192.0.2.7\n"
    )


LOG = (
    HEADER
    + log_row("25/03/26, 23:30:10") * 2
    + log_row("16/03/26, 09:00:00", 8, "Bo Reed")
    + log_row("16/03/26, 09:00:00", origin="cli")
)


@pytest.fixture
def course(site, clock):
    clock.now = datetime(2026, 6, 1, tzinfo=UTC)
    course = make_course(site, starts_at=datetime(2026, 2, 2, tzinfo=UTC))
    enrol(site, course, lms_id="7", name="Ada Quill")
    return course


@pytest.fixture
def teacher(app, site, course):
    return client_of(app, enrol(site, course, Role.INSTRUCTOR))


@pytest.fixture
def url(course):
    return f"/courses/{course.id}/data"


@pytest.fixture
def post(site, teacher, url):
    """Sends a form, lets the worker run, and gives the page as it is then."""

    def post(action, **fields):
        assert teacher.post(action, data=fields).status_code == 303
        run_due_jobs(site, only=JOBS)
        return teacher.get(url)

    return post


@pytest.fixture
def upload(post, url):
    return lambda text, zone="UTC", name="logs.csv": post(
        f"{url}/uploads", file=(BytesIO(text.encode()), name), timezone=zone
    )


def by_day(site, course):
    with site.database.read() as session:
        activity = load_records(session, [course.id]).activity
    return dict(activity.group_by("day").agg(pl.sum("count")).rows())


def rows_in(site, table):
    with site.database.read() as session:
        return session.scalar(select(func.count()).select_from(table))


def question_form(page):
    return page_of(page).select_one("form[action$='/answer']")


def test_a_log_is_stored_once_however_often_it_is_uploaded(site, course, upload):
    upload(LOG)
    text = text_of(upload(LOG, name="again.csv"))
    assert by_day(site, course) == {date(2026, 3, 25): 2}
    assert "Used 3 of 4 rows, by 2 people, from Mar 16, 2026 to Mar 25, 2026" in text
    assert "1 row left out" in text
    assert "1 more person appears in the data but is on no class list" in text
    assert rows_in(site, UploadChunk) == 0


@sqlite_only
def test_times_are_read_in_the_zone_of_whoever_downloaded_the_file(site, course, upload):
    page = upload(LOG, "America/New_York")
    assert by_day(site, course) == {date(2026, 3, 26): 2}
    assert page_of(page).select_one("#timezone [selected]").text == "America/New_York"


def test_the_same_log_from_another_zone_is_asked_about_and_counts_once(site, course, upload, post):
    def log(hour):
        return HEADER + "".join(log_row(f"{day}/03/26, {hour}:30:00") for day in range(13, 25))

    upload(log(15))
    assert question_form(upload(log(15))) is None
    page = upload(log(11))
    assert "but 4 h apart" in text_of(page)
    assert question_form(post(question_form(page)["action"], timezone="America/New_York")) is None
    assert sum(by_day(site, course).values()) == 12


@sqlite_only
def test_unsettled_dates_are_asked_about_and_the_reading_resumes(
    site, course, teacher, upload, post
):
    form = question_form(upload(HEADER + log_row("03/04/2026 10:00")))
    assert "3 April 2026" in form.text
    assert rows_in(site, Source) == 0
    assert teacher.post(form["action"], data={"date_order": "soon"}).status_code == 400
    assert question_form(post(form["action"], date_order="dmy")) is None
    assert by_day(site, course) == {date(2026, 4, 3): 1}


@sqlite_only
def test_unknown_headers_are_mapped_by_hand(site, course, upload, post):
    form = question_form(upload("Wer,Wann,Wie oft\n7,2026-03-25 10:00,4\n"))
    chosen = {"column.learner": "Wer", "column.time": "Wann", "column.views": "Wie oft"}
    assert chosen.keys() <= {menu["name"] for menu in form.select("select")}
    assert "Uploaded Canvas activity reports" in text_of(post(form["action"], **chosen))
    assert by_day(site, course) == {date(2026, 3, 25): 4}


@sqlite_only
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LOG + log_row("soon"), "logs.csv, row 6"),
        (HEADER, "logs.csv has no rows"),
        ("", "logs.csv"),
        (HEADER + log_row("16/03/26, 09:00:00", origin="cli"), "holds no click"),
    ],
    ids=["bad time", "only a header", "empty", "nothing of use"],
)
def test_a_bad_file_gets_its_message_and_stores_nothing(site, upload, text, message):
    assert message in page_of(upload(text)).select_one(".alert.danger").text
    assert (rows_in(site, Source), rows_in(site, UploadChunk)) == (0, 0)


@sqlite_only
def test_a_file_past_the_limit_is_refused_unread(teacher, url):
    too_long = {"CONTENT_LENGTH": str(2 * LARGEST_FILE)}
    sent = {"file": (BytesIO(b"x"), "logs.csv"), "timezone": "UTC"}
    reply = teacher.post(f"{url}/uploads", data=sent, environ_overrides=too_long)
    assert reply.status_code == 413
    assert "larger than 512 MB" in page_of(reply).select_one(".alert.danger").text


@sqlite_only
def test_a_form_without_a_file_or_a_zone_says_so(teacher, url):
    assert "Choose a file" in text_of(teacher.post(f"{url}/uploads", data={"timezone": "UTC"}))
    assert "Choose the time zone" in text_of(teacher.post(f"{url}/uploads"))


def test_removing_the_source_takes_its_clicks_and_reports(site, course, teacher, upload, post, url):
    upload(LOG)
    assert teacher.post(f"{url}/remove", data={"kind": "bundle"}).status_code == 404
    assert "logs.csv" not in text_of(post(f"{url}/remove", kind="moodle_logs"))
    assert (by_day(site, course), rows_in(site, Source)) == ({}, 0)


@sqlite_only
def test_another_course_cannot_answer_or_cancel(app, site, course, upload):
    action = question_form(upload(HEADER + log_row("03/04/2026 10:00")))["action"]
    other = make_course(site)
    client = client_of(app, enrol(site, other, Role.INSTRUCTOR))
    action = action.replace(f"/courses/{course.id}/", f"/courses/{other.id}/")
    assert client.post(action, data={"date_order": "dmy"}).status_code == 404
    assert client.post(action.replace("answer", "discard")).status_code == 404


@sqlite_only
def test_the_page_follows_the_job_by_itself(site, course, page, tool_url, url, tmp_path):
    give_session(page, tool_url, session_token(site, enrol(site, course, Role.INSTRUCTOR)))
    page.goto(tool_url + url)
    huge = tmp_path / "huge.csv"
    with huge.open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    field = page.get_by_label("File", exact=True)
    field.set_input_files(huge)
    assert "larger than 512 MB" in field.evaluate("input => input.validationMessage")

    field.set_input_files({"name": "logs.csv", "mimeType": "text/csv", "buffer": LOG.encode()})
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#announcer")).to_contain_text("Waiting for its turn")
    page.get_by_role("button", name="Cancel this upload").focus()
    run_due_jobs(site, only=JOBS)
    expect(page.get_by_text("Used 3 of 4 rows")).to_be_visible()
    expect(page.get_by_role("heading", name="Uploaded Moodle logs")).to_be_visible()
    expect(page.locator("#uploads")).to_be_focused()
    expect(page.locator("#announcer")).to_contain_text("The work has ended")


@sqlite_only
@pytest.mark.parametrize(("day", "whole"), [(20, False), (28, True)])
def test_a_log_of_one_group_does_not_make_the_other_groups_look_idle(
    site, course, post, url, day, whole
):
    for user in range(20, 25):
        enrol(site, course, lms_id=str(user), last_access_at=datetime(2026, 3, day, tzinfo=UTC))
    enrol(site, course, lms_id="8")
    log = LOG.replace("Page: Cells", "Page: Tissues", 1)
    page = post(f"{url}/uploads", file=(BytesIO(log.encode()), "logs.csv"), timezone="UTC")
    assert ("lacks 5 people who were in the course" in text_of(page)) is not whole
    with site.database.read() as session:
        assert bool(freshness(session, course).activity_until) is whole
