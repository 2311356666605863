import re

import pytest

from courselight.lti.deep_linking import TARGET_VARIABLE
from courselight.lti.vocabulary import COLUMN_SCOPE, GRADES_CLAIM, RESULT_SCOPE, SCORE_SCOPE
from courselight.store.tables.courses import Course
from courselight.store.tables.jobs import JobState
from tests.support.clients import form_in, text_of
from tests.support.factories import member, rows
from tests.support.jobs import queue_job, run_due_jobs, stored_jobs
from tests.support.lms import CANVAS_SUBMISSION, product, student, teacher
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.questions import fill_topic
from tests.support.site import sqlite_only

pytestmark = pytest.mark.usefixtures("tool_url")

LINK = {TARGET_VARIABLE: "practice"}


def grading(lms, column=1):
    return {GRADES_CLAIM: lms.services(column)[GRADES_CLAIM]}


@pytest.fixture
def course(app, site, lms, client):
    """Of four questions, s1 has answered one and s2 three."""
    lms.launch(client, teacher() | grading(lms, None))
    [course] = rows(site, Course)
    fill_unshuffled(site, course, 4)
    for subject, count in (("s1", 1), ("s2", 3)):
        lms.launch(app.test_client(), student(subject))
        answer_rightly(site, member(site, subject), count)
    return course


@pytest.fixture
def graded(app, lms, course):
    lms.launch(app.test_client(), student(**LINK) | grading(lms))
    return course


def tick(site, **options):
    queue_job(site, "refresh_grades")
    run_due_jobs(site, **options)


def sent(lms):
    return [(score["userId"], score["scoreGiven"]) for score in lms.scores]


def test_nothing_is_sent_unless_a_column_was_asked_for(site, lms, course):
    tick(site)
    assert not lms.calls("/lti/token")


def test_scores_go_in_the_background_once_and_again_on_change(site, lms, graded):
    assert sent(lms) == []
    tick(site)
    tick(site)
    assert sorted(sent(lms)) == [("s1", 25), ("s2", 75)]
    answer_rightly(site, member(site, "s1"), 1)
    tick(site)
    assert sent(lms)[2:] == [("s1", 50)]
    assert [call.form["scope"] for call in lms.calls("/lti/token")] == [SCORE_SCOPE]
    assert lms.calls("/columns/1/scores")[0].args["type_id"] == "1"
    assert re.search(r"\.\d{3}\+00:00$", lms.scores[0]["timestamp"])


def test_staff_and_test_users_get_no_grade(app, site, lms, graded):
    lms.launch(app.test_client(), student("preview", canvas_student_view="true"))
    for subject in ("t1", "preview"):
        answer_rightly(site, member(site, subject), 2)
    tick(site)
    assert {subject for subject, _ in sent(lms)} == {"s1", "s2"}


@pytest.mark.parametrize("existing", [[], ["other", "practice"]])
def test_a_column_is_made_only_if_the_gradebook_lacks_it(site, lms, client, course, existing):
    lms.columns = [
        {"id": f"{lms.url}/columns/{n}", "resourceId": key} for n, key in enumerate(existing, 1)
    ]
    for _ in range(2):
        client.post(
            f"/courses/{course.id}/settings/grades", data=form_in(client, course, target="practice")
        )
    run_due_jobs(site)
    assert [column["resourceId"] for column in lms.columns] == (existing or ["practice"])
    assert {score["column"] for score in lms.scores} == {len(lms.columns)}
    assert "limit" not in lms.calls("/columns")[0].args
    assert lms.calls("/lti/token")[0].form["scope"] == COLUMN_SCOPE


@pytest.mark.parametrize("reply", [("", 503), ("", 429), ([], 409), ("Rate Limit Exceeded", 403)])
def test_a_passing_refusal_is_retried_with_a_fresh_time(site, lms, graded, clock, reply):
    lms.replies["/columns/1/scores"] = [reply]
    tick(site, tolerate_failures=True)
    assert stored_jobs(site, kind="grade_course")[0].state is JobState.WAITING
    clock.advance(hours=1)
    run_due_jobs(site)
    assert len(sent(lms)) == 2
    assert lms.scores[0]["timestamp"].startswith(clock().isoformat()[:19])


