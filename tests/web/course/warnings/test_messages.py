"""Writing to a student, through a Canvas on loopback."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from courselight.roles import Role
from courselight.store.tables.courses import Course
from tests.support.browser import give_session
from tests.support.canvas import FORBIDDEN, TEACHER, Canvas, everything_stored, with_a_class
from tests.support.clients import client_of, page_of, session_token, text_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.site import sqlite_only
from tests.support.warnings import change, form_of, press, submit


@pytest.fixture
def canvas(site, serve):
    canvas = with_a_class(Canvas(site, serve))
    canvas.install()
    canvas.connect()
    return canvas


@pytest.fixture
def author(app, canvas):
    return client_of(app, canvas.teacher)


@pytest.fixture
def draft(canvas):
    return f"/courses/{canvas.ours.id}/students/{canvas.launched('11').person_id}/message"


def deliver(site):
    run_due_jobs(site, tolerate_failures=True, only=["deliver_messages"])


def test_the_edited_draft_goes_once_however_often_send_is_pressed(app, site, canvas, author, draft):
    form = form_of(author, draft, "Send")
    clients = [client_of(app, canvas.teacher) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        for reply in pool.map(lambda one: submit(one, form, text="My own\r\nwords"), clients):
            assert "Your message is on its way" in text_of(reply)
    deliver(site)
    response = submit(author, form, text="My own\r\nwords")
    deliver(site)
    assert [(one["from"], one["recipients"], one["body"]) for one in canvas.conversations] == [
        (TEACHER, ["11"], "My own\nwords")
    ]
    assert text_of(response).count("Message sent") == 1
    assert "My own" not in everything_stored(site)


def test_a_page_that_missed_a_later_message_sends_nothing_until_asked_again(
    site, canvas, author, draft
):
    first_tab, second_tab = (form_of(author, draft, "Send") for _ in range(2))
    submit(author, first_tab)
    refused = submit(author, second_tab, text="Other words")
    deliver(site)
    assert "has been written to since" in text_of(refused)
    assert page_of(refused).textarea.text.strip() == "Other words"
    assert len(canvas.conversations) == 1
    seen = page_of(refused).select_one("[name=seen]")["value"]
    submit(author, second_tab, text="Other words", seen=seen)
    deliver(site)
    assert canvas.conversations[1]["body"] == "Other words"


@sqlite_only
def test_a_message_that_may_have_gone_is_left_to_its_author(
    app, site, clock, canvas, author, draft
):
    canvas.replies = {"/conversations": [("", 504)]}
    press(author, draft, "Send")
    for _ in range(3):
        deliver(site)
        clock.advance(minutes=10)
        queue_job(site, "deliver_messages", course_id=canvas.ours.id)
    assert sum(path.endswith("/conversations") for _, path, _ in canvas.calls) == 1
    assert "may or may not have gone" in text_of(client_of(app, canvas.teacher).get(draft))


@sqlite_only
def test_a_refused_message_comes_back_as_the_draft(site, canvas, author, draft):
    canvas.replies = {"/conversations": [FORBIDDEN]}
    press(author, draft, "Send", text="My own words")
    deliver(site)
    assert "The message was not sent" in text_of(author.get(draft))
    press(author, draft, "Send")
    deliver(site)
    assert [one["body"] for one in canvas.conversations] == ["My own words"]


@sqlite_only
def test_an_empty_or_overlong_message_is_refused_and_kept(site, canvas, author, draft):
    for text in (" ", "x" * 3501):
        response = press(author, draft, "Send", text=text, subject="Kept")
        assert (response.status_code, 'value="Kept"' in response.text) == (400, True)
    deliver(site)
    assert not canvas.conversations


@sqlite_only
def test_nothing_is_sent_for_someone_who_has_not_connected_or_in_a_replay(
    app, site, canvas, author, draft
):
    form = form_of(author, draft, "Send")
    colleague = client_of(app, canvas.launched("8", Role.INSTRUCTOR))
    assert "Canvas cannot send this" in text_of(submit(colleague, form))
    change(site, Course, {"id": canvas.ours.id}, replayed_at=site.now())
    assert "Canvas cannot send this" in text_of(submit(author, form))


@sqlite_only
def test_where_the_lms_cannot_send_the_draft_is_copied_and_the_contact_recorded(
    site, teacher, the_list, page, tool_url
):
    give_session(page, tool_url, session_token(site, teacher))
    page.context.grant_permissions(["clipboard-read"])
    page.goto(tool_url + the_list)
    page.get_by_role("link", name="Write").click()
    page.get_by_label("Subject").press("Enter")
    page.get_by_role("button", name="Copy message").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Hello Fictional 0,")
    assert "last recorded visit to the course was on February 8, 2026" in copied
    assert not page.get_by_role("button", name="Send").count()
    page.get_by_role("button", name="Mark as contacted").click()
    page.locator(".student-row").get_by_text("Contacted Mar 12, 2026").wait_for()
