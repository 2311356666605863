"""What a student is told, on their own page and in drafts."""

import re
from datetime import timedelta

import polars as pl
import pytest

from courselight.roles import Role
from courselight.services.sources import connect_source
from courselight.services.sync.course import sync_course
from courselight.store.tables.activity import Item
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.follow_ups import FollowUp
from tests.support import moodle as fake
from tests.support.browser import give_session
from tests.support.canvas import Canvas, sync, with_a_class
from tests.support.clients import client_of, page_of, session_token, text_of
from tests.support.factories import enrol, make_course, rows
from tests.support.jobs import run_due_jobs
from tests.support.mail import mail_server, with_mail
from tests.support.practising import fill_unshuffled
from tests.support.site import sqlite_only
from tests.support.warnings import (
    QUIET,
    START,
    analysed_course,
    change,
    form_of,
    member,
    predictions,
    press,
    submit,
    write_class,
)


@pytest.fixture
def site(site):
    return with_mail(site)


def own_page(app, student):
    return client_of(app, student).get(f"/courses/{student.course_id}/progress")


def told(app, student, teacher):
    """All of their page and of the draft for them."""
    address = f"/courses/{student.course_id}/students/{student.person_id}/message"
    draft = form_of(client_of(app, teacher), address, "Mark as contacted")[1]
    page = re.sub(r'name="csrf_token" value="\w+"', "", own_page(app, student).text)
    return page, draft["subject"], draft["text"]


def mark_essay(folder, score_of_1, released_at):
    file = folder / "submissions.parquet"
    pl.read_parquet(file).with_columns(
        score=pl.when(pl.col("learner") == "1").then(score_of_1).otherwise(70),
        graded_at=START + timedelta(days=22),
        released_at=pl.lit(released_at, pl.Datetime("us", "UTC")),
    ).write_parquet(file)


def test_a_quiet_student_gets_facts_and_steps_and_nothing_of_the_model(
    app, site, course, quiet, teacher, staff, the_list
):
    fill_unshuffled(site, course, 2)
    press(staff, f"{the_list}/{quiet.person_id}", "Save note", text="Staff only")
    text = text_of(own_page(app, quiet))
    assert "no record yet of “Assessment essay” being handed in" in text
    assert "last recorded visit to the course was on February 8, 2026" in text
    assert "Practise “Cells” 2 questions are ready" in text
    everything = " ".join(told(app, quiet, teacher)).lower()
    for word in ("risk", "contact first", "flagged", "chance", "staff only", "fictional 1"):
        assert word not in everything


@sqlite_only
def test_a_steady_student_is_told_so(app, site, course):
    text = text_of(own_page(app, member(site, course, "1")))
    assert "handed in everything that was expected" in text
    assert "on 14 of the last 14 days" in text
    assert "Nothing in the records is waiting for you" in text


@pytest.mark.parametrize("released_at", [None, START + timedelta(days=50)])
def test_an_unreleased_mark_changes_neither_the_page_nor_the_draft(
    app, site, course, folder, teacher, released_at
):
    def after_marking(score, released_at):
        mark_essay(folder, score, released_at)
        connect_source(site, course.id, "bundle", {"folder": folder, "course": "BIO"})
        run_due_jobs(site)
        return told(app, student, teacher), predictions(site, course, "1")[0].risk

    student = member(site, course, "1")
    unmarked = told(app, student, teacher)
    (low, high_risk), (high, low_risk) = (after_marking(mark, released_at) for mark in (3, 97))
    assert high_risk > low_risk  # the model has seen it
    assert unmarked == low == high
    page, _subject, draft = after_marking(3, START + timedelta(days=23))[0]
    assert "which is 3%" in page
    assert "Go back over" in draft


def test_an_unreleased_mark_for_work_on_paper_does_not_show_as_a_hand_in(app, site, serve):
    def after_marking(score, posted):
        paper = {"submitted_at": None, "graded_at": site.now(), "posted_at": posted}
        canvas.submissions.pop(("13", "1"), None)
        canvas.submit("13", "1", score, **paper)
        sync(canvas)
        return told(app, member(site, course, "13"), canvas.teacher)

    canvas = with_a_class(Canvas(site, serve))
    course = canvas.install()
    canvas.connect()
    assert after_marking(0, None) == after_marking(15, None)
    assert "which is 75%" in after_marking(15, site.now())[0]


def test_being_excused_in_canvas_shows_only_once_it_is_posted(app, site, serve):
    def after(**state):
        canvas.submissions.pop(("13", "1"), None)
        canvas.submit("13", "1", submitted_at=None, **state)
        sync(canvas)
        return text_of(own_page(app, member(site, course, "13")))

    canvas = with_a_class(Canvas(site, serve))
    course = canvas.install()
    canvas.connect()
    missing = after()
    assert after(excused=True, graded_at=site.now(), posted_at=None) == missing
    assert after(excused=True, graded_at=site.now(), posted_at=site.now()) != missing


def test_a_moodle_quiz_with_a_hidden_mark_is_handed_in_only_if_it_was_attempted(
    app, site, serve, clock
):
    def page(learner):
        sync_course(site, course.id)
        return text_of(own_page(app, member(site, course, learner)))

    clock.now = fake.NOW
    moodle = fake.served(serve)
    course = fake.connected_course(site, moodle)
    moodle.hidden.add(fake.QUIZ_MARKS)
    unmarked = page("7")
    moodle.marks[fake.QUIZ_MARKS, 7] = (35, fake.day(30))
    assert page("7") == unmarked
    assert "quiz 24" in page("6")
    assert "quiz 24" not in unmarked
    moodle.hidden.remove(fake.QUIZ_MARKS)
    assert "quiz 24" in page("7")


