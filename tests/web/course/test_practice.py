"""The practice pages as a browser without JavaScript meets them."""

import pytest
from jinja2 import ChoiceLoader, DictLoader

from courselight.practice.questions.choices import Option
from courselight.roles import Role
from courselight.services.practice.overview import overview
from courselight.services.questions.saving import add_questions
from courselight.store.tables.practice_settings import ImportanceRating
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, rows, viewer_of
from tests.support.questions import fill_topic, make_question
from tests.support.site import sqlite_only

pytestmark = sqlite_only


@pytest.fixture
def course(site):
    return make_course(site)


@pytest.fixture
def client(app, site, course):
    return client_of(app, enrol(site, course))


def home(client, course, **query):
    return client.get(f"/courses/{course.id}/practice/", query_string=query)


def press(client, response, label, choosing=None, **options):
    page = page_of(response)
    control = next(tag for tag in page.select("main :is(a, button)") if label in tag.text)
    if control.name == "a":
        return client.get(control["href"])
    form = control.find_parent("form")
    fields = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
    if choosing:
        option = next(tag for tag in form.select("label") if choosing in tag.text)
        fields["choice"] = option.input["value"]
    return client.post(form["action"], data=fields, follow_redirects=True, **options)


def test_not_knowing_shows_the_answer_and_is_not_called_a_mistake(client, site, course):
    fill_topic(site, course, 1)
    form = page_of(press(client, home(client, course), "Start practising")).select_one(".step")
    reply = client.post(form["action"], data={"pass": "1"}, follow_redirects=True)
    assert "Here is the answer Because of Cells 1" in text_of(reply)


def test_a_student_learns_from_a_miss_and_gets_it_again(client, site, course):
    fill_topic(site, course, 2)
    page = press(client, home(client, course), "Start practising")
    page = press(client, page, "Check answer", "Beta")
    assert "Not quite Because of Cells 1 This question comes back in 20 minutes." in text_of(page)
    assert "Alpha Correct answer" in text_of(page)

    page = press(client, press(client, page, "Next question"), "Check answer", "Alpha")
    assert "Correct Because of Cells 2 This question comes back in 2 days." in text_of(page)
    page = press(client, page, "See how you did")
    assert "1 of 2 correct" in text_of(page)
    assert "Nothing due right now" in text_of(home(client, course))

    page = press(client, page, "Try the ones you missed")
    assert "Question 1 of 1 Cells Missed last time Prompt Cells 1" in text_of(page)
    assert "comes back tomorrow" in text_of(press(client, page, "Check answer", "Alpha"))
    page = home(client, course)
    assert "Nothing due today Your next question comes back tomorrow." in text_of(page)
    assert "Question 1 of 2" in text_of(press(client, page, "Practise anyway"))


def test_a_reload_or_a_later_visit_resumes_at_the_same_question(client, site, course):
    fill_topic(site, course, 3)
    first = press(client, home(client, course), "Start practising")
    second = press(client, press(client, first, "Check answer", "Alpha"), "Next question")

    assert "Prompt Cells 2" in text_of(second)
    assert client.get(first.request.path).text == second.text
    assert press(client, home(client, course), "Continue").text == second.text


def test_no_page_or_reply_holds_an_answer_early(client, site, course):
    fill_topic(site, course, 2)
    page = press(client, home(client, course), "Start practising")
    reply = press(client, page, "Check answer", "Alpha", headers={"Accept": "application/json"})
    following = reply.json["html"].partition("<template>")[2]

    assert "Prompt Cells 2" in following
    for unanswered in (page.text, following, client.get(f"{page.request.path}/2").text):
        assert "Because" not in unanswered
        assert "correct" not in unanswered.lower()


def test_an_empty_answer_is_asked_for_again_and_not_counted(client, site, course):
    fill_topic(site, course, 1)
    page = press(client, press(client, home(client, course), "Start practising"), "Check answer")

    assert page.status_code == 400
    assert "Choose one answer." in text_of(page)
    assert "Your answer, correct" in text_of(press(client, page, "Check answer", "Alpha"))


