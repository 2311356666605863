"""The practice script in a real browser."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete, select

from courselight.store.tables.practice import Answer
from courselight.store.tables.sessions import LaunchSession
from tests.support.browser import give_session
from tests.support.clients import session_token
from tests.support.factories import enrol, make_course
from tests.support.outages import unreachable
from tests.support.questions import fill_topic
from tests.support.site import sqlite_only

pytestmark = sqlite_only

ANSWERS = "**/sessions/*/*"


@pytest.fixture
def page(page, site, tool_url):
    """At the first of three questions, on a small phone."""
    course = make_course(site)
    fill_topic(site, course, 3)
    give_session(page, tool_url, session_token(site, enrol(site, course)))
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(f"{tool_url}/courses/{course.id}/practice/")
    page.get_by_role("button", name="Start practising").click()
    expect(page.locator(":focus")).to_have_text("Question 1 of 3")
    return page


def choose(page, text):
    page.get_by_label(text).check()
    page.get_by_role("button", name="Check answer").click()


def scores(site):
    with site.database.read() as session:
        return session.scalars(select(Answer.score).order_by(Answer.id)).all()


def test_a_session_by_keyboard_costs_one_request_an_answer(page, site):
    requests = []
    page.on("request", lambda request: requests.append(request.method))
    for number, text in enumerate(["Alpha", "Beta", "Alpha"], start=1):
        if number > 1:
            page.keyboard.press("Enter")
        expect(page.locator(":focus")).to_have_text(f"Question {number} of 3")
        page.keyboard.press(page.get_by_label(text).get_attribute("aria-keyshortcuts"))
        page.keyboard.press("Enter")
        expect(page.locator(":focus")).to_have_text("Correct" if text == "Alpha" else "Not quite")
        expect(page.locator(":focus")).to_have_accessible_description(f"Because of Cells {number}")

    assert requests == ["POST"] * 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 of 3 correct")).to_be_visible()
    assert scores(site) == [1, 0, 1]


def test_a_dropped_connection_loses_and_doubles_nothing(page, site):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route(ANSWERS, lose_the_reply, times=1)
    choose(page, "Beta")
    page.get_by_role("link", name="Next question").click()
    assert scores(site) == [0]

    page.context.set_offline(True)
    choose(page, "Alpha")
    expect(page.get_by_role("alert")).to_contain_text("has not gone through yet")
    page.context.set_offline(False)
    page.get_by_role("link", name="Next question").click()
    expect(page.locator("#error")).to_be_empty()
    assert scores(site) == [0, 1]

    page.route(ANSWERS, lambda route: route.fulfill(status=502))
    choose(page, "Alpha")
    expect(page.get_by_role("alert")).to_contain_text("has not gone through yet")
    session = page.url
    page.goto("about:blank")
    page.unroute_all()
    assert scores(site) == [0, 1]
    page.goto(session)
    expect(page.locator(".verdict")).to_have_text("Correct")
    assert scores(site) == [0, 1, 1]


def test_the_page_waits_longer_for_a_server_that_is_slow(page):
    page.evaluate("""() => {
        const timeout = AbortSignal.timeout.bind(AbortSignal);
        window.waits = [];
        AbortSignal.timeout = (wait) => timeout(waits.push(wait) <= 2 ? 0 : wait);
    }""")
    choose(page, "Alpha")
    page.get_by_role("link", name="Next question").click()
    choose(page, "Alpha")
    expect(page.locator(".verdict")).to_have_text("Correct")
    assert page.evaluate("waits")[:3] == [8000, 16000, 32000]
    assert page.evaluate("waits")[-1] == 8000


def test_a_refusal_is_shown_with_the_choice_still_in_place(page, site):
    with site.database.write() as session:
        session.execute(delete(LaunchSession))
    choose(page, "Alpha")

    expect(page.get_by_role("alert")).to_contain_text("Your session has ended")
    expect(page.get_by_label("Alpha")).to_be_checked()
    expect(page.get_by_label("Alpha")).to_be_enabled()


def test_an_answer_outlasts_an_outage_of_the_database(page, site):
    with unreachable(site):
        choose(page, "Alpha")
        expect(page.get_by_role("alert")).to_contain_text("has not gone through yet")
        expect(page.get_by_label("Alpha")).to_be_checked()
    expect(page.locator(".verdict")).to_have_text("Correct")
    assert scores(site) == [1]
