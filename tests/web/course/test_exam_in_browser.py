"""An exam in a real browser, on a small phone."""

import pytest
from playwright.sync_api import expect

from courselight.practice.quizzes.plan import Allowance
from courselight.services.quizzes.extensions import set_extension
from courselight.store.tables.quizzes import Attempt, AttemptQuestion
from courselight.web.guards import SESSION_HEADER
from tests.support.browser import give_session
from tests.support.clients import session_token
from tests.support.factories import rows
from tests.support.questions import fill_with_each_type
from tests.support.quizzes import Classroom
from tests.support.site import sqlite_only

pytestmark = sqlite_only

SAVES = "**/save"


@pytest.fixture
def room(site):
    return Classroom(site)


@pytest.fixture
def launch(page, site, tool_url, room):
    """Opens the exam's link in a new tab, with a new session."""

    def launching(student, key, cookies=True):
        tab = page.context.new_page()
        tab.set_viewport_size({"width": 360, "height": 640})
        token = session_token(site, student.membership)
        if cookies:
            give_session(tab, tool_url, token)
        else:
            tab.set_extra_http_headers({SESSION_HEADER: token})
        tab.goto(f"{tool_url}/courses/{room.course.id}/quizzes/link?key={key}")
        tab.set_extra_http_headers({})
        return tab

    return launching


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def saved(site):
    questions = sorted(rows(site, AttemptQuestion), key=lambda question: question.position)
    return [question.response for question in questions]


def test_a_dropped_connection_and_a_relaunch_lose_and_double_nothing(site, room, launch):
    fill_with_each_type(site, room.course)
    kinds = ["single_choice", "short_answer", "sequencing", "image_areas"]
    student, key = room.person(), room.exam(question_keys=kinds, minutes=30)
    tab = launch(student, key)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    tab.route(SAVES, lose_the_reply, times=1)
    press(tab, "Start the exam")
    with tab.expect_event("requestfailed"):
        tab.get_by_label("Four").check()
    tab.get_by_role("radio", name="Two", exact=True).check()
    press(tab, "Next")
    tab.get_by_role("textbox").press_sequentially("secret")
    expect(tab.locator("#saving")).to_have_text("All answers saved")

    tab.context.set_offline(True)
    tab.keyboard.type(" code")
    press(tab, "Next")
    tab.get_by_label("Move down").first.click()
    order = tab.locator(".sequence .prose").all_inner_texts()
    press(tab, "Next")
    tab.locator(".figure").click()
    expect(tab.locator("#error")).to_contain_text("No connection")
    assert saved(site) == [{"option": 0}, {"text": "secret"}, {}, {}]
    tab.close()

    tab.context.set_offline(False)
    tab = launch(student, key)
    expect(tab.locator("#saving")).to_have_text("All answers saved")
    expect(tab.locator(".pin[visibility=visible]")).to_have_count(1)
    before = saved(site)
    assert all(before)
    assert before[1] == {"text": "secret code"}

    tab.evaluate("localStorage.clear()")  # so that from here on it is another device
    tab = launch(student, key)
    expect(tab.locator(".pin[visibility=visible]")).to_have_count(1)
    press(tab, "Previous")
    expect(tab.locator(".sequence .prose")).to_have_text(order)
    tab.locator("nav [value='1']").click()
    expect(tab.get_by_role("radio", name="Two", exact=True)).to_be_checked()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    press(tab, "Hand in…")
    expect(tab.get_by_text("4 of 4 answered")).to_be_visible()
    press(tab, "Hand in")
    expect(tab.get_by_role("heading", name="Handed in")).to_be_visible()
    [attempt] = rows(site, Attempt)
    assert (saved(site), attempt.marks >= 2) == (before, True)


def test_an_answer_given_before_the_script_has_loaded_is_saved(site, room, launch):
    tab, held = launch(room.person(), room.exam()), []
    tab.route("**/paper.js*", lambda route: held.append(route))
    tab.get_by_role("button", name="Start the exam").click(no_wait_after=True)
    tab.get_by_label("Beta").check()
    held[0].continue_()
    expect(tab.locator("#saving")).to_have_text("All answers saved")
    assert saved(site) == [{"option": 1}, {}]


def test_without_cookies_the_clock_learns_of_an_extension_and_then_hands_in(
    site, room, launch, clock
):
    student, key = room.person(), room.exam(minutes=1)
    room.sit(student, key, finish=False)
    clock.advance(seconds=57)
    tab = launch(student, key, cookies=False)
    set_extension(site, room.teacher, key, student.person_id, Allowance(minutes=10))
    expect(tab.get_by_role("timer")).to_contain_text("10:0")
    clock.advance(minutes=10, seconds=4)
    tab.get_by_label("Alpha").check()
    expect(tab.get_by_text("Time ran out")).to_be_visible()
    assert rows(site, Attempt)[0].marks == 1


def test_an_exercise_gives_feedback_without_loading_a_page(room, launch):
    tab = launch(room.person(), room.exercise())
    press(tab, "Start the exercise")
    steps = ("Beta", "Not quite", "Next question"), ("Alpha", "Correct", "See how")
    for answer, verdict, onwards in steps:
        tab.get_by_label(answer).check()
        press(tab, "Check answer")
        expect(tab.locator(":focus")).to_have_text(verdict)
        tab.get_by_role("link", name=onwards).click()
    expect(tab.get_by_role("heading", name="50%")).to_be_visible()
