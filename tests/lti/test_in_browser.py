"""Launching into a frame on another site, in browsers that block cookies more and more."""

import pytest
from flask import render_template_string, request
from playwright.sync_api import expect

from courselight.store.tables.courses import Course
from tests.support.browser import chromium
from tests.support.factories import rows
from tests.support.lms import student, teacher
from tests.support.questions import fill_topic
from tests.support.site import sqlite_only

pytestmark = [sqlite_only, pytest.mark.usefixtures("tool_url")]

COURSE_PAGE = """<!doctype html><title>LMS</title>
<form method="post" action="{{ login }}" target="tool">
{% for name, value in fields.items() %}
<input type="hidden" name="{{ name }}" value="{{ value }}">
{% endfor %}
</form><iframe name="tool" width="900" height="150"></iframe>
<script>
  const kept = {};
  addEventListener("message", ({ data, source, origin }) => {
    if (data.subject === "lti.frameResize") document.querySelector("iframe").height = data.height;
    if (!{{ replies | tojson }} || !data.key) return;
    kept[data.key] ??= data.value;
    const subject = data.subject + ".response";
    source.postMessage({ ...data, subject, value: kept[data.key] }, origin);
  });
  document.forms[0].submit();
</script>"""


@pytest.fixture
def open_course(lms):
    launches = []

    @lms.app.get("/course")
    def course_page():
        claims, storage = launches[int(request.args["launch"])]
        fields = lms.login_fields(claims) | ({"lti_storage_target": "_parent"} if storage else {})
        return render_template_string(
            COURSE_PAGE, login=lms.tool.login, fields=fields, replies=storage == "works"
        )

    def opening(page, claims, storage=None, site=lms.url):
        launches.append((claims, storage))
        page.goto(f"{site}/course?launch={len(launches) - 1}")
        return page.frame_locator("iframe")

    return opening


@pytest.fixture
def page_without_cookies(site):
    """As in Safari: the tool may keep no cookie in the LMS's frame, partitioned or not."""
    pattern = f"{site.settings.origin},http://localhost"
    blocked = {"exceptions": {"cookies": {pattern: {"setting": 2}}}}
    with chromium(content_settings=blocked) as context:
        yield context.pages[0]


def test_two_courses_in_two_tabs_with_third_party_cookies_blocked(page, open_course):
    first = open_course(page, teacher(course="one"))
    expect(first.get_by_role("heading", name="Set up this course")).to_be_visible()
    second = open_course(page.context.new_page(), student("t1", course="two"), storage="silent")
    expect(second.get_by_text("Course two")).to_be_visible()
    first.get_by_role("button", name="Save and start").click()
    expect(first.get_by_role("link", name="Settings", exact=True)).to_be_visible()
    expect(first.get_by_text("Course one")).to_be_visible()
    assert all(cookie.get("partitionKey") for cookie in page.context.cookies())
    expect(page.locator("iframe")).not_to_have_attribute("height", "150")


def test_platform_storage_keeps_a_session_with_no_cookie(site, page_without_cookies, open_course):
    page, addresses = page_without_cookies, []
    page.on("request", lambda sent: addresses.append(sent.url))
    tool = open_course(page, teacher(), storage="works")
    tool.get_by_role("button", name="Save and start").click()
    expect(tool.get_by_role("heading", name="Set up this course")).to_be_hidden()
    fill_topic(site, rows(site, Course)[0], 2)
    tool.get_by_role("link", name="Practice").click()
    expect(tool.get_by_role("heading", name="Practice", level=1)).to_be_focused()
    tool.get_by_role("button", name="Start practising").click()
    tool.get_by_label("Alpha").check()
    tool.get_by_role("button", name="Check answer").click()
    expect(tool.get_by_text("Because of Cells")).to_be_visible()
    assert page.context.cookies() == []
    token = tool.locator("[data-session]").get_attribute("data-session")
    assert not [address for address in addresses if token in address]


@pytest.mark.parametrize("storage", [None, "silent"])
def test_with_neither_one_click_opens_a_window(page_without_cookies, open_course, storage):
    tool = open_course(page_without_cookies, student(), storage)
    with page_without_cookies.context.expect_page() as opened:
        tool.get_by_role("link", name="Open in a new window").click()
    expect(opened.value.get_by_text("Course c1")).to_be_visible()


def test_another_site_cannot_frame_a_session(lms, open_course):
    with chromium() as context:
        page = context.pages[0]
        with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
            tool = open_course(page, student(), site=lms.url.replace("localhost", "127.0.0.1"))
        expect(tool.get_by_text("Course c1")).to_be_hidden()
