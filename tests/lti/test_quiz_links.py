"""Links to exams and exercises, and their grades, through a platform."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from courselight.lti.deep_linking import TARGET_VARIABLE
from courselight.lti.vocabulary import DEEP_LINKING_CLAIM, GRADES_CLAIM
from courselight.roles import Role
from courselight.services.courses.link_targets import link_choices
from courselight.services.practice.settings import practice_settings
from courselight.services.quizzes.editing import set_released
from courselight.services.quizzes.starting import start_quiz
from courselight.store.tables.courses import Course
from courselight.store.tables.questions import Topic
from tests.support.clients import form_in, page_of, text_of
from tests.support.factories import member, rows, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.lms import student, teacher
from tests.support.quizzes import RIGHT, WRONG, Classroom
from tests.support.site import sqlite_only

pytestmark = pytest.mark.usefixtures("tool_url")


@pytest.fixture
def room(site, lms, client):
    lms.launch(client, teacher())
    return Classroom(site, rows(site, Course)[0])


@pytest.fixture
def follow(app, lms):
    """Launches a link that has a gradebook column."""

    def following(target):
        grading = {GRADES_CLAIM: lms.services(1)[GRADES_CLAIM]}
        return lms.launch(app.test_client(), student("s1", **{TARGET_VARIABLE: target}) | grading)

    return following


def sent_after(site, lms, job="refresh_grades"):
    queue_job(site, job)
    run_due_jobs(site)
    return [(score["userId"], score["scoreGiven"]) for score in lms.scores]


@sqlite_only
def test_a_link_to_an_exam_opens_it_and_in_a_copy_opens_the_copy(app, site, lms, client, room):
    key = room.exam()
    offer = page_of(lms.launch(client, teacher() | lms.deep_linking()))
    chosen = {"ticket": offer.find(attrs={"name": "ticket"})["value"], "targets": f"quiz/{key}"}
    reply = page_of(client.post("/lti/links", data=chosen | {"graded": "on"}))
    claims = lms.read_tool_token(reply.find(attrs={"name": "JWT"})["value"], lms.url)
    [item] = claims[f"{DEEP_LINKING_CLAIM}content_items"]
    assert (item["title"], "best attempt" in item["text"]) == ("Exam: Midterm", True)
    assert page_of(lms.launch(app.test_client(), student(**item["custom"]))).h1.text == "Midterm"

    room.choose(anonymous=True)
    in_copy = {"course": "copy", "context_id_history": "c1", **item["custom"]}
    lms.launch(client, teacher(**in_copy))
    [copy] = rows(site, Course, context_id="copy")
    client.post(f"/courses/{copy.id}/settings/copy/{room.course.id}", data=form_in(client, copy))
    assert "Midterm" in text_of(client.get(f"/courses/{copy.id}/quizzes/{key}/"))
    unpublished = text_of(lms.launch(app.test_client(), student(**in_copy)))
    assert ("not available" in unpublished, "Midterm" in unpublished) == (True, False)
    with site.database.read() as session:
        assert practice_settings(session, copy.id).anonymous


@sqlite_only
def test_only_staff_are_offered_unreleased_titles(site, room):
    room.exam(published=False), room.exercise()
    with site.database.write() as session:
        later = site.now() + timedelta(days=1)
        session.execute(update(Topic).filter_by(title="Sealed").values(released_at=later))
        earlier = site.now() - timedelta(days=1)
        session.execute(update(Topic).filter_by(title="Cells").values(released_at=earlier))
    admin = room.person(Role.LMS_ADMIN)
    with site.database.read() as session:
        staff, others = (
            {choice.title for choice in link_choices(session, one, site.now())}
            for one in (room.teacher, admin)
        )
    assert staff - others == {"Exam: Midterm", "Practice: Sealed"}


def test_an_exam_score_is_sent_after_the_close_though_nobody_visits(site, lms, room, follow, clock):
    key = room.exam(attempts=2, closes_at=clock() + timedelta(days=7))
    assert "best attempt" in text_of(follow(f"quiz/{key}"))
    sitter = viewer_of(site, member(site, "s1"))
    room.sit(sitter, key, RIGHT, WRONG), room.sit(sitter, key, WRONG, finish=False)
    room.sit(viewer_of(site, member(site, "t1")), key, RIGHT)
    assert sent_after(site, lms) == []
    room.sit(sitter, key)
    clock.advance(days=7, minutes=1)
    assert sent_after(site, lms, "close_abandoned_attempts") == [("s1", 50)]


def test_a_release_that_is_taken_back_stops_scores_that_still_wait(site, lms, room, follow, clock):
    key = room.exam()
    follow(f"quiz/{key}")
    room.sit(viewer_of(site, member(site, "s1")), key, RIGHT)
    set_released(site, room.teacher, key, released=True)
    lms.replies["/columns/1/scores"] = [("", 503)]
    run_due_jobs(site, tolerate_failures=True)
    assert len(lms.calls("/columns/1/scores")) == 1
    set_released(site, room.teacher, key, released=False)
    clock.advance(hours=1)
    assert sent_after(site, lms) == []


@sqlite_only
@pytest.mark.parametrize("anonymous", [False, True])
@pytest.mark.parametrize("kind", ["practice", "exercise"])
def test_practice_is_graded_by_a_rule_on_the_page_unless_anonymous(
    site, lms, room, follow, kind, anonymous
):
    key = room.exercise()
    room.choose(anonymous=anonymous)
    target = "practice" if kind == "practice" else f"quiz/{key}"
    assert ("Your grade is" in text_of(follow(target))) is not anonymous
    learner = viewer_of(site, member(site, "s1"))
    room.drill(learner, start_quiz(site, learner, key), RIGHT, WRONG)
    assert sent_after(site, lms) == ([] if anonymous else [("s1", 50)])
    with site.database.read() as session:
        assert (
            any(one.grading_rule for one in link_choices(session, room.teacher, site.now()))
            is not anonymous
        )