@sqlite_only
def test_a_class_of_four_gives_no_figure_and_no_hint_of_the_others(app, site, folder):
    course = analysed_course(site, write_class(folder, students=4))
    student = member(site, course, QUIET)
    before = text_of(own_page(app, student))
    assert "median" not in before
    file = folder / "submissions.parquet"
    pl.read_parquet(file).head(1).write_parquet(file)
    connect_source(site, course.id, "bundle", {"folder": folder, "course": "BIO"})
    run_due_jobs(site)
    assert text_of(own_page(app, student)) == before


@sqlite_only
def test_those_who_left_do_not_make_up_the_five(app, site, folder):
    course = analysed_course(site, write_class(folder, students=5))
    student = member(site, course, QUIET)
    assert "Class median" in text_of(own_page(app, student))
    change(site, Membership, {"person_id": member(site, course, "4").person_id}, left_at=site.now())
    assert "Class median" not in text_of(own_page(app, student))


@sqlite_only
def test_holidays_and_joining_late_are_held_against_nobody(app, site, course, quiet, teacher):
    late = enrol(site, course, enrolled_at=site.now() - timedelta(days=3))
    page, _subject, draft = told(app, late, teacher)
    assert "essay" not in page
    assert "record" not in draft
    mondays = [str((START + timedelta(weeks=week)).date()) for week in range(1, 6)]
    change(site, Course, {"id": course.id}, holiday_weeks=mondays)
    assert "visit" not in told(app, quiet, teacher)[2]


@sqlite_only
def test_missing_or_stale_data_is_not_absence(app, site, clock, course):
    assert "Nothing to show yet" in text_of(own_page(app, enrol(site, make_course(site))))
    clock.advance(weeks=3)
    text = text_of(own_page(app, member(site, course, "1")))
    assert "The records stop on Mar 11, 2026" in text
    assert "on 14 of the last 14 days" in text


def test_this_is_wrong_reaches_the_instructor_once(
    app, site, course, quiet, teacher, staff, the_list
):
    elsewhere = enrol(site, course, Role.INSTRUCTOR, groups=["a"], limited_to_groups=True)
    for each in (teacher, elsewhere):
        change(site, Person, {"id": each.person_id}, email=f"{each.person_id}@example.edu")
    student = client_of(app, quiet)
    form = form_of(student, f"/courses/{course.id}/progress", "Send")
    with mail_server(site) as mailbox:
        for _ in range(2):
            submit(student, form, text="It was <on paper>")
        run_due_jobs(site)
    assert mailbox.recipients == [f"{teacher.person_id}@example.edu"]
    assert not re.search("paper|Fictional", mailbox.mails[0].get_content())
    (note,) = page_of(staff.get(the_list)).select(".correction")
    assert note.select_one(".typed").text == "It was <on paper>"
    assert "paper" not in client_of(app, elsewhere).get(the_list).text
    assert "It was" not in own_page(app, member(site, course, "1")).text
    assert "no record" not in told(app, quiet, teacher)[2]
    assert not page_of(press(staff, the_list, "Mark as read")).select(".correction")
    assert "Read It was <on paper>" in text_of(own_page(app, quiet))


@sqlite_only
def test_unread_notes_are_limited_and_a_preview_sends_none(app, site, course, quiet):
    address = f"/courses/{course.id}/progress"
    replies = [press(client_of(app, quiet), address, "Send", text=f"No. {n}") for n in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 400]
    assert page_of(replies[-1]).textarea.text.strip() == "No. 3"
    preview = client_of(app, enrol(site, course, test_user=True))
    assert preview.post(address, data={"text": "x"}).status_code == 403
    assert len(rows(site, FollowUp)) == 3


@sqlite_only
def test_the_page_fits_a_small_phone(site, course, quiet, page, tool_url):
    fill_unshuffled(site, course, 1, "Long" * 15)
    give_session(page, tool_url, session_token(site, quiet))
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.goto(f"{tool_url}/courses/{course.id}/progress").ok
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@sqlite_only
def test_an_unopened_item_is_a_step_everywhere_unless_it_is_hidden(app, site, folder):
    events = pl.read_parquet(write_class(folder) / "events.parquet")
    day = (pl.col("time") - START).dt.total_days()
    item = day.replace_strict({10: "notes", 11: "answers"}, default="home")
    events.with_columns(item=item).write_parquet(folder / "events.parquet")
    items = {"item": ["home", "notes", "answers"], "title": ["Home", "Notes", "Answers"]}
    pl.DataFrame(items).with_columns(course=pl.lit("BIO")).write_parquet(folder / "items.parquet")
    course = analysed_course(site, folder)
    change(site, Item, {"item": "notes"}, url="https://lms.example/notes")
    change(site, Item, {"item": "answers"}, visible=False)
    student, teacher = member(site, course, QUIET), enrol(site, course, Role.INSTRUCTOR)
    page, _subject, draft = told(app, student, teacher)
    for_staff = client_of(app, teacher).get(f"/courses/{course.id}/students/{student.person_id}")
    for text in (page, draft, for_staff.text):
        assert "Open “Notes”" in text
        assert "https://lms.example/notes" in text
        assert "Answers" not in text
