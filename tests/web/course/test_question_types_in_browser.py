"""Every type of question on a phone's screen, by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from courselight.store.tables.practice import Answer
from tests.support.browser import give_session
from tests.support.clients import session_token
from tests.support.factories import enrol, make_course, rows
from tests.support.questions import fill_with_each_type, one_of_each
from tests.support.site import sqlite_only

pytestmark = sqlite_only

WIDTH = 360


@pytest.fixture
def page(page, site, tool_url):
    course = make_course(site)
    fill_with_each_type(site, course)
    give_session(page, tool_url, session_token(site, enrol(site, course)))
    page.set_viewport_size({"width": WIDTH, "height": 640})
    page.goto(f"{tool_url}/courses/{course.id}/practice/")
    press(page, page.get_by_role("button", name="Start practising"), "Enter")
    return page


def press(page, control, *keys):
    """Reaches the control as a keyboard user does."""
    expect(control).to_be_visible()
    ahead = control.evaluate(
        """control => {
            const position = document.activeElement.compareDocumentPosition(control);
            return position & Node.DOCUMENT_POSITION_FOLLOWING;
        }"""
    )
    for _ in range(40):
        if control.evaluate("control => control === document.activeElement"):
            break
        page.keyboard.press("Tab" if ahead else "Shift+Tab")
    expect(control).to_be_focused()
    for key in keys:
        page.keyboard.press(key)


def pick(page, text):
    page.keyboard.press(page.get_by_label(text).get_attribute("aria-keyshortcuts"))


def fill_gaps(page):
    press(page, page.get_by_label("Gap 1"), "C")
    press(page, page.get_by_label("Gap 2"), *"Glucose ")
    press(page, page.get_by_label("Gap 3"), *"6,0")
    press(page, page.get_by_role("checkbox", name="light"), "Space")


def match_pairs(page):
    press(page, page.get_by_label("Ribosome"), "M")
    press(page, page.get_by_label("Lysosome"), "D")


def put_in_order(page):
    for place, item in enumerate(one_of_each()["sequencing"].items):
        moves = page.locator(".sequence .prose").all_inner_texts().index(item) - place
        press(page, page.get_by_label(f"Move up: {item}"), *["Enter", "ArrowUp", "Space"][:moves])


def place_markers(page):
    press(page, page.get_by_role("button", name="Box"), *["ArrowRight"] * 12)
    press(page, page.get_by_role("button", name="Disc"), *["ArrowLeft"] * 12)


ANSWERING = {
    "single_choice": lambda page: pick(page, re.compile(r"^\s*Two")),
    "multiple_choice": lambda page: [pick(page, text) for text in ("A disc", "A box")],
    "true_false": lambda page: pick(page, "False"),
    "short_answer": lambda page: press(page, page.get_by_label("Your answer"), *"secret  CODE"),
    "numeric": lambda page: press(page, page.get_by_label("Your answer"), *"490,5 cm"),
    "gaps": fill_gaps,
    "matching": match_pairs,
    "sequencing": put_in_order,
    "image_areas": place_markers,
}


def answer_rightly(page, number):
    expect(page.locator(":focus")).to_contain_text(f"Question {number} of 9")
    prompt = page.locator("#prompt").inner_text().strip()
    [kind] = [kind for kind, one in one_of_each().items() if one.prompt[:8] == prompt[:8]]
    assert "Secret" not in page.content()
    ANSWERING[kind](page)
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
    press(page, page.get_by_role("button", name="Check answer"), "Enter")


def move_on(page):
    expect(page.locator(":focus")).to_have_text("Correct")
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
    page.keyboard.press("Enter")


def test_a_whole_session_in_every_type(page, site):
    fetched = []
    page.on("response", lambda reply: fetched.append((reply.request.resource_type, reply.status)))
    for number in range(1, 10):
        answer_rightly(page, number)
        move_on(page)

    expect(page.get_by_text("9 of 9 correct")).to_be_visible()
    assert [answer.score for answer in rows(site, Answer)] == [1] * 9
    assert {("font", 200), ("image", 200)} <= set(fetched)


def test_an_answer_of_any_type_outlives_a_dropped_connection_and_a_reload(page, site):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    for number in range(1, 10):
        page.route("**/sessions/*/*", lambda route: route.abort())
        answer_rightly(page, number)
        expect(page.get_by_role("alert")).to_contain_text("has not gone through yet")
        session = page.url
        page.goto("about:blank")
        assert len(rows(site, Answer)) == number - 1
        page.unroute_all()
        page.route("**/sessions/*/*", lose_the_reply, times=1)
        page.goto(session)
        move_on(page)

    assert [answer.score for answer in rows(site, Answer)] == [1] * 9