def test_one_students_refusal_is_named_and_holds_nobody_up(site, lms, client, graded):
    lms.replies["/columns/1/scores"] = [({"errors": {"message": "User not found in course"}}, 422)]
    tick(site)
    tick(site)
    assert len(lms.calls("/columns/1/scores")) == 2
    page = text_of(client.get(f"/courses/{graded.id}/settings/"))
    assert "1 sent, 0 waiting, 1 refused" in page
    assert "User not found in course" in page


def test_a_dead_column_waits_for_the_instructor(site, lms, client, graded):
    lms.replies["/columns/1/scores"] = [("", 404)]
    tick(site)
    tick(site)
    assert len(lms.calls("/columns/1/scores")) == 1
    assert "deleted, or the course has ended" in text_of(
        client.get(f"/courses/{graded.id}/settings/")
    )
    client.post(f"/courses/{graded.id}/settings/grades/send", data=form_in(client, graded))
    run_due_jobs(site)
    assert len(sent(lms)) == 2


def test_sending_again_fills_gaps_and_leaves_a_teachers_own_mark(site, lms, client, graded):
    tick(site)
    lms.scores = [{"userId": "s2", "scoreGiven": 90, "column": 1}]
    client.post(f"/courses/{graded.id}/settings/grades/send", data=form_in(client, graded))
    run_due_jobs(site)
    assert sent(lms) == [("s2", 90), ("s1", 25)]


def test_on_canvas_a_score_uses_no_attempt(site, lms, client, graded):
    lms.launch(client, teacher() | product("canvas"))
    tick(site)
    assert lms.scores[0][CANVAS_SUBMISSION]["new_submission"] is False


@sqlite_only
def test_on_canvas_a_score_replaces_our_last_but_not_a_teachers_mark(site, lms, client, graded):
    def teacher_enters(mark):
        lms.scores.append({"userId": "s2", "scoreGiven": mark, "column": 1})

    lms.launch(client, teacher() | product("canvas"))
    tick(site)
    teacher_enters(90)
    for subject in ("s1", "s2"):
        answer_rightly(site, member(site, subject), 1)
    tick(site)
    assert lms.gradebook() == {"s1": 50, "s2": 90}
    assert "changed in the gradebook" in text_of(client.get(f"/courses/{graded.id}/settings/"))

    for mark, outcome in ((90, 90), (None, 100)):
        teacher_enters(mark)
        client.post(f"/courses/{graded.id}/settings/grades/send", data=form_in(client, graded))
        run_due_jobs(site)
        assert lms.gradebook()["s2"] == outcome


@sqlite_only
def test_on_canvas_scores_go_on_though_results_are_withheld(site, lms, client, graded):
    lms.allowed_scopes.remove(RESULT_SCOPE)
    lms.launch(client, teacher() | product("canvas"))
    tick(site)
    answer_rightly(site, member(site, "s1"), 1)
    tick(site)
    assert lms.gradebook()["s1"] == 50


def test_a_maintenance_page_is_no_confirmation_of_a_score(site, lms, graded, clock):
    lms.replies["/columns/1/scores"] = ["<html>Back soon</html>", {"resultUrl": lms.url}]
    tick(site, tolerate_failures=True)
    clock.advance(hours=1)
    run_due_jobs(site)
    asked = [call.json["userId"] for call in lms.calls("/columns/1/scores")]
    assert sorted(asked) == sorted([asked[0], "s1", "s2"])


def test_a_score_that_goes_back_after_an_unconfirmed_change_is_sent(site, lms, graded, clock):
    tick(site)
    answer_rightly(site, member(site, "s1"), 1)  # from 1 of 4 to 2 of 4
    lms.replies["/columns/1/scores"] = [("", 504)]  # the gradebook may hold 50 now
    tick(site, tolerate_failures=True)
    fill_topic(site, graded, 4, "More")  # 2 of 8
    clock.advance(hours=1)
    run_due_jobs(site)
    assert ("s1", 25) in sent(lms)[2:]


def test_an_lms_that_asks_for_a_pause_gets_it(site, lms, graded, clock):
    lms.replies["/columns/1/scores"] = [("", 429, {"Retry-After": "600"})]
    tick(site, tolerate_failures=True)
    assert (stored_jobs(site, kind="grade_course")[0].run_after - clock()).seconds == 600


def test_scores_arrive_though_the_lms_once_could_not_fetch_our_keys(site, lms, graded, clock):
    lms.replies["/lti/token"] = [({"error": "invalid_client"}, 400)]
    tick(site, tolerate_failures=True)
    clock.advance(minutes=1)
    run_due_jobs(site)
    assert len(sent(lms)) == 2
