import json

import pytest
from sqlalchemy import select
from werkzeug import Response

from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import LastingError, PassingError
from courselight.services.lms import LmsMessage, messenger, site_account
from courselight.services.lms_accounts.moodle import account
from courselight.services.sync.course import sync_course
from courselight.store.tables.activity import ActivityDay, Assessment, Source
from courselight.store.tables.courses import Course
from courselight.store.tables.grades import GradeColumn
from tests.support import moodle as fake
from tests.support.factories import enrol, make_course, stored
from tests.support.site import sqlite_only

pytestmark = sqlite_only


@pytest.fixture
def moodle(serve, clock):
    clock.now = fake.NOW
    return fake.served(serve)


@pytest.fixture
def course(site, moodle):
    course = fake.connected_course(site, moodle, title="Cells")
    url = f"{moodle.url}/mod/lti/services.php/2/lineitems/{fake.OUR_MARKS}/lineitem?type_id=1"
    stored(site, GradeColumn(course_id=course.id, target="practice", label="Practice", url=url))
    return course


def synced(site, course, column):
    sync_course(site, course.id)
    with site.database.read() as session:
        return set(session.scalars(select(column).filter_by(course_id=course.id)))


def message(site, course, recipient):
    teacher = enrol(site, course, name="Fictional Teacher").person
    student = enrol(site, course, lms_id=recipient).person
    return LmsMessage(course, teacher, student, "Checking in", "How is <b> going?")


def test_only_a_deployment_with_a_token_has_the_account(site, course):
    other = make_course(site)
    with site.database.read() as session:
        assert (
            site_account(session, course.deployment_id)
            is messenger(session, course, None)
            is account
        )
        assert site_account(session, other.deployment_id) is messenger(session, other, None) is None


def test_a_past_course_with_only_an_id_connects_by_itself(site, moodle):
    moodle.functions.add(Function.LOG)
    past = fake.connected_course(site, moodle, context_id="past:2")
    assert synced(site, past, Source.kind) == {"moodle_services", "moodle_plugin"}
    assert not moodle.calls[Function.DISCUSSIONS]


def test_a_visit_to_courselight_is_not_a_click(site, moodle):
    moodle.functions.add(Function.LOG)
    course = fake.connected_course(site, moodle)
    with site.database.write() as session:
        session.get_one(Course, course.id).link_titles = [fake.OUR_LINK]
    launch = {"eventname": r"\mod_lti\event\course_module_viewed"}
    moodle.log = [
        fake.log_row(1, 5, fake.day(1), contextinstanceid=fake.PRACTICE, **launch),
        fake.log_row(2, 6, fake.day(1), contextinstanceid=99, **launch),
    ]
    assert len(synced(site, course, ActivityDay.person_id)) == 1


def test_a_link_cannot_point_the_token_at_another_course(site, moodle):
    elsewhere = fake.connected_course(site, moodle, context_id="77", lms_id=fake.COURSE)
    with pytest.raises(LastingError, match="deleted in Moodle"):
        sync_course(site, elsewhere.id)


def test_our_column_is_neither_an_assessment_nor_part_of_a_result(site, moodle, course):
    assert str(fake.PRACTICE) not in synced(site, course, Assessment.assessment)
    results = account.final_results(site, course)
    moodle.marks[fake.OUR_MARKS, 5] = (0, fake.day(25))
    assert account.final_results(site, course) == results
    assert {one.lms_id: (one.grade, one.completed) for one in results} == {
        "5": (70, True),
        "6": (40, False),
        "7": (50, False),
        "8": (0, False),
        "9": (20, None),
    }


def test_results_are_not_made_from_part_of_the_class(site, moodle, course):
    moodle.capabilities.remove("moodle/user:viewdetails")
    with pytest.raises(LastingError, match="moodle/user:viewdetails"):
        account.final_results(site, course)


def test_the_catalogue_is_plain_text_without_the_front_page(site, course):
    [listed] = account.catalogue(site, course.deployment_id)
    assert (listed.title, listed.description) == ("Cells & tissues", "Cells. Energy & life.")
    assert (listed.lms_id, listed.starts_at) == (fake.COURSE, fake.START)
    students = account.students(site, course.deployment_id, listed.lms_id)
    assert [one.lms_id for one in students if one.active] == ["5", "6", "7", "8"]


def test_a_message_arrives_and_names_its_sender(site, moodle, course):
    account.send(site, message(site, course, "5"))
    [(recipient, text)] = moodle.inbox
    assert recipient == 5
    assert text.startswith("Checking in\n\nHow is <b> going?\n\nFrom Fictional Teacher, Cells.")


def test_a_message_that_moodle_turns_down_surely_did_not_go(site, course):
    with pytest.raises(LastingError, match="can't message this user"):
        account.send(site, message(site, course, "404"))


@pytest.mark.parametrize(
    "reply",
    [
        Response(status=504),
        Response(json.dumps(fake.failure("formatnotsupported", "Thrown after delivery"))),
    ],
)
def test_a_message_that_may_have_gone_is_not_sent_again(site, moodle, course, reply):
    moodle.mishaps[Function.SEND] = [reply]
    with pytest.raises(PassingError):
        account.send(site, message(site, course, "5"))
    assert moodle.calls[Function.SEND] == 1
