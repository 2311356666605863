"""The launch section of 1EdTech's tool certification checklist."""

import pytest

from courselight.demo.platform import INSTRUCTOR, LEARNER
from courselight.lti.signing import SigningKey
from courselight.lti.vocabulary import CLAIM
from tests.support.clients import text_of
from tests.support.lms import ABSENT, LIS, claims_of, student
from tests.support.site import sqlite_only


@sqlite_only
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({f"{CLAIM}version": "11.3"}, "expected 1.3.0"),
        ({f"{CLAIM}version": ABSENT}, "expected 1.3.0"),
        (dict.fromkeys(["aud", "iss", "sub", f"{CLAIM}roles"], ABSENT), "wrong_recipient: iss"),
        ({"iat": 11111, "exp": 22222}, "expired"),
        ({f"{CLAIM}message_type": ABSENT}, "message_type"),
        ({f"{CLAIM}roles": ABSENT}, "roles"),
        ({f"{CLAIM}deployment_id": ABSENT}, "deployment_id"),
        ({f"{CLAIM}resource_link": {"title": "No id"}}, "resource_link.id"),
        ({f"{CLAIM}resource_link": ABSENT}, "Resource Link"),
        ({"sub": ABSENT}, "sub"),
    ],
)
def test_a_bad_launch_is_refused_with_its_cause(lms, client, changes, cause):
    reply = lms.launch(client, student() | changes)
    assert 400 <= reply.status_code < 500
    assert cause in text_of(reply)


def test_a_launch_without_a_key_id_is_refused(lms, client):
    reply = lms.launch(client, student(), header={})
    assert (reply.status_code, "no kid" in text_of(reply)) == (401, True)


def test_a_launch_with_an_unknown_key_is_refused(lms, client):
    reply = lms.launch(client, student(), key=SigningKey.generate())
    assert (reply.status_code, "does not publish" in text_of(reply)) == (401, True)


def test_a_token_that_is_no_lti_message_is_refused(lms, client):
    login = lms.log_in(client)
    token = lms.key.sign({"name": "not LTI"}, lms.clock())
    reply = client.post("/lti/launch", data={"state": login["state"], "id_token": token})
    assert reply.status_code == 401


NAMES = {"name": ABSENT, "given_name": "Given", "family_name": "Family"}


@sqlite_only
@pytest.mark.parametrize(("role", "lands_on"), [(INSTRUCTOR, "/settings/"), (LEARNER, "/practice")])
@pytest.mark.parametrize(
    "variant",
    [
        lambda role: {},
        lambda role: {
            f"{CLAIM}roles": [f"{LIS}institution/person#Staff", role, f"{LIS}membership#Mentor"]
        },
        lambda role: {f"{CLAIM}roles": [role.partition("#")[2]]},
        lambda role: {f"{CLAIM}roles": [role, f"{LIS}unknown/unknown#Helper"]},
        lambda role: {"name": ABSENT, "email": "someone@lms.example"},
        lambda role: NAMES,
        lambda role: {"name": ABSENT},
        lambda role: {f"{CLAIM}resource_link": {"id": "never seen"}},
    ],
    ids=["ordinary", "several", "short", "unknown-too", "email", "names", "neither", "new-link"],
)
def test_a_valid_launch_opens_the_page_for_its_role(lms, client, role, lands_on, variant):
    reply = lms.launch(client, claims_of("someone", role) | variant(role))
    assert reply.status_code == 200
    assert lands_on in reply.request.path


@pytest.mark.parametrize("roles", [[], [""], [f"{LIS}unknown/unknown#Helper"]])
def test_an_unknown_or_empty_role_launches_and_sees_nothing(lms, client, roles):
    reply = lms.launch(client, claims_of("someone", *roles))
    assert reply.status_code == 200
    assert "Nothing here for your role" in text_of(reply)


@pytest.mark.parametrize("role", [INSTRUCTOR, LEARNER])
def test_a_launch_from_outside_any_course_says_where_to_go(lms, client, role):
    claims = claims_of("someone", role) | {f"{CLAIM}context": ABSENT, "email": "a@lms.example"}
    reply = lms.launch(client, claims)
    assert reply.status_code == 200
    assert "from inside one of your courses" in text_of(reply)
