"""The catalogue, final results and messages."""

import pytest

from courselight.errors import LastingError, NotTakenError, PassingError
from courselight.services import lms
from courselight.services.lms_accounts.canvas import account
from courselight.store.tables.grades import GradeColumn
from tests.support.canvas import ADMIN, CONTEXT, TEACHER, THROTTLED
from tests.support.factories import stored
from tests.support.site import sqlite_only

pytestmark = sqlite_only


def message(canvas, sender, recipient=None, subject="Hello"):
    recipient = recipient or canvas.launched("11").person
    return lms.LmsMessage(canvas.ours, sender and sender.person, recipient, subject, "How are you?")


def results(canvas):
    return {one.lms_id: one for one in account.final_results(canvas.site, canvas.ours)}


def test_only_an_admins_token_opens_the_catalogue(canvas, site):
    canvas.install()
    canvas.connect()
    with site.database.read() as session:
        assert lms.site_account(session, canvas.deployment.id) is None
    canvas.install(admin_token=True)
    with site.database.read() as session:
        assert lms.site_account(session, canvas.deployment.id) is account
    (course,) = account.catalogue(site, canvas.deployment.id)
    assert (course.lms_id, course.context_id, course.series) == ("144", CONTEXT, "MATH101")
    assert course.starts_at == canvas.term["start_at"]
    students = account.students(site, canvas.deployment.id, course.lms_id)
    assert {one.lms_id: one.active for one in students} == {
        "11": True,
        "12": True,
        "13": True,
        "14": False,
    }


def test_final_results_are_canvass_totals_and_completions(canvas):
    canvas.install(admin_token=True)
    canvas.enrol("15", grades={"current_score": 48.5})
    canvas.enrol("16", grades={"current_score": 48.5, "override_score": 50})
    assert [results(canvas)[one].grade for one in ("13", "15", "16")] == [None, 48.5, 50]
    assert results(canvas)["15"].completed is None
    canvas.progress = [{"id": 15, "progress": {"requirement_count": 2, "completed_at": None}}]
    assert results(canvas)["15"].completed is False


@pytest.mark.parametrize("name", ["Practice", "Renamed since"])
def test_our_column_does_not_come_back_through_the_course_total(canvas, site, name):
    canvas.install(admin_token=True)
    stored(site, GradeColumn(course_id=canvas.ours.id, target="practice", label="Practice"))
    canvas.enrol("15", grades={"current_score": 90})
    canvas.assign("4")
    canvas.assign("9", name=name, submission_types=["none"], points_possible=100)
    for key, score in (("1", 8), ("2", 2), ("4", 10)):
        canvas.submit("15", key, score)
    canvas.submit("15", "9", 100, grader_id="-3")
    canvas.groups[0]["rules"] = {"drop_lowest": 1}
    assert results(canvas)["15"].grade == 45
    canvas.course["apply_assignment_group_weights"] = True
    canvas.groups = [{"id": "1", "group_weight": 20}, {"id": "2", "group_weight": 60}]
    canvas.assignments["4"]["assignment_group_id"] = "2"
    assert results(canvas)["15"].grade == pytest.approx((20 * 25 + 60 * 50) / 80)


def test_a_message_goes_under_its_senders_own_token_or_not_at_all(canvas, site):
    canvas.install(admin_token=True)
    from_teacher = message(canvas, canvas.teacher, subject="x" * 300)
    with site.database.read() as session:
        assert not account.can_send(session, canvas.ours, canvas.teacher.person_id)
    with pytest.raises(LastingError):
        account.send(site, from_teacher)
    canvas.connect()
    account.send(site, from_teacher)
    account.send(site, message(canvas, None, from_teacher.recipient))
    assert [one["from"] for one in canvas.conversations] == [TEACHER, ADMIN]
    assert canvas.conversations[0] == {
        "from": TEACHER,
        "recipients": ["11"],
        "subject": "x" * 255,
        "body": "How are you?",
        "context_code": "course_144",
        "force_new": True,
    }


def test_the_recipient_is_found_by_what_canvas_signed(canvas, site):
    canvas.install(admin_token=True)
    recipient = canvas.launched("11").person
    recipient.lms_id = "12"
    account.send(site, message(canvas, None, recipient))
    assert canvas.conversations[0]["recipients"] == ["11"]


def test_a_failure_says_whether_the_message_may_have_gone(canvas, site, pauses):
    canvas.install(admin_token=True)
    note = message(canvas, None)
    canvas.replies = {CONTEXT: [("", 502)], "/conversations": [THROTTLED[0]] * 5 + [("", 504)]}
    for failure in (NotTakenError, NotTakenError, PassingError):
        with pytest.raises(PassingError) as raised:
            account.send(site, note)
        assert raised.type is failure
    assert canvas.conversations == []