def test_a_link_opens_one_topic_or_all_if_the_course_lacks_it(client, site, course):
    fill_topic(site, course, 1)
    fill_topic(site, course, 2, "Atoms")
    key = overview(site, viewer_of(site, enrol(site, course))).topics[1].key

    assert "3 questions for today" in text_of(home(client, course, topic="gone"))
    page = press(client, home(client, course, topic=key), "Start practising")
    assert "Question 1 of 2 Atoms" in text_of(page)


def test_an_empty_bank_says_so_and_starts_nothing(client, course):
    page = client.post(f"/courses/{course.id}/practice/sessions", follow_redirects=True)
    assert "No questions yet" in text_of(page)


def test_authors_text_stays_text(client, site, course):
    text = "<b>x</b>"
    options = [Option(text=text, fraction=1), Option(text="y")]
    question = make_question(prompt=text, explanation=text, options=options)
    add_questions(site, course.id, text, [question])
    asked = press(client, home(client, course), "Start practising")
    marked = press(client, asked, "Check answer", text)

    for page in (asked, marked, press(client, marked, "See how you did")):
        assert text in text_of(page)
        assert not page_of(page).b


def test_staff_are_told_that_they_count_in_nothing(app, site, course):
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    assert "count in no statistic" in text_of(home(teacher, course))


def test_practice_that_is_switched_off_is_closed(app, site):
    course = make_course(site, features_off=["practice"])
    assert home(client_of(app, enrol(site, course)), course).status_code == 403


def test_a_position_outside_the_session_is_not_found(client, site, course):
    fill_topic(site, course, 1)
    session = press(client, home(client, course), "Start practising").request.path
    assert client.post(f"{session}/2", data={"choice": "0"}).status_code == 404


def test_the_home_page_shows_a_days_work_and_never_the_backlog(client, site, clock, course):
    fill_topic(site, course, 40)
    address = f"/courses/{course.id}/practice/daily-time"
    assert "30 questions for today About 15 minutes" in text_of(home(client, course))
    assert client.post(address, data={"minutes": "0"}).status_code == 400

    page = client.post(address, data={"minutes": "5"}, follow_redirects=True)
    page = press(client, page, "Start practising")
    for position in range(1, 11):
        clock.advance(seconds=30)
        page = press(client, page, "Check answer", "Alpha")
        page = press(client, page, "Next question" if position < 10 else "See how you did")

    assert "That is your time for today." in text_of(page)
    assert "Done for today You answered 10 questions." in text_of(home(client, course))
    assert "Question 1 of 10" in text_of(press(client, home(client, course), "Practise more"))


def test_ratings_are_asked_for_only_where_they_are_used(app, client, site, course):
    [question] = fill_topic(site, course, 1)
    [unseen] = fill_topic(site, make_course(site), 1)
    page = press(client, press(client, home(client, course), "Start"), "Check answer", "Alpha")
    summary = press(client, page, "See how you did")
    assert "matter most" not in text_of(summary)

    instructor = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    instructor.post(f"/courses/{course.id}/practice/settings/", data={"strategy": "utility"})
    address = f"{summary.request.path}/ratings"
    ratings = {"ratings": ["", f"{question}:5", f"{unseen}:1"]}
    page = page_of(client.post(address, data=ratings, follow_redirects=True))

    assert page.select_one("option[selected]").text == "Essential"
    assert [rating.question_id for rating in rows(site, ImportanceRating)] == [question]
    assert client.post(address, data={"ratings": f"{question}:9"}).status_code == 400


def test_other_areas_add_to_the_pages_by_adding_a_template(app, client, site, course):
    [question] = fill_topic(site, course, 1)
    added = {
        "practice/extras/trial.html": "On the home page",
        "practice/feedback_extras/trial.html": "About question {{ question_id }}",
    }
    app.jinja_env.loader = ChoiceLoader([DictLoader(added), app.jinja_env.loader])
    page = home(client, course)
    assert "On the home page" in text_of(page)

    page = press(client, press(client, page, "Start"), "Check answer", "Alpha")
    assert f"About question {question}" in text_of(page)
