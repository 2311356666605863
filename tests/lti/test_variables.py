from datetime import UTC, datetime

import pytest

from courselight.lti.variables import Variables
from courselight.lti.vocabulary import CLAIM, ROSTER_CLAIM
from courselight.services.people import Identity, record_people
from courselight.store.tables.courses import Course, Person
from tests.support.factories import rows
from tests.support.lms import product, student
from tests.support.site import sqlite_only


@pytest.mark.parametrize(
    "unset", [None, "", "$Canvas.course.startAt", "soon", "1970-01-01T00:00:00Z"]
)
def test_an_unset_date_falls_back_on_the_terms(unset):
    variables = Variables(
        {"canvas_course_start_at": unset, "canvas_term_start_at": "2027-01-11T07:00:00Z"}
    )
    assert variables.starts_at == datetime(2027, 1, 11, 7, tzinfo=UTC)
    assert variables.ends_at is None


@pytest.mark.parametrize(
    "written", ["2027-01-11 00:00:00 -0700", "2027-01-11T00:00:00-07:00", "2027-01-11 07:00:00 UTC"]
)
def test_dates_are_read_in_each_form_that_canvas_writes(written):
    assert Variables({"canvas_course_end_at": written}).ends_at == datetime(
        2027, 1, 11, 7, tzinfo=UTC
    )


def test_a_number_and_its_text_are_one_person(site, lms, client):
    lms.launch(client, student(canvas_user_id=7) | {"sub": 70})
    lms.launch(client, student(canvas_user_id="7") | {"sub": "70"})
    assert [(one.subject, one.lms_id) for one in rows(site, Person)] == [("70", "7")]


def test_a_custom_user_id_cannot_take_over_someone_else(site, lms, client):
    lms.launch(client, student("owner", canvas_user_id=7))
    lms.launch(client, student("other", canvas_user_id=7))
    assert {one.subject: one.lms_id for one in rows(site, Person)} == {
        "owner": "7",
        "other": "lti:other",
    }


@sqlite_only
def test_a_custom_user_id_claims_someone_from_the_api_only_under_their_name(site, lms, client):
    lms.launch(client, student("first", canvas_user_id=6))
    [first] = rows(site, Person)
    with site.database.write() as session:
        record_people(site, session, first.deployment_id, [Identity(lms_id="7", name="Ada Quill")])
    lms.launch(client, student("other", canvas_user_id=7))
    lms.launch(client, student("ada", name="Ada Quill", canvas_user_id=7))
    lms.launch(client, student("first", canvas_user_id=8))  # whom nobody has heard of yet
    assert {one.subject: one.lms_id for one in rows(site, Person)} == {
        "first": "6",
        "other": "lti:other",
        "ada": "7",
    }


def test_no_variable_can_point_a_moodle_course_or_person_at_another(site, lms, client):
    lms.launch(client, student("5", canvas_user_id=7, canvas_course_id=9) | product("moodle"))
    assert (rows(site, Course)[0].lms_id, rows(site, Person)[0].lms_id) == ("c1", "5")


def test_canvass_number_for_a_course_comes_from_its_service_address(site, lms, client):
    roster = {"context_memberships_url": f"{lms.url}/api/lti/courses/31/names_and_roles"}
    lms.launch(client, student(canvas_course_id=9) | {ROSTER_CLAIM: roster})
    assert rows(site, Course)[0].lms_id == "31"


def test_a_launch_tells_which_links_in_the_logs_are_our_own(site, lms, client):
    lms.launch(client, student() | {f"{CLAIM}resource_link": {"id": "1", "title": "Daily quiz"}})
    assert rows(site, Course)[0].own_links == {"Courselight", "Daily quiz"}


def test_an_empty_list_of_groups_is_not_an_unknown_one():
    assert Variables({"moodle_person_usergroupids": ""}).groups == []
    assert Variables({"moodle_person_usergroupids": "$Moodle.Person.userGroupIds"}).groups is None
