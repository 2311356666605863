"""Where the focus goes and what is announced, as keys are pressed and time passes."""

import pytest
from playwright.sync_api import expect

from courselight.services.questions.saving import add_questions
from tests.accessibility.audit import PHONE
from tests.support.browser import give_session
from tests.support.clients import session_token
from tests.support.questions import fill_topic, fill_with_each_type, make_question
from tests.support.quizzes import Classroom
from tests.support.site import sqlite_only

pytestmark = sqlite_only


@pytest.fixture
def room(site):
    return Classroom(site)


@pytest.fixture
def open_as(page, site, tool_url, room):
    def opening(viewer, path):
        give_session(page, tool_url, session_token(site, viewer.membership))
        page.set_viewport_size(PHONE)
        page.goto(f"{tool_url}/courses/{room.course.id}/{path}")

    return opening


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(60):
        if control.evaluate("control => control === document.activeElement"):
            return
        press(page, "Tab")
    pytest.fail(f"Tab does not reach {control}")


def test_an_instructor_changes_a_setting_on_a_phone_by_keyboard(page, room, open_as):
    open_as(room.teacher, "practice/")
    menu, settings = page.get_by_role("button", name="Menu"), page.locator(".tabs a").last
    expect(menu).to_have_accessible_name("Menu Practice")
    expect(settings).to_be_hidden()
    press(page, "Tab", "Tab", "Enter", "Tab", "Escape")
    expect(menu).to_be_focused()
    expect(settings).to_be_hidden()
    press(page, "Space")
    tab_to(page, settings)
    with page.expect_navigation():
        press(page, "Enter")

    press(page, "Tab", "Enter")
    expect(page.get_by_role("main")).to_be_focused()
    page.locator("[name=ends_on]").fill("2001-01-01")
    tab_to(page, page.get_by_role("button", name="Save", exact=True))
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_be_focused()

    page.locator("[name=ends_on]").fill(f"{room.course.ends_at:%Y-%m-%d}")
    press(page, "Enter")
    expect(page.locator("[data-notice]")).to_be_focused()

    page.set_viewport_size({"width": 900, "height": 600})
    expect(menu).to_be_hidden()
    assert len({tab.bounding_box()["y"] for tab in page.locator(".tabs a").all()}) == 1


def test_a_student_practises_on_a_wide_formula_and_table(page, site, room, open_as, audit):
    formula = " + ".join(rf"\frac{{x^{power}}}{{{power}}}" for power in range(1, 10))
    table = "\n".join("|" + cell * 8 for cell in ("Heading|", "-|", "Content|"))
    add_questions(site, room.course.id, "Sums", [make_question(prompt=f"$${formula}$$\n\n{table}")])
    open_as(room.person(), "practice/")
    tabs = [tab.bounding_box() for tab in page.locator(".tabs a").all()]
    assert (len(tabs), len({box["y"] for box in tabs})) == (5, 1)
    assert min(min(box["width"], box["height"]) for box in tabs) >= 44

    page.get_by_role("button", name="Start practising").press("Enter")
    for part in (page.locator("math"), page.locator("table")):
        expect(part).to_have_attribute("tabindex", "0")
        tab_to(page, part)
        press(page, "ArrowRight")
        expect(part).not_to_have_js_property("scrollLeft", 0)
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    assert [node["role"]["value"] for node in tree].count("MathMLFraction") == 9
    audit.check("a wide question")
    audit.assert_clean()


def test_an_answer_that_does_not_go_through_is_announced(page, site, room, open_as, audit):
    fill_topic(site, room.course, 1)
    open_as(room.person(), "practice/")
    page.get_by_role("button", name="Start practising").press("Enter")
    expect(page.locator(":focus")).to_have_text("Question 1 of 1")
    page.route("**/sessions/*/*", lambda route: route.abort())
    press(page, "1")
    page.get_by_role("button", name="Check answer").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("has not gone through yet")
    audit.check("an answer on its way")
    audit.assert_clean()


def test_an_exam_tells_of_each_save_and_of_the_time(page, site, room, open_as, audit):
    fill_with_each_type(site, room.course)
    key = room.exam(question_keys=["image_areas"], minutes=3)
    open_as(room.person(), f"quizzes/link?key={key}")
    page.get_by_role("button", name="Start the exam").press("Enter")
    warning, saving = (
        page.locator("#time-warning[role=alert]"),
        page.locator("#saving[role=status]"),
    )
    expect(warning).to_have_text("Minutes left: 3")

    page.route("**/save", lambda route: route.abort())
    page.get_by_role("button", name="Disc").press("ArrowLeft")
    expect(page.locator(":focus [aria-live]")).to_have_text("50% across, 50% down")
    expect(saving).to_have_text("Not saved yet")
    page.unroute_all()
    expect(saving).to_have_text("All answers saved")

    page.evaluate("{ const now = Date.now; Date.now = () => now() + 125_000 }")
    expect(warning).to_have_text("Minutes left: 1")
    audit.check("an exam's last minute")
    audit.assert_clean()
