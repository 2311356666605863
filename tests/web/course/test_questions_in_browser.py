"""The editor's scripts in a real browser."""

import pytest
from playwright.sync_api import expect

from courselight.roles import Role
from courselight.services.questions.saving import read_entries
from tests.support.browser import give_session
from tests.support.clients import session_token
from tests.support.factories import enrol, make_course
from tests.support.questions import make_image
from tests.support.site import sqlite_only


@sqlite_only
def test_an_image_question_is_drawn_tried_and_saved(page, site, tool_url):
    course = make_course(site)
    give_session(page, tool_url, session_token(site, enrol(site, course, Role.INSTRUCTOR)))
    page.goto(f"{tool_url}/courses/{course.id}/questions/new/image_areas")
    preview = page.locator("#preview")

    page.get_by_label("Question", exact=True).fill("Find $x^2$")
    expect(preview.locator("msup")).to_be_visible()
    file = {"name": "shapes.png", "mimeType": "image/png", "buffer": make_image()}
    page.get_by_label("Image", exact=True).set_input_files(file)
    page.get_by_role("button", name="Circle").click()
    for x in (100, 150):
        page.locator("#canvas").click(position={"x": x, "y": 120})
    expect(page.locator("#canvas circle")).to_be_visible()

    page.context.set_offline(True)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(":focus")).to_contain_text("What you typed is still here")
    page.context.set_offline(False)
    page.get_by_role("button", name="Add a distractor").click()
    expect(page.get_by_label("Distractor 1")).to_be_focused()

    preview.locator(".marking .figure").click(position={"x": 100, "y": 120})
    preview.get_by_role("button", name="Check answer").click()
    expect(page.locator(":focus")).to_have_text("This answer earns 100%")
    page.get_by_label("Topic").fill("Shapes")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(":focus")).to_contain_text("Describe each image")
    page.get_by_label("Description").fill("Two shapes")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(":focus")).to_have_text("Saved.")

    with site.database.read() as session:
        [entry] = read_entries(session, course.id)
    [circle] = entry.content.areas[0].shapes
    assert (circle.x, circle.y, circle.radius) == pytest.approx((100, 120, 50), abs=1)
